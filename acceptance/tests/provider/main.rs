//! Tests through real Terraform that need only this repository. One module per topic.
