//! Tests of the planning engine alone, against a model of Terraform and of the service.

mod attempts;
mod behaviours;
mod choices;
mod configurations;
mod equivalence;
mod long_lists;
mod ownership;
mod promises;
mod properties;
mod service;
mod stored_formats;
mod table;
mod validation;
mod widget;
mod world;
