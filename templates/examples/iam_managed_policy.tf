# A policy for reading one bucket, attached to a role.
resource "awscc_iam_managed_policy" "example" {
  description = "Reads the reports"
  roles       = [awscc_iam_role.example.role_name]

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = "s3:ListBucket"
        Resource = awscc_s3_bucket.reports.arn
      },
      {
        Effect   = "Allow"
        Action   = "s3:GetObject"
        Resource = "${awscc_s3_bucket.reports.arn}/*"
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
        Principal = { Service = "ec2.amazonaws.com" }
      },
    ]
  })
}

resource "awscc_s3_bucket" "reports" {
  bucket_name = "example-reports-${data.awscc_caller_identity.current.account_id}"
}

data "awscc_caller_identity" "current" {}
