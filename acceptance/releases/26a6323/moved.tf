moved {
  from = aws_cloudwatch_log_group.app
  to   = awscc_logs_log_group.app
}

resource "awscc_logs_log_group" "app" {
  log_group_name    = "app"
  retention_in_days = 7
}
