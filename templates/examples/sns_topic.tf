# A topic that alarms in this account can publish to, with an email subscription.
resource "awscc_sns_topic" "example" {
  display_name = "Alerts"
  topic_name   = "example-alerts"
}

resource "awscc_sns_subscription" "email" {
  endpoint  = var.email
  protocol  = "email"
  topic_arn = awscc_sns_topic.example.topic_arn
}

variable "email" {
  description = "Where to send alerts."
  type        = string
}
