# Two to six instances, scaled to keep their processors half busy. The sizes are strings in this type.
resource "awscc_autoscaling_auto_scaling_group" "example" {
  max_size            = "6"
  min_size            = "2"
  vpc_zone_identifier = var.private_subnet_ids

  launch_template = {
    launch_template_id = awscc_ec2_launch_template.example.launch_template_id
    version            = awscc_ec2_launch_template.example.latest_version_number
  }
}

resource "awscc_autoscaling_scaling_policy" "processor" {
  auto_scaling_group_name = awscc_autoscaling_auto_scaling_group.example.auto_scaling_group_name
  policy_type             = "TargetTrackingScaling"

  target_tracking_configuration = {
    predefined_metric_specification = { predefined_metric_type = "ASGAverageCPUUtilization" }
    target_value                    = 50
  }
}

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

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "security_group_id" {
  description = "A security group in the same VPC."
  type        = string
}
