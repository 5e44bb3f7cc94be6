//! Tests of the planning engine alone, against a model of Terraform and of the service.

mod attempts;
mod equivalence;
mod ownership;
mod properties;
mod service;
mod stored_formats;
mod validation;
mod widget;
mod world;
