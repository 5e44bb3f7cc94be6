# A public zone, and a private one that only a VPC sees. Give the public zone's `name_servers` to your registrar.
resource "awscc_route53_hosted_zone" "example" {
  name = "example.com"
}

resource "awscc_route53_hosted_zone" "internal" {
  name  = "internal.example.com"
  vp_cs = [{ vpc_id = var.vpc_id, vpc_region = data.awscc_region.current.region }]
}

data "awscc_region" "current" {}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
