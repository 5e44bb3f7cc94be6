# A listener that forwards HTTPS, and one that redirects HTTP to it.
resource "awscc_elasticloadbalancingv2_listener" "example" {
  certificates      = [{ certificate_arn = var.certificate_arn }]
  load_balancer_arn = var.load_balancer_arn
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

resource "awscc_elasticloadbalancingv2_listener" "redirect" {
  load_balancer_arn = var.load_balancer_arn
  port              = 80
  protocol          = "HTTP"

  default_actions = [
    {
      redirect_config = { port = "443", protocol = "HTTPS", status_code = "HTTP_301" }
      type            = "redirect"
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

variable "certificate_arn" {
  description = "An ACM certificate for the domain, in this region."
  type        = string
}

variable "load_balancer_arn" {
  description = "An application load balancer."
  type        = string
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
