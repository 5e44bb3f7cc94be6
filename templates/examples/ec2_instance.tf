# An instance with an encrypted disk and no open port, which you reach through Systems Manager.
resource "awscc_ec2_instance" "example" {
  iam_instance_profile = awscc_iam_instance_profile.example.instance_profile_name
  image_id             = var.image_id
  instance_type        = "t3.micro"
  metadata_options     = { http_tokens = "required" }
  security_group_ids   = [awscc_ec2_security_group.example.group_id]
  subnet_id            = var.subnet_id
  tags                 = [{ key = "Name", value = "example" }]

  block_device_mappings = [
    {
      device_name = "/dev/xvda"
      ebs         = { encrypted = true, volume_size = 20, volume_type = "gp3" }
    },
  ]
}

resource "awscc_ec2_security_group" "example" {
  group_description = "Outbound only"
  vpc_id            = var.vpc_id
}

resource "awscc_iam_instance_profile" "example" {
  roles = [awscc_iam_role.instance.role_name]
}

resource "awscc_iam_role" "instance" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/AmazonSSMManagedInstanceCore"]

  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "ec2.amazonaws.com" }
      },
    ]
  })
}

data "awscc_partition" "current" {}

variable "image_id" {
  description = "An AMI in this region, for x86-64."
  type        = string
}

variable "subnet_id" {
  description = "A private subnet."
  type        = string
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
