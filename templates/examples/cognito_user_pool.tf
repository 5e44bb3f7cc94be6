# A pool whose users sign in with an email address, and a client for a web application.
resource "awscc_cognito_user_pool" "example" {
  auto_verified_attributes = ["email"]
  policies                 = { password_policy = { minimum_length = 12 } }
  user_pool_name           = "example-customers"
  username_attributes      = ["email"]

  account_recovery_setting = {
    recovery_mechanisms = [{ name = "verified_email", priority = 1 }]
  }
}

resource "awscc_cognito_user_pool_client" "web" {
  client_name                   = "web"
  explicit_auth_flows           = ["ALLOW_REFRESH_TOKEN_AUTH", "ALLOW_USER_SRP_AUTH"]
  prevent_user_existence_errors = "ENABLED"
  user_pool_id                  = awscc_cognito_user_pool.example.user_pool_id
}
