terraform {
  required_providers {
    bench = { source = "bench.invalid/bench/bench" }
  }
}

variable "rules" {
  type    = list(number)
  default = null
}

variable "addresses" {
  type    = list(string)
  default = null
}

resource "bench_ec2_security_group" "bench" {
  count             = var.rules == null ? 0 : 1
  group_description = "Many rules"
  security_group_ingress = [
    for port in var.rules : { ip_protocol = "tcp", from_port = port, to_port = port, cidr_ip = "10.0.0.0/8" }
  ]
}

resource "bench_wafv2_ip_set" "bench" {
  count              = var.addresses == null ? 0 : 1
  name               = "bench"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = var.addresses
}
