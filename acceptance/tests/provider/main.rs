//! Tests through real Terraform that need only this repository. One module per topic.

mod adopt;
mod credentials;
mod discovery;
mod features;
#[cfg(unix)]
mod handshake;
mod migration;
mod network;
mod plans;
mod provider_block;
mod releases;
mod requests;
#[path = "../scenarios/mod.rs"]
mod scenarios;
mod slips;
mod tags;
mod traces;

fn scenario_provider() -> &'static ccforge_acceptance::Provider {
    ccforge_acceptance::Provider::committed()
}
