# An on-demand table with a second index, expiring items and point-in-time recovery. The table's own `key_schema` is
# JSON, so its keys are the service's.
resource "awscc_dynamodb_table" "example" {
  billing_mode                         = "PAY_PER_REQUEST"
  point_in_time_recovery_specification = { point_in_time_recovery_enabled = true }
  table_name                           = "example-orders"
  time_to_live_specification           = { attribute_name = "expires_at", enabled = true }

  attribute_definitions = [
    { attribute_name = "customer", attribute_type = "S" },
    { attribute_name = "order", attribute_type = "S" },
    { attribute_name = "status", attribute_type = "S" },
  ]

  key_schema = jsonencode([
    { AttributeName = "customer", KeyType = "HASH" },
    { AttributeName = "order", KeyType = "RANGE" },
  ])

  global_secondary_indexes = [
    {
      index_name = "by-status"
      key_schema = [{ attribute_name = "status", key_type = "HASH" }]
      projection = { projection_type = "KEYS_ONLY" }
    },
  ]
}
