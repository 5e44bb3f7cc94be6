terraform {
  required_providers {
    bench = { source = "bench.invalid/bench/bench" }
  }
}

resource "bench_ec2_vpc" "bench" {
  cidr_block = "10.0.0.0/16"
}
