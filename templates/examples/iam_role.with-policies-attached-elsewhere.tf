# This role sets neither `policies` nor `managed_policy_arns`, so other resources may attach policies to it. A role that
# sets one of those lists owns it whole, and its next apply detaches whatever else is there.
resource "awscc_iam_role" "example" {
  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "ecs-tasks.amazonaws.com" }
      },
    ]
  })
}

resource "awscc_iam_role_policy" "example" {
  policy_name = "publish-metrics"
  role_name   = awscc_iam_role.example.role_name

  policy_document = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "cloudwatch:PutMetricData", Resource = "*" }]
  })
}
