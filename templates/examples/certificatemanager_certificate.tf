# A certificate for a domain and its subdomains. The service validates it by adding a record to the hosted zone.
resource "awscc_certificatemanager_certificate" "example" {
  domain_name               = "example.com"
  domain_validation_options = [{ domain_name = "example.com", hosted_zone_id = var.hosted_zone_id }]
  subject_alternative_names = ["*.example.com"]
  validation_method         = "DNS"
}

variable "hosted_zone_id" {
  description = "The public hosted zone of the domain."
  type        = string
}
