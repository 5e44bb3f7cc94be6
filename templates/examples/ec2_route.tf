# Sends the outbound traffic of private subnets through a NAT gateway.
resource "awscc_ec2_route" "example" {
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = var.nat_gateway_id
  route_table_id         = awscc_ec2_route_table.private.route_table_id
}

resource "awscc_ec2_route_table" "private" {
  vpc_id = var.vpc_id
}

variable "nat_gateway_id" {
  description = "A NAT gateway in the same VPC."
  type        = string
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
