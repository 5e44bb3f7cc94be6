# An HTTP API that hands one route to a function, and deploys each change at once.
resource "awscc_apigatewayv2_api" "example" {
  name          = "example-catalogue"
  protocol_type = "HTTP"
}

resource "awscc_apigatewayv2_integration" "example" {
  api_id                 = awscc_apigatewayv2_api.example.api_id
  integration_type       = "AWS_PROXY"
  integration_uri        = var.function_arn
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
  function_name = var.function_arn
  principal     = "apigateway.amazonaws.com"
  source_arn    = "arn:${data.awscc_partition.current.partition}:execute-api:${data.awscc_region.current.region}:${data.awscc_caller_identity.current.account_id}:${awscc_apigatewayv2_api.example.api_id}/*"
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}

variable "function_arn" {
  description = "An existing Lambda function."
  type        = string
}
