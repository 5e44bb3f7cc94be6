# A workflow that invokes a function, and retries it when it fails.
resource "awscc_stepfunctions_state_machine" "example" {
  role_arn           = awscc_iam_role.example.arn
  state_machine_name = "example-fulfilment"

  definition_string = jsonencode({
    StartAt = "Fulfil"
    States = {
      Fulfil = {
        End      = true
        Resource = var.function_arn
        Retry    = [{ ErrorEquals = ["States.TaskFailed"], MaxAttempts = 3 }]
        Type     = "Task"
      }
    }
  })
}

resource "awscc_iam_role" "example" {
  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "states.amazonaws.com" }
      },
    ]
  })

  policies = [
    {
      policy_name = "invoke"
      policy_document = jsonencode({
        Version = "2012-10-17"
        Statement = [
          {
            Effect   = "Allow"
            Action   = "lambda:InvokeFunction"
            Resource = var.function_arn
          },
        ]
      })
    },
  ]
}

variable "function_arn" {
  description = "An existing Lambda function."
  type        = string
}
