# A Serverless API
#
# An HTTP API whose function reads items from a DynamoDB table. The function's role can read that table and write
# logs, and nothing else. The route is open to anyone, within the stage's rate limit.
resource "awscc_apigatewayv2_api" "example" {
  name          = "example-items"
  protocol_type = "HTTP"
}

resource "awscc_apigatewayv2_integration" "example" {
  api_id                 = awscc_apigatewayv2_api.example.api_id
  integration_type       = "AWS_PROXY"
  integration_uri        = awscc_lambda_function.items.arn
  payload_format_version = "2.0"
}

resource "awscc_apigatewayv2_route" "example" {
  api_id    = awscc_apigatewayv2_api.example.api_id
  route_key = "GET /items/{id}"
  target    = "integrations/${awscc_apigatewayv2_integration.example.integration_id}"
}

resource "awscc_apigatewayv2_stage" "example" {
  api_id                 = awscc_apigatewayv2_api.example.api_id
  auto_deploy            = true
  default_route_settings = { throttling_burst_limit = 50, throttling_rate_limit = 100 }
  stage_name             = "$default"
}

resource "awscc_lambda_permission" "api" {
  action        = "lambda:InvokeFunction"
  function_name = awscc_lambda_function.items.arn
  principal     = "apigateway.amazonaws.com"
  source_arn    = "arn:${data.awscc_partition.current.partition}:execute-api:${data.awscc_region.current.region}:${data.awscc_caller_identity.current.account_id}:${awscc_apigatewayv2_api.example.api_id}/*"
}

resource "awscc_lambda_function" "items" {
  function_name = "example-items"
  handler       = "index.handler"
  role          = awscc_iam_role.function.arn
  runtime       = "python3.13"
  timeout       = 10

  code = {
    zip_file = <<-PYTHON
      import json, os, boto3

      table = boto3.resource("dynamodb").Table(os.environ["TABLE"])

      def handler(event, context):
          item = table.get_item(Key={"id": event["pathParameters"]["id"]}).get("Item")
          return {"statusCode": 200 if item else 404, "body": json.dumps(item, default=str)}
    PYTHON
  }

  environment = {
    variables = { TABLE = awscc_dynamodb_table.items.table_name }
  }

  logging_config = {
    log_format = "JSON"
    log_group  = awscc_logs_log_group.items.log_group_name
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

  policies = [
    {
      policy_name = "read-items"
      policy_document = jsonencode({
        Version = "2012-10-17"
        Statement = [
          {
            Effect   = "Allow"
            Action   = "dynamodb:GetItem"
            Resource = awscc_dynamodb_table.items.arn
          },
        ]
      })
    },
  ]
}

resource "awscc_logs_log_group" "items" {
  log_group_name    = "/aws/lambda/example-items"
  retention_in_days = 30
}

resource "awscc_dynamodb_table" "items" {
  billing_mode = "PAY_PER_REQUEST"
  key_schema   = jsonencode([{ AttributeName = "id", KeyType = "HASH" }])
  table_name   = "example-items"

  attribute_definitions                = [{ attribute_name = "id", attribute_type = "S" }]
  point_in_time_recovery_specification = { point_in_time_recovery_enabled = true }
}

output "url" {
  value = awscc_apigatewayv2_api.example.api_endpoint
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}
