# A copy in this region of a multi-region key. Its policy leaves access to the account's IAM policies.
resource "awscc_kms_replica_key" "example" {
  primary_key_arn = var.primary_key_arn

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

variable "primary_key_arn" {
  description = "A multi-region key in another region."
  type        = string
}
