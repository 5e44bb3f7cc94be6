# A repository that scans what is pushed, never lets a tag move, and expires untagged images.
resource "awscc_ecr_repository" "example" {
  image_scanning_configuration = { scan_on_push = true }
  image_tag_mutability         = "IMMUTABLE"
  repository_name              = "example/web"

  lifecycle_policy = {
    lifecycle_policy_text = jsonencode({
      rules = [
        {
          action       = { type = "expire" }
          rulePriority = 1
          selection    = { countNumber = 14, countType = "sinceImagePushed", countUnit = "days", tagStatus = "untagged" }
        },
      ]
    })
  }
}
