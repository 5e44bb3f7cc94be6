# Encrypts the collections whose names start with `example`, which must be so before one is created.
resource "awscc_opensearchserverless_security_policy" "example" {
  name = "example-encryption"
  type = "encryption"

  policy = jsonencode({
    AWSOwnedKey = true
    Rules       = [{ Resource = ["collection/example*"], ResourceType = "collection" }]
  })
}
