# A private subnet in each of two availability zones.
resource "awscc_ec2_subnet" "example" {
  for_each = { a = 0, b = 1 }

  availability_zone = "${data.awscc_region.current.region}${each.key}"
  cidr_block        = cidrsubnet(awscc_ec2_vpc.example.cidr_block, 8, each.value)
  tags              = [{ key = "Name", value = "private-${each.key}" }]
  vpc_id            = awscc_ec2_vpc.example.vpc_id
}

resource "awscc_ec2_vpc" "example" {
  cidr_block = "10.0.0.0/16"
}

data "awscc_region" "current" {}
