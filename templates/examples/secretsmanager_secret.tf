# A secret whose value you give, and one that the service generates. Neither value enters state. Raise the version to
# store a new one.
resource "awscc_secretsmanager_secret" "example" {
  name                     = "example/api-key"
  secret_string_wo         = var.api_key
  secret_string_wo_version = 1
}

resource "awscc_secretsmanager_secret" "generated" {
  name = "example/database"

  generate_secret_string = {
    exclude_punctuation    = true
    generate_string_key    = "password"
    password_length        = 32
    secret_string_template = jsonencode({ username = "app" })
  }
}

variable "api_key" {
  description = "The key to store."
  type        = string
  sensitive   = true
  ephemeral   = true
}
