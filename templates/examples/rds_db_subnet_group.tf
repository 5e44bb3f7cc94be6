# The subnets in which RDS may place a database. It needs two availability zones even for one instance.
resource "awscc_rds_db_subnet_group" "example" {
  db_subnet_group_description = "The private subnets"
  db_subnet_group_name        = "example-private"
  subnet_ids                  = var.private_subnet_ids
}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}
