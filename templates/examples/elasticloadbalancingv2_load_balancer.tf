# A public application load balancer that serves HTTPS.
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

variable "certificate_arn" {
  description = "An ACM certificate for the domain, in this region."
  type        = string
}

variable "public_subnet_ids" {
  description = "Public subnets in at least two availability zones."
  type        = list(string)
}

variable "vpc_id" {
  description = "The VPC to work in."
  type        = string
}
