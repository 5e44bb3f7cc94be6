//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod docs;
mod evolution;
mod examples;
mod inference;
mod installation;
mod more_scenarios;
mod parity;
#[path = "../scenarios/mod.rs"]
mod scenarios;
mod simulator;
mod starters;
mod sweep;
mod transforms;

use more_scenarios::provider as scenario_provider;
