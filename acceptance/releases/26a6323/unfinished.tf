resource "awscc_logs_log_group" "slow" {
  log_group_name = "slow"

  timeouts {
    create = "1s"
  }
}
