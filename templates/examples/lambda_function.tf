# A function with its role, and a log group whose entries expire.
resource "awscc_lambda_function" "example" {
  function_name = "example-hello"
  handler       = "index.handler"
  role          = awscc_iam_role.function.arn
  runtime       = "python3.13"
  timeout       = 10

  code = {
    zip_file = <<-PYTHON
      def handler(event, context):
          return {"statusCode": 200, "body": "Hello"}
    PYTHON
  }

  logging_config = {
    log_format = "JSON"
    log_group  = awscc_logs_log_group.example.log_group_name
  }
}

resource "awscc_iam_role" "function" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"]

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

resource "awscc_logs_log_group" "example" {
  log_group_name    = "/aws/lambda/example-hello"
  retention_in_days = 30
}

data "awscc_partition" "current" {}
