# A group for containers, with a health check and a short wait for those that leave.
resource "awscc_elasticloadbalancingv2_target_group" "example" {
  health_check_interval_seconds = 15
  health_check_path             = "/health"
  matcher                       = { http_code = "200" }
  port                          = 8080
  protocol                      = "HTTP"
  target_group_attributes       = [{ key = "deregistration_delay.timeout_seconds", value = "30" }]
  target_type                   = "ip"
  vpc_id                        = var.vpc_id
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
