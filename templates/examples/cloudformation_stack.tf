# A stack with parameters. The service leaves out of its reads a parameter that is empty or equals the template's
# default, as two here do, and that plans no change.
resource "awscc_cloudformation_stack" "example" {
  stack_name = "example-queue"

  parameters = {
    DelaySeconds      = "0"
    NameSuffix        = ""
    VisibilityTimeout = "120"
  }

  template_body = jsonencode({
    Parameters = {
      DelaySeconds      = { Default = "0", Type = "Number" }
      NameSuffix        = { Default = "", Type = "String" }
      VisibilityTimeout = { Default = "30", Type = "Number" }
    }
    Resources = {
      Queue = {
        Type = "AWS::SQS::Queue"
        Properties = {
          DelaySeconds      = { Ref = "DelaySeconds" }
          QueueName         = { "Fn::Sub" = "example-stack$${NameSuffix}" }
          VisibilityTimeout = { Ref = "VisibilityTimeout" }
        }
      }
    }
  })
}
