# A profile that lets Systems Manager open sessions on an instance, so that it needs no SSH.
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
