# An inline policy that lets a role send to a queue. Give a role its inline policies this way or in its own
# `policies`, not both.
resource "awscc_iam_role_policy" "example" {
  policy_name = "send-jobs"
  role_name   = awscc_iam_role.example.role_name

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = "sqs:SendMessage"
        Resource = awscc_sqs_queue.jobs.arn
      },
    ]
  })
}

resource "awscc_iam_role" "example" {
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
}

resource "awscc_sqs_queue" "jobs" {}
