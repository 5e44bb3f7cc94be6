# Lets the members of a group reach each other, which a rule inside the group cannot say. Give a group its rules this
# way or in its own `security_group_ingress`, not both.
resource "awscc_ec2_security_group_ingress" "example" {
  description              = "Between the nodes"
  from_port                = 7000
  group_id                 = awscc_ec2_security_group.nodes.group_id
  ip_protocol              = "tcp"
  source_security_group_id = awscc_ec2_security_group.nodes.group_id
  to_port                  = 7001
}

resource "awscc_ec2_security_group" "nodes" {
  group_description = "The nodes"
  vpc_id            = var.vpc_id
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
