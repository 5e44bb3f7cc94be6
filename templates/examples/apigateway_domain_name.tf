# A regional custom domain. `domain_name` is required, because the service makes none up. Point the domain's DNS
# record at `regional_domain_name`.
resource "awscc_apigateway_domain_name" "example" {
  domain_name              = "api.example.com"
  endpoint_configuration   = { types = ["REGIONAL"] }
  regional_certificate_arn = var.certificate_arn
  security_policy          = "TLS_1_2"
}

variable "certificate_arn" {
  description = "An ACM certificate for the domain, in this region."
  type        = string
}
