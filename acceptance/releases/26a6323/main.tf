provider "awscc" {
  default_tags = {
    tags = { team = "shop" }
  }
}

resource "awscc_iam_role" "worker" {
  role_name   = "worker"
  description = "Configured, as only private state knows"
  assume_role_policy_document = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole"], Principal = { Service = ["ecs.amazonaws.com"] } }]
  })
}

resource "awscc_kms_key" "data" {
  enable_key_rotation     = true
  rotation_period_in_days = 90
  pending_window_in_days  = 7
}

resource "awscc_logs_log_group" "far" {
  region         = "eu-west-1"
  log_group_name = "far"
}

resource "awscc_s3_bucket" "logs" {
  bucket_name = "logs"
  tags        = [{ key = "Name", value = "logs" }]

  lifecycle_configuration = {
    rules = [{ id = "old", status = "Enabled", prefix = "tmp/", expiration_in_days = 1 }]
  }
}

resource "awscc_sqs_queue" "jobs" {
  queue_name    = "jobs"
  delay_seconds = 5
}
