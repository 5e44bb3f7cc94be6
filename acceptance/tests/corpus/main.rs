//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod check;
mod docs;
mod evolution;
mod examples;
mod facts;
mod failures;
mod inference;
mod installation;
mod more_scenarios;
mod parity;
mod recordings;
mod release;
#[path = "../scenarios/mod.rs"]
mod scenarios;
mod simulator;
mod starters;
mod sweep;
mod transforms;
mod writes;

use more_scenarios::provider as scenario_provider;
