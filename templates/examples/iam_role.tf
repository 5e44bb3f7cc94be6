# A role for a Lambda function, with one of AWS's managed policies and an inline one of its own.
resource "awscc_iam_role" "example" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"]

  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "lambda.amazonaws.com" }
      },
    ]
  })

  policies = [
    {
      policy_name = "read-settings"
      policy_document = jsonencode({
        Version = "2012-10-17"
        Statement = [
          {
            Effect   = "Allow"
            Action   = "ssm:GetParameter"
            Resource = "arn:${data.awscc_partition.current.partition}:ssm:${data.awscc_region.current.region}:${data.awscc_caller_identity.current.account_id}:parameter/example/*"
          },
        ]
      })
    },
  ]
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}
