# A gateway in a public subnet, through which private subnets reach the internet.
resource "awscc_ec2_nat_gateway" "example" {
  allocation_id = awscc_ec2_eip.example.allocation_id
  subnet_id     = var.public_subnet_id
}

resource "awscc_ec2_eip" "example" {
  domain = "vpc"
}

resource "awscc_ec2_route" "outbound" {
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = awscc_ec2_nat_gateway.example.nat_gateway_id
  route_table_id         = var.route_table_id
}

variable "public_subnet_id" {
  description = "A subnet with a route to an internet gateway."
  type        = string
}

variable "route_table_id" {
  description = "The route table of the private subnets."
  type        = string
}
