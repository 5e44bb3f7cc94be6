//! Tests of the planning engine alone, against a model of Terraform and of the service.

mod attempts;
mod behaviours;
mod equivalence;
mod fourth_promise;
mod long_lists;
mod ownership;
mod properties;
mod service;
mod stored_formats;
mod table;
mod validation;
mod widget;
mod world;
