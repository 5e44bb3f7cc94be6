//! Tests on AWS's own schemas, which `CCFORGE_CORPUS` points at. One module per topic.

mod adopt;
mod check;
mod configs;
mod crowd;
mod docs;
mod evolution;
mod examples;
mod facts;
mod failures;
mod histories;
mod inference;
mod installation;
mod learning;
mod limits;
mod manual;
mod more_scenarios;
mod parity;
mod recordings;
mod release;
mod safety;
#[path = "../scenarios/mod.rs"]
mod scenarios;
mod simulator;
mod starters;
mod sweep;
mod transforms;
mod weekly;
mod writes;

use more_scenarios::provider as scenario_provider;
