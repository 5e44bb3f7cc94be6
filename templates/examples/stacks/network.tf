# A Network
#
# A VPC with a public and a private subnet in each of two availability zones. Each private subnet reaches the internet
# through a NAT gateway in its own zone, and S3 through an endpoint, which spares the gateways that traffic. The
# outputs are what the other stacks ask for.
resource "awscc_ec2_vpc" "example" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  enable_dns_support   = true
}

locals {
  zones = { a = 0, b = 1 }
}

resource "awscc_ec2_subnet" "public" {
  for_each = local.zones

  availability_zone = "${data.awscc_region.current.region}${each.key}"
  cidr_block        = cidrsubnet(awscc_ec2_vpc.example.cidr_block, 4, each.value)
  tags              = provider::awscc::tags({ Name = "public-${each.key}", tier = "public" })
  vpc_id            = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_internet_gateway" "example" {}

resource "awscc_ec2_vpc_gateway_attachment" "example" {
  internet_gateway_id = awscc_ec2_internet_gateway.example.internet_gateway_id
  vpc_id              = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_route_table" "public" {
  vpc_id = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_route" "internet" {
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = awscc_ec2_vpc_gateway_attachment.example.internet_gateway_id
  route_table_id         = awscc_ec2_route_table.public.route_table_id
}

resource "awscc_ec2_subnet_route_table_association" "public" {
  for_each = local.zones

  route_table_id = awscc_ec2_route_table.public.route_table_id
  subnet_id      = awscc_ec2_subnet.public[each.key].subnet_id
}

resource "awscc_ec2_eip" "nat" {
  for_each = local.zones

  domain = "vpc"
}

resource "awscc_ec2_nat_gateway" "example" {
  for_each = local.zones

  allocation_id = awscc_ec2_eip.nat[each.key].allocation_id
  subnet_id     = awscc_ec2_subnet.public[each.key].subnet_id

  depends_on = [awscc_ec2_vpc_gateway_attachment.example]
}

resource "awscc_ec2_subnet" "private" {
  for_each = local.zones

  availability_zone = "${data.awscc_region.current.region}${each.key}"
  cidr_block        = cidrsubnet(awscc_ec2_vpc.example.cidr_block, 4, each.value + 8)
  tags              = provider::awscc::tags({ Name = "private-${each.key}", tier = "private" })
  vpc_id            = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_route_table" "private" {
  for_each = local.zones

  vpc_id = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_route" "outbound" {
  for_each = local.zones

  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = awscc_ec2_nat_gateway.example[each.key].nat_gateway_id
  route_table_id         = awscc_ec2_route_table.private[each.key].route_table_id
}

resource "awscc_ec2_subnet_route_table_association" "private" {
  for_each = local.zones

  route_table_id = awscc_ec2_route_table.private[each.key].route_table_id
  subnet_id      = awscc_ec2_subnet.private[each.key].subnet_id
}

resource "awscc_ec2_vpc_endpoint" "s3" {
  route_table_ids   = [for table in awscc_ec2_route_table.private : table.route_table_id]
  service_name      = "com.amazonaws.${data.awscc_region.current.region}.s3"
  vpc_endpoint_type = "Gateway"
  vpc_id            = awscc_ec2_vpc.example.vpc_id
}

output "vpc_id" {
  value = awscc_ec2_vpc.example.vpc_id
}

output "public_subnet_ids" {
  value = [for subnet in awscc_ec2_subnet.public : subnet.subnet_id]
}

output "private_subnet_ids" {
  value = [for subnet in awscc_ec2_subnet.private : subnet.subnet_id]
}

data "awscc_region" "current" {}
