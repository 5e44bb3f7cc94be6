# Tells a topic when a function has failed in the last five minutes.
resource "awscc_cloudwatch_alarm" "example" {
  alarm_actions       = [awscc_sns_topic.alerts.topic_arn]
  alarm_name          = "${var.function_name}-errors"
  comparison_operator = "GreaterThanThreshold"
  dimensions          = [{ name = "FunctionName", value = var.function_name }]
  evaluation_periods  = 1
  metric_name         = "Errors"
  namespace           = "AWS/Lambda"
  period              = 300
  statistic           = "Sum"
  threshold           = 0
  treat_missing_data  = "notBreaching"
}

resource "awscc_sns_topic" "alerts" {}

variable "function_name" {
  description = "An existing Lambda function."
  type        = string
}
