# A group that admits HTTPS from anywhere, and one that admits only the first. With no egress rule, the service allows
# all outbound traffic.
resource "awscc_ec2_security_group" "example" {
  group_description = "The load balancer"
  vpc_id            = var.vpc_id

  security_group_ingress = [
    {
      description = "HTTPS"
      from_port   = 443
      ip_protocol = "tcp"
      cidr_ip     = "0.0.0.0/0"
      to_port     = 443
    },
  ]
}

resource "awscc_ec2_security_group" "application" {
  group_description = "The application"
  vpc_id            = var.vpc_id

  security_group_ingress = [
    {
      description              = "From the load balancer"
      from_port                = 8080
      ip_protocol              = "tcp"
      source_security_group_id = awscc_ec2_security_group.example.group_id
      to_port                  = 8080
    },
  ]
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
