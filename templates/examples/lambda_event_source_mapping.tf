# A function that works through a queue in batches, and retries only the messages that it reports as failed.
resource "awscc_lambda_event_source_mapping" "example" {
  batch_size              = 10
  event_source_arn        = awscc_sqs_queue.jobs.arn
  function_name           = awscc_lambda_function.worker.function_name
  function_response_types = ["ReportBatchItemFailures"]
  scaling_config          = { maximum_concurrency = 5 }
}

resource "awscc_sqs_queue" "jobs" {
  visibility_timeout = 60 # Six times the function's timeout
}

resource "awscc_lambda_function" "worker" {
  function_name = "example-worker"
  handler       = "index.handler"
  role          = awscc_iam_role.function.arn
  runtime       = "python3.13"
  timeout       = 10

  code = {
    zip_file = <<-PYTHON
      def handler(event, context):
          for record in event["Records"]:
              print(record["body"])
          return {"batchItemFailures": []}
    PYTHON
  }
}

resource "awscc_iam_role" "function" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/service-role/AWSLambdaSQSQueueExecutionRole"]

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

data "awscc_partition" "current" {}
