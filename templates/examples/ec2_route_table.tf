# A route table for public subnets. Its route names the gateway through the attachment, and so waits for it.
resource "awscc_ec2_route_table" "example" {
  vpc_id = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_route" "internet" {
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = awscc_ec2_vpc_gateway_attachment.example.internet_gateway_id
  route_table_id         = awscc_ec2_route_table.example.route_table_id
}

resource "awscc_ec2_internet_gateway" "example" {}

resource "awscc_ec2_vpc_gateway_attachment" "example" {
  internet_gateway_id = awscc_ec2_internet_gateway.example.internet_gateway_id
  vpc_id              = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_vpc" "example" {
  cidr_block = "10.0.0.0/16"
}
