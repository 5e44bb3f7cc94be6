# A user who gets read-only access through a group.
resource "awscc_iam_user" "example" {
  groups    = [awscc_iam_group.readers.group_name]
  user_name = "example-auditor"
}

resource "awscc_iam_group" "readers" {
  group_name          = "example-readers"
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/ReadOnlyAccess"]
}

data "awscc_partition" "current" {}
