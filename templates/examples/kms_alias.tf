# A name by which applications find a key.
resource "awscc_kms_alias" "example" {
  alias_name    = "alias/example-data"
  target_key_id = awscc_kms_key.example.key_id
}

resource "awscc_kms_key" "example" {
  description         = "Encrypts application data"
  enable_key_rotation = true
}
