# A key that rotates, and whose policy leaves access to the account's IAM policies.
resource "awscc_kms_key" "example" {
  description            = "Encrypts application data"
  enable_key_rotation    = true
  pending_window_in_days = 30

  key_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "kms:*"
        Principal = { AWS = "arn:${data.awscc_partition.current.partition}:iam::${data.awscc_caller_identity.current.account_id}:root" }
        Resource  = "*"
      },
    ]
  })
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}
