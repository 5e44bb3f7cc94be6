# A log group whose entries expire. Without `retention_in_days`, they are kept and billed for ever.
resource "awscc_logs_log_group" "example" {
  log_group_name    = "/example/application"
  retention_in_days = 30
}
