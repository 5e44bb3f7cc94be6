# An Aurora Serverless cluster with one writer. RDS keeps its password in Secrets Manager. Set `deletion_protection`
# once it holds data.
resource "awscc_rds_db_cluster" "example" {
  backup_retention_period             = 7
  database_name                       = "app"
  db_cluster_identifier               = "example-ledger"
  db_subnet_group_name                = awscc_rds_db_subnet_group.example.db_subnet_group_name
  engine                              = "aurora-postgresql"
  manage_master_user_password         = true
  master_username                     = "app"
  port                                = 5432
  serverless_v2_scaling_configuration = { max_capacity = 4, min_capacity = 0.5 }
  storage_encrypted                   = true
  vpc_security_group_ids              = [awscc_ec2_security_group.database.group_id]
}

resource "awscc_rds_db_instance" "writer" {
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
