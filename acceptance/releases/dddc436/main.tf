provider "awscc" {
  default_tags = {
    tags = { team = "shop" }
  }
}

resource "awscc_ec2_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = [{ key = "Name", value = "main" }]
}

resource "awscc_iam_role" "worker" {
  role_name   = "worker"
  description = "Configured, as only private state knows"
  assume_role_policy_document = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole"], Principal = { Service = ["ecs.amazonaws.com"] } }]
  })
}

resource "awscc_neptune_db_cluster" "graph" {
  db_cluster_identifier = "graph"
  storage_encrypted     = true
}

resource "awscc_sqs_queue" "jobs" {
  queue_name = "jobs"

  timeouts {
    update = "5m"
  }
}
