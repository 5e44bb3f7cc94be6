//! Finds the members in a Terraform module's source that Terraform would silently drop.
