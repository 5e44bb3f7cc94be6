# Lets each device connect under the name of its own thing.
resource "awscc_iot_policy" "example" {
  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = "iot:Connect"
        Resource = "arn:${data.awscc_partition.current.partition}:iot:${data.awscc_region.current.region}:${data.awscc_caller_identity.current.account_id}:client/$${iot:Connection.Thing.ThingName}"
      },
    ]
  })
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}
