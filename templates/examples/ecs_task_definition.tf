# A web server for Fargate that logs to CloudWatch. A change to it registers a new revision.
resource "awscc_ecs_task_definition" "example" {
  cpu                      = "256"
  execution_role_arn       = awscc_iam_role.execution.arn
  family                   = "example-nginx"
  memory                   = "512"
  network_mode             = "awsvpc"
  requires_compatibilities = ["FARGATE"]

  container_definitions = [
    {
      essential     = true
      image         = "public.ecr.aws/nginx/nginx:stable"
      name          = "web"
      port_mappings = [{ container_port = 80, protocol = "tcp" }]
      log_configuration = {
        log_driver = "awslogs"
        options = {
          awslogs-group         = awscc_logs_log_group.example.log_group_name
          awslogs-region        = data.awscc_region.current.region
          awslogs-stream-prefix = "web"
        }
      }
    },
  ]
}

resource "awscc_iam_role" "execution" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy"]

  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "ecs-tasks.amazonaws.com" }
      },
    ]
  })
}

resource "awscc_logs_log_group" "example" {
  log_group_name    = "/ecs/example-nginx"
  retention_in_days = 30
}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}
