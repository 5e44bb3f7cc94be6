# Sends the requests under one path to a target group of their own.
resource "awscc_elasticloadbalancingv2_listener_rule" "example" {
  listener_arn = var.listener_arn
  priority     = 10

  actions = [
    {
      target_group_arn = awscc_elasticloadbalancingv2_target_group.api.target_group_arn
      type             = "forward"
    },
  ]

  conditions = [
    {
      field               = "path-pattern"
      path_pattern_config = { values = ["/api/*"] }
    },
  ]
}

resource "awscc_elasticloadbalancingv2_target_group" "api" {
  health_check_path = "/"
  port              = 8080
  protocol          = "HTTP"
  target_type       = "ip"
  vpc_id            = var.vpc_id
}

variable "listener_arn" {
  description = "A listener of an application load balancer."
  type        = string
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
