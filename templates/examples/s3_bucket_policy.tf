# A policy that refuses every request to a bucket that does not use TLS.
resource "awscc_s3_bucket_policy" "example" {
  bucket = awscc_s3_bucket.example.bucket_name

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Deny"
        Action    = "s3:*"
        Principal = "*"
        Resource  = [awscc_s3_bucket.example.arn, "${awscc_s3_bucket.example.arn}/*"]
        Condition = { Bool = { "aws:SecureTransport" = "false" } }
      },
    ]
  })
}

resource "awscc_s3_bucket" "example" {
  bucket_name = "example-documents-${data.awscc_caller_identity.current.account_id}"
}

data "awscc_caller_identity" "current" {}
