# A cluster that is encrypted with your own key. Pass the key's ARN, which is what the service reports however the key
# was written. Another key replaces the cluster.
resource "awscc_neptune_db_cluster" "example" {
  backup_retention_period = 7
  db_cluster_identifier   = "example-graph"
  db_subnet_group_name    = var.subnet_group_name
  iam_auth_enabled        = true
  kms_key_id              = awscc_kms_key.example.arn
  storage_encrypted       = true
  vpc_security_group_ids  = [var.security_group_id]
}

resource "awscc_kms_key" "example" {
  description         = "Encrypts the graph"
  enable_key_rotation = true
}

variable "security_group_id" {
  description = "A security group in the same VPC."
  type        = string
}

variable "subnet_group_name" {
  description = "A Neptune subnet group."
  type        = string
}
