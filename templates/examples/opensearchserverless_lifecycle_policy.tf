# Keeps the documents of one collection for at least 30 days.
resource "awscc_opensearchserverless_lifecycle_policy" "example" {
  name = "example-retention"
  type = "retention"

  policy = jsonencode({
    Rules = [{ MinIndexRetention = "30d", Resource = ["index/example/*"], ResourceType = "index" }]
  })
}
