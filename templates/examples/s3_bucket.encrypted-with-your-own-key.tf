# Objects are encrypted with a KMS key of yours. The bucket key saves most calls to KMS.
resource "awscc_s3_bucket" "example" {
  bucket_name = "example-records-${data.awscc_caller_identity.current.account_id}"

  bucket_encryption = {
    server_side_encryption_configuration = [
      {
        bucket_key_enabled = true
        server_side_encryption_by_default = {
          kms_master_key_id = awscc_kms_key.example.arn
          sse_algorithm     = "aws:kms"
        }
      },
    ]
  }
}

resource "awscc_kms_key" "example" {
  description         = "Encrypts the records bucket"
  enable_key_rotation = true
}

data "awscc_caller_identity" "current" {}
