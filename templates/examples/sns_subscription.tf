# Delivers some of a topic's messages to a queue, whose policy admits that topic.
resource "awscc_sns_subscription" "example" {
  endpoint             = awscc_sqs_queue.example.arn
  filter_policy        = jsonencode({ event = ["order-placed"] })
  protocol             = "sqs"
  raw_message_delivery = true
  topic_arn            = awscc_sns_topic.example.topic_arn
}

resource "awscc_sns_topic" "example" {}

resource "awscc_sqs_queue" "example" {}

resource "awscc_sqs_queue_inline_policy" "example" {
  queue = awscc_sqs_queue.example.queue_url

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sqs:SendMessage"
        Principal = { Service = "sns.amazonaws.com" }
        Resource  = awscc_sqs_queue.example.arn
        Condition = { ArnEquals = { "aws:SourceArn" = awscc_sns_topic.example.topic_arn } }
      },
    ]
  })
}
