# Lets one topic invoke a function.
resource "awscc_lambda_permission" "example" {
  action        = "lambda:InvokeFunction"
  function_name = var.function_arn
  principal     = "sns.amazonaws.com"
  source_arn    = awscc_sns_topic.example.topic_arn
}

resource "awscc_sns_topic" "example" {}

resource "awscc_sns_subscription" "example" {
  endpoint  = awscc_lambda_permission.example.function_name
  protocol  = "lambda"
  topic_arn = awscc_sns_topic.example.topic_arn
}

variable "function_arn" {
  description = "An existing Lambda function."
  type        = string
}
