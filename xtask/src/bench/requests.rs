//! The rows on calls to the service: how they keep to a rate, and what polling adds.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use ccforge::TYPES_DIR;
use ccforge_simulator::{Call, Catalog, Operation, Options, Simulator};

use super::plan::Planner;
use super::{Bench, OUR_CONFIGURATION, Row};

const RESOURCES: usize = 60;
const CALLS_PER_SECOND: f64 = 10.0;
/// A create, one poll and a read.
const FEWEST_CALLS_PER_RESOURCE: usize = 3;
const HANDLER_SECONDS: [u64; 5] = [2, 5, 11, 30, 60];

impl Bench {
    pub fn requests(&self, terraform: &Path) -> Result<[Row; 2]> {
        eprintln!("Keeping to a rate, and polling");
        let provider = self.provider_for(OUR_CONFIGURATION, "used-types")?;
        let catalog = Catalog::load(&self.project.join(TYPES_DIR))?;
        let apply = |count: usize, options: Options| -> Result<Vec<Call>> {
            let cloud = Simulator::start(&catalog, options)?;
            let planner = Planner { terraform, endpoint: cloud.endpoint(), scratch: &self.folder };
            let counted = format!("count = {count}\n  cidr_block");
            let configuration = OUR_CONFIGURATION.replace("cidr_block", &counted);
            let module = planner.watched("bench", &provider, &configuration)?;
            module.provider(&["apply", "-auto-approve"])?;
            let mut calls = cloud.calls();
            calls.retain(|call| call.operation != Operation::GetCallerIdentity);
            Ok(calls)
        };

        let limited = Options { calls_per_second: Some(CALLS_PER_SECOND), ..Options::default() };
        let rate = rate_row(&apply(RESOURCES, limited)?)?;
        let added = HANDLER_SECONDS.iter().map(|&seconds| {
            let latency = Duration::from_secs(seconds);
            let calls = apply(1, Options { latency, ..Options::default() })?;
            Ok((latency.as_secs_f64(), seconds_of(&calls)? - latency.as_secs_f64()))
        });
        Ok([rate, polling_row(&added.collect::<Result<Vec<_>>>()?)])
    }
}

fn rate_row(calls: &[Call]) -> Result<Row> {
    let throttled = calls.iter().filter(|call| call.error.is_some()).count();
    let (served, seconds) = (calls.len() - throttled, seconds_of(calls)?);
    let floor = (RESOURCES * FEWEST_CALLS_PER_RESOURCE) as f64 / CALLS_PER_SECOND;
    Ok(Row {
        work: "Creating 60 resources at 10 calls a second",
        ours: format!("{throttled} calls throttled for {served} served; {seconds:.1} s"),
        beside: format!("The floor: {floor:.1} s"),
        target: "At most 1 throttled for 3 served; at most 1.3 times the floor",
        met: throttled * 3 <= served && seconds <= 1.3 * floor,
    })
}

/// From each handler's time, and what was added to it.
fn polling_row(times: &[(f64, f64)]) -> Row {
    let each = times.iter().map(|(handler, added)| format!("{added:.2} s to {handler} s"));
    Row {
        work: "What polling adds to a handler's time",
        ours: each.collect::<Vec<_>>().join("; "),
        beside: String::new(),
        target: "At most 1 s or 10%",
        met: times.iter().all(|(handler, added)| *added <= (handler / 10.0).max(1.0)),
    }
}

/// From the first call to the last.
fn seconds_of(calls: &[Call]) -> Result<f64> {
    let (first, last) = calls.first().zip(calls.last()).context("the apply made no call")?;
    Ok((last.time - first.time).as_secs_f64())
}
