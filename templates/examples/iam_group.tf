# A group whose members can view the account and change their own passwords.
resource "awscc_iam_group" "example" {
  group_name          = "example-developers"
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/job-function/ViewOnlyAccess"]

  policies = [
    {
      policy_name = "change-own-password"
      policy_document = jsonencode({
        Version = "2012-10-17"
        Statement = [
          {
            Effect   = "Allow"
            Action   = "iam:ChangePassword"
            Resource = "arn:${data.awscc_partition.current.partition}:iam::${data.awscc_caller_identity.current.account_id}:user/$${aws:username}"
          },
        ]
      })
    },
  ]
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}
