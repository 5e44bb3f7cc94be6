# Gives each private subnet the same route table, in place of the VPC's main one.
resource "awscc_ec2_subnet_route_table_association" "example" {
  count = length(var.private_subnet_ids)

  route_table_id = awscc_ec2_route_table.private.route_table_id
  subnet_id      = var.private_subnet_ids[count.index]
}

resource "awscc_ec2_route_table" "private" {
  vpc_id = var.vpc_id
}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
