//! The runtime behind every provider that ccforge generates.

mod aws;
#[doc(hidden)]
pub mod behaviour;
mod cloud_control;
#[doc(hidden)]
pub mod codec;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod engine;
mod logging;
mod name_service;
mod plugin;
mod protocol;
mod provider;
pub mod schema;
#[doc(hidden)]
pub mod supplement;
#[doc(hidden)]
pub mod value;

use std::process::ExitCode;

/// Serves the provider to the Terraform that started this process, until it is shut down.
pub fn serve(provider: &'static schema::Provider) -> ExitCode {
    serve_supplemented(provider, &[])
}

/// The same, with the supplement of each of the provider's resources, in their order.
#[doc(hidden)]
pub fn serve_supplemented(
    provider: &'static schema::Provider,
    supplements: &'static [&'static supplement::Supplement],
) -> ExitCode {
    name_service::keep_to_built_ins();
    logging::start(provider.name);
    match plugin::run(provider, supplements) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("terraform-provider-{}: {error}", provider.name);
            ExitCode::FAILURE
        }
    }
}

/// An environment variable, unless it is empty.
fn env(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|text| !text.is_empty())
}
