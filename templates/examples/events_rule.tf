# Invokes a function whenever an instance stops.
resource "awscc_events_rule" "example" {
  name    = "example-instance-stopped"
  targets = [{ arn = var.function_arn, id = "function" }]

  event_pattern = jsonencode({
    detail      = { state = ["stopped"] }
    detail-type = ["EC2 Instance State-change Notification"]
    source      = ["aws.ec2"]
  })
}

resource "awscc_lambda_permission" "events" {
  action        = "lambda:InvokeFunction"
  function_name = var.function_arn
  principal     = "events.amazonaws.com"
  source_arn    = awscc_events_rule.example.arn
}

variable "function_arn" {
  description = "An existing Lambda function."
  type        = string
}
