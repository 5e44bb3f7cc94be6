terraform {
  required_providers {
    aws = { source = "bench.invalid/bench/aws" }
  }
}

provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

resource "aws_vpc" "bench" {
  cidr_block = "10.0.0.0/16"
}
