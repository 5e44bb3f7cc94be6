# A fixed public address for an instance.
resource "awscc_ec2_eip" "example" {
  domain      = "vpc"
  instance_id = awscc_ec2_instance.example.instance_id
}

resource "awscc_ec2_instance" "example" {
  image_id      = var.image_id
  instance_type = "t3.micro"
  subnet_id     = var.public_subnet_id
}

variable "image_id" {
  description = "An AMI in this region, for x86-64."
  type        = string
}

variable "public_subnet_id" {
  description = "A subnet with a route to an internet gateway."
  type        = string
}
