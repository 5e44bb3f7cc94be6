# Lets a role read the documents of one collection.
resource "awscc_opensearchserverless_access_policy" "example" {
  name = "example-readers"
  type = "data"

  policy = jsonencode([
    {
      Principal = [awscc_iam_role.reader.arn]
      Rules     = [{ Permission = ["aoss:ReadDocument"], Resource = ["index/example/*"], ResourceType = "index" }]
    },
  ])
}

resource "awscc_iam_role" "reader" {
  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "lambda.amazonaws.com" }
      },
    ]
  })
}
