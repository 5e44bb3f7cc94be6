# An encrypted PostgreSQL instance in private subnets, whose password stays out of state. Raise the version to change
# the password. Set `deletion_protection` once it holds data.
resource "awscc_rds_db_instance" "example" {
  allocated_storage               = "20"
  backup_retention_period         = 7
  db_instance_class               = "db.t4g.micro"
  db_instance_identifier          = "example-shop"
  db_subnet_group_name            = awscc_rds_db_subnet_group.example.db_subnet_group_name
  engine                          = "postgres"
  master_user_password_wo         = var.password
  master_user_password_wo_version = 1
  master_username                 = "app"
  publicly_accessible             = false
  storage_encrypted               = true
  storage_type                    = "gp3"
  vpc_security_groups             = [awscc_ec2_security_group.database.group_id]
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

variable "password" {
  description = "The password of the database user."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
