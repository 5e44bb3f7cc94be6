# A gateway, attached to a VPC. The attachment is a resource of its own.
resource "awscc_ec2_internet_gateway" "example" {}

resource "awscc_ec2_vpc_gateway_attachment" "example" {
  internet_gateway_id = awscc_ec2_internet_gateway.example.internet_gateway_id
  vpc_id              = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_vpc" "example" {
  cidr_block = "10.0.0.0/16"
}
