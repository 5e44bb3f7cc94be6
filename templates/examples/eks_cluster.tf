# A cluster whose access is managed through the EKS API, with a group of managed nodes.
resource "awscc_eks_cluster" "example" {
  name     = "example-platform"
  role_arn = awscc_iam_role.cluster.arn

  access_config = {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  resources_vpc_config = {
    endpoint_private_access = true
    subnet_ids              = var.private_subnet_ids
  }
}

resource "awscc_eks_nodegroup" "example" {
  cluster_name   = awscc_eks_cluster.example.name
  instance_types = ["t3.medium"]
  node_role      = awscc_iam_role.nodes.arn
  scaling_config = { desired_size = 2, max_size = 4, min_size = 2 }
  subnets        = var.private_subnet_ids
}

resource "awscc_iam_role" "cluster" {
  managed_policy_arns = ["arn:${data.awscc_partition.current.partition}:iam::aws:policy/AmazonEKSClusterPolicy"]

  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "eks.amazonaws.com" }
      },
    ]
  })
}

resource "awscc_iam_role" "nodes" {
  managed_policy_arns = [
    for name in ["AmazonEC2ContainerRegistryPullOnly", "AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy"] :
    "arn:${data.awscc_partition.current.partition}:iam::aws:policy/${name}"
  ]

  assume_role_policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { Service = "ec2.amazonaws.com" }
      },
    ]
  })
}

data "awscc_partition" "current" {}

variable "private_subnet_ids" {
  description = "Private subnets in at least two availability zones."
  type        = list(string)
}
