# A queue that moves a message to a dead-letter queue after five failed receives.
resource "awscc_sqs_queue" "example" {
  queue_name                        = "example-orders"
  receive_message_wait_time_seconds = 20
  sqs_managed_sse_enabled           = true
  visibility_timeout                = 60

  redrive_policy = jsonencode({
    deadLetterTargetArn = awscc_sqs_queue.dead_letters.arn
    maxReceiveCount     = 5
  })
}

resource "awscc_sqs_queue" "dead_letters" {
  message_retention_period = 1209600 # 14 days
  queue_name               = "example-orders-dead-letters"
  sqs_managed_sse_enabled  = true
}
