# A template for web servers on Amazon Linux. Each edit makes a new version, whose number is `latest_version_number`.
resource "awscc_ec2_launch_template" "example" {
  launch_template_data = {
    image_id           = var.image_id
    instance_type      = "t3.micro"
    metadata_options   = { http_tokens = "required" }
    security_group_ids = [var.security_group_id]
    user_data          = base64encode("#!/bin/sh\ndnf install -y nginx && systemctl enable --now nginx\n")
  }
}

variable "image_id" {
  description = "An AMI in this region, for x86-64."
  type        = string
}

variable "security_group_id" {
  description = "A security group in the same VPC."
  type        = string
}
