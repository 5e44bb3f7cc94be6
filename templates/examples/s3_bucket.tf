# A private, versioned bucket that expires old versions and temporary files. It has a name, so its creation does not
# depend on the service making one up. A rule takes `prefix` directly, and has no `filter`.
resource "awscc_s3_bucket" "example" {
  bucket_name              = "example-artifacts-${data.awscc_caller_identity.current.account_id}"
  versioning_configuration = { status = "Enabled" }

  lifecycle_configuration = {
    rules = [
      {
        abort_incomplete_multipart_upload = { days_after_initiation = 7 }
        id                                = "expire-old-versions"
        noncurrent_version_expiration     = { noncurrent_days = 90 }
        status                            = "Enabled"
      },
      {
        expiration_in_days = 1
        id                 = "expire-temporary-files"
        prefix             = "tmp/"
        status             = "Enabled"
      },
    ]
  }

  public_access_block_configuration = {
    block_public_acls       = true
    block_public_policy     = true
    ignore_public_acls      = true
    restrict_public_buckets = true
  }
}

data "awscc_caller_identity" "current" {}
