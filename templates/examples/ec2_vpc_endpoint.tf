# Private routes to two services: a gateway endpoint for S3, and an interface endpoint for Secrets Manager.
resource "awscc_ec2_vpc_endpoint" "example" {
  route_table_ids   = [var.route_table_id]
  service_name      = "com.amazonaws.${data.awscc_region.current.region}.s3"
  vpc_endpoint_type = "Gateway"
  vpc_id            = var.vpc_id
}

resource "awscc_ec2_vpc_endpoint" "secrets" {
  private_dns_enabled = true
  security_group_ids  = [var.security_group_id]
  service_name        = "com.amazonaws.${data.awscc_region.current.region}.secretsmanager"
  subnet_ids          = var.private_subnet_ids
  vpc_endpoint_type   = "Interface"
  vpc_id              = var.vpc_id
}

data "awscc_region" "current" {}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "route_table_id" {
  description = "The route table of the private subnets."
  type        = string
}

variable "security_group_id" {
  description = "A security group in the same VPC."
  type        = string
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
