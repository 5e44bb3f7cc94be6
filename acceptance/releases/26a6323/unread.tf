resource "awscc_logs_log_group" "late" {
  log_group_name = "late"

  timeouts {
    create = "3s"
  }
}
