//! `schemas/classic.toml`: what is known of the resources of terraform-provider-aws.
