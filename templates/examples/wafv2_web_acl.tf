# Allows every request that passes AWS's common rules and a rate limit. An action with no settings is an empty object,
# as in `allow = {}`, except for `none`, which is JSON. The ACL needs no description or tags to be updated.
resource "awscc_wafv2_web_acl" "example" {
  default_action = { allow = {} }
  name           = "example-site"
  scope          = "REGIONAL"

  rules = [
    {
      name            = "common"
      override_action = { none = jsonencode({}) }
      priority        = 0
      statement = {
        managed_rule_group_statement = { name = "AWSManagedRulesCommonRuleSet", vendor_name = "AWS" }
      }
      visibility_config = {
        cloudwatch_metrics_enabled = true
        metric_name                = "common"
        sampled_requests_enabled   = true
      }
    },
    {
      action   = { block = {} }
      name     = "rate-limit"
      priority = 1
      statement = {
        rate_based_statement = { aggregate_key_type = "IP", limit = 2000 }
      }
      visibility_config = {
        cloudwatch_metrics_enabled = true
        metric_name                = "rate-limit"
        sampled_requests_enabled   = true
      }
    },
  ]

  visibility_config = {
    cloudwatch_metrics_enabled = true
    metric_name                = "example-site"
    sampled_requests_enabled   = true
  }
}
