# A Fargate cluster that runs one task of each service on demand, and most others on spare capacity.
resource "awscc_ecs_cluster" "example" {
  capacity_providers = ["FARGATE", "FARGATE_SPOT"]
  cluster_name       = "example-services"
  cluster_settings   = [{ name = "containerInsights", value = "enabled" }]

  default_capacity_provider_strategy = [
    { base = 1, capacity_provider = "FARGATE", weight = 1 },
    { base = 0, capacity_provider = "FARGATE_SPOT", weight = 3 },
  ]
}
