//! Casing, plurals and clashes. Names equal terraform-provider-awscc's, oddities included.

/// Whether Terraform accepts this as the name of an attribute or a resource.
pub fn is_terraform_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}
