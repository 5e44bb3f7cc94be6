terraform {
  required_providers {
    awscc = { source = "ccforge/awscc" }
  }
}

variable "stage" {
  type    = string
  default = "trial"
}

resource "awscc_ec2_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = [{ key = "Stage", value = var.stage }]
}

resource "awscc_s3_bucket" "logs" {
  bucket_name              = "walkthrough-logs"
  versioning_configuration = { status = var.stage == "live" ? "Enabled" : "Suspended" }
}

output "vpc_id" {
  value = awscc_ec2_vpc.main.id
}
