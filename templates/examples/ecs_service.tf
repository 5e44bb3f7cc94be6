# Two Fargate tasks behind a load balancer. A deployment that fails its health checks is rolled back.
resource "awscc_ecs_service" "example" {
  cluster         = awscc_ecs_cluster.example.arn
  desired_count   = 2
  launch_type     = "FARGATE"
  service_name    = "example-web"
  task_definition = awscc_ecs_task_definition.example.task_definition_arn

  deployment_configuration = {
    deployment_circuit_breaker = { enable = true, rollback = true }
  }

  load_balancers = [
    {
      container_name   = "web"
      container_port   = 80
      target_group_arn = awscc_elasticloadbalancingv2_target_group.example.target_group_arn
    },
  ]

  network_configuration = {
    awsvpc_configuration = {
      security_groups = [awscc_ec2_security_group.tasks.group_id]
      subnets         = var.private_subnet_ids
    }
  }

  # The target group must belong to a load balancer first.
  depends_on = [awscc_elasticloadbalancingv2_listener.example]
}

resource "awscc_ecs_cluster" "example" {
  cluster_name = "example-web"
}

resource "awscc_ecs_task_definition" "example" {
  cpu                      = "256"
  execution_role_arn       = awscc_iam_role.execution.arn
  family                   = "example-web"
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
  log_group_name    = "/ecs/example-web"
  retention_in_days = 30
}

resource "awscc_ec2_security_group" "tasks" {
  group_description = "The tasks"
  vpc_id            = var.vpc_id

  security_group_ingress = [
    {
      description              = "From the load balancer"
      from_port                = 80
      ip_protocol              = "tcp"
      source_security_group_id = awscc_ec2_security_group.load_balancer.group_id
      to_port                  = 80
    },
  ]
}

resource "awscc_elasticloadbalancingv2_load_balancer" "example" {
  scheme          = "internet-facing"
  security_groups = [awscc_ec2_security_group.load_balancer.group_id]
  subnets         = var.public_subnet_ids
  type            = "application"
}

resource "awscc_elasticloadbalancingv2_listener" "example" {
  certificates      = [{ certificate_arn = var.certificate_arn }]
  load_balancer_arn = awscc_elasticloadbalancingv2_load_balancer.example.load_balancer_arn
  port              = 443
  protocol          = "HTTPS"
  ssl_policy        = "ELBSecurityPolicy-TLS13-1-2-2021-06"

  default_actions = [
    {
      target_group_arn = awscc_elasticloadbalancingv2_target_group.example.target_group_arn
      type             = "forward"
    },
  ]
}

resource "awscc_elasticloadbalancingv2_target_group" "example" {
  health_check_path = "/"
  port              = 80
  protocol          = "HTTP"
  target_type       = "ip"
  vpc_id            = var.vpc_id
}

resource "awscc_ec2_security_group" "load_balancer" {
  group_description = "The load balancer"
  vpc_id            = var.vpc_id

  security_group_ingress = [
    {
      description = "HTTPS"
      from_port   = 443
      ip_protocol = "tcp"
      cidr_ip     = "0.0.0.0/0"
      to_port     = 443
    },
  ]
}

data "awscc_partition" "current" {}

data "awscc_region" "current" {}

variable "certificate_arn" {
  description = "An ACM certificate for the domain, in this region."
  type        = string
}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}

variable "public_subnet_ids" {
  description = "Public subnets in at least two availability zones."
  type        = list(string)
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
