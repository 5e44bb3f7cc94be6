# Indexes one field in every log group of the account.
resource "awscc_logs_account_policy" "example" {
  policy_document = jsonencode({ Fields = ["RequestId"] })
  policy_name     = "example-index"
  policy_type     = "FIELD_INDEX_POLICY"
}
