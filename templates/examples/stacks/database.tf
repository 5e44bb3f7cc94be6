# A Database
#
# An Aurora PostgreSQL cluster with a writer and a reader, encrypted with your own key, which only the clients'
# security group can reach. RDS keeps the password in Secrets Manager, so it never enters state. An alarm reports a
# busy writer.
#
# Destroying or replacing the cluster deletes it. Once it holds data, set `deletion_protection = true`.
resource "awscc_rds_db_cluster" "example" {
  backup_retention_period             = 7
  database_name                       = "app"
  db_cluster_identifier               = "example-accounts"
  db_subnet_group_name                = awscc_rds_db_subnet_group.example.db_subnet_group_name
  engine                              = "aurora-postgresql"
  kms_key_id                          = awscc_kms_key.database.arn
  manage_master_user_password         = true
  master_username                     = "app"
  port                                = 5432
  serverless_v2_scaling_configuration = { max_capacity = 4, min_capacity = 0.5 }
  storage_encrypted                   = true
  vpc_security_group_ids              = [awscc_ec2_security_group.database.group_id]
}

resource "awscc_rds_db_instance" "example" {
  count = 2

  db_cluster_identifier = awscc_rds_db_cluster.example.db_cluster_identifier
  db_instance_class     = "db.serverless"
  engine                = awscc_rds_db_cluster.example.engine
}

resource "awscc_rds_db_subnet_group" "example" {
  db_subnet_group_description = "The private subnets"
  subnet_ids                  = var.private_subnet_ids
}

resource "awscc_ec2_security_group" "database" {
  group_description = "The database"
  vpc_id            = var.vpc_id

  security_group_ingress = [
    {
      description              = "PostgreSQL from the clients"
      from_port                = 5432
      ip_protocol              = "tcp"
      source_security_group_id = var.client_security_group_id
      to_port                  = 5432
    },
  ]
}

resource "awscc_kms_key" "database" {
  description         = "Encrypts the database"
  enable_key_rotation = true
}

resource "awscc_cloudwatch_alarm" "busy" {
  alarm_actions       = [awscc_sns_topic.alerts.topic_arn]
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 3
  metric_name         = "ACUUtilization"
  namespace           = "AWS/RDS"
  period              = 300
  statistic           = "Average"
  threshold           = 90

  dimensions = [
    { name = "DBClusterIdentifier", value = awscc_rds_db_cluster.example.db_cluster_identifier },
    { name = "Role", value = "WRITER" },
  ]
}

resource "awscc_sns_topic" "alerts" {}

output "endpoint" {
  value = awscc_rds_db_cluster.example.endpoint
}

output "secret" {
  value = awscc_rds_db_cluster.example.master_user_secret
}

variable "client_security_group_id" {
  description = "The security group of the clients."
  type        = string
}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
