resource "awscc_acme_vault_safe" "main" {
  name                = "main"
  db_name             = "first"
  db_name_2           = "second"
  region_2            = "north"
  colour              = "red"
  steps               = ["open", "close"]
  password_wo         = "not-in-state"
  password_wo_version = 1

  members = [
    { user = "x", password_wo = "not-in-state-x", password_wo_version = 1 },
    { user = "y", password_wo = "not-in-state-y", password_wo_version = 2 },
  ]
}

resource "awscc_logs_log_group" "renamed" {
  log_group_name = "renamed"
  days           = 7
}
