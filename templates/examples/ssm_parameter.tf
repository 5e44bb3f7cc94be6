# A setting for applications to read. Cloud Control cannot make a `SecureString`, so keep secrets in Secrets Manager.
resource "awscc_ssm_parameter" "example" {
  allowed_pattern = "^(debug|info|warn|error)$"
  description     = "How much the application logs"
  name            = "/example/log-level"
  type            = "String"
  value           = "info"
}
