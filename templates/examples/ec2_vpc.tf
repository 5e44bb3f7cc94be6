# A VPC whose instances get DNS names. The example spells out the three settings that the service fills in when they
# are left out, of which only `enable_dns_hostnames` differs from what it would choose.
resource "awscc_ec2_vpc" "example" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  enable_dns_support   = true
  instance_tenancy     = "default"
  tags                 = [{ key = "Name", value = "example" }]
}
