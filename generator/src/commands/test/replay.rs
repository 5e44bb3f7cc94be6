//! A trace as a test: its writes become configurations, which meet the answers that it holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ccforge_simulator::{Catalog, Facts, History, Options, Simulator, Trace, Verb};
use serde_json::Value;
use walkdir::WalkDir;

use super::Bench;
use super::outcome::{Mode, Outcome, Service, Step, Values};
use super::output::{Plan, REMOVAL_IGNORED, Run, VALUES_DIFFER};
use super::rebuilt::Rebuilt;
use super::terraform::{SAVE_PLAN, Workspace};
use crate::commands::simulate;
use crate::load::sources::has_extension;
use crate::model::Resource;

const MODE: Mode = Mode { values: Values::Trace, service: Service::Replayed };

pub struct Recorded {
    /// Its path below `tests/`.
    name: String,
    trace: Trace,
}

/// Every trace in and below a folder, or only those about one of the resources.
pub fn traces(folder: &Path, resources: &[&Resource], is_whole: bool) -> Result<Vec<Recorded>> {
    let mut found = Vec::new();
    if !folder.is_dir() {
        return Ok(found);
    }
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        // An archive from macOS has a `._` file beside each of its own.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || !has_extension(&name, "jsonl") {
            continue;
        }
        let trace = simulate::read_trace(&path)?;
        let is_about =
            |resource: &&Resource| trace.events.iter().any(|it| it.type_name == resource.type_name);
        if is_whole || resources.iter().any(is_about) {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            found.push(Recorded { name, trace });
        }
    }
    Ok(found)
}

pub fn run(bench: &Bench, catalog: &Catalog, facts: &Facts, recorded: &Recorded) -> Outcome {
    let mut replay = Replay { bench, catalog, facts, outcome: Outcome::new(&recorded.name, MODE) };
    if let Err(error) = replay.trace(&recorded.trace) {
        let step = replay.outcome.taken.last().copied().unwrap_or(Step::Create);
        replay.outcome.fail(step, format!("{error:#}"));
    }
    replay.outcome
}

struct Replay<'a> {
    bench: &'a Bench<'a>,
    catalog: &'a Catalog,
    facts: &'a Facts,
    outcome: Outcome,
}

/// Resources that can share a service: they are of one region, and no two have one identifier.
#[derive(Default)]
struct Lane<'a> {
    trace: Trace,
    resources: Vec<Rebuilt<'a>>,
}

impl<'a> Replay<'a> {
    fn trace(&mut self, trace: &Trace) -> Result<()> {
        let lanes = self.lanes(trace)?;
        ensure!(!lanes.is_empty(), "it holds no create, update or delete to replay");
        for lane in lanes {
            let options = Options { facts: self.facts.clone(), ..Options::default() };
            let simulator = Simulator::start(self.catalog, options)?;
            simulator.replay(&lane.trace)?;
            let region = &lane.trace.events[0].region;
            let mut workspace = Workspace::simulated(&self.bench.tools, &simulator, region)?;
            let names = lane.resources.iter().map(|it| it.resource.name.as_str());
            workspace.serve_only(BTreeSet::from_iter(names));
            if let Err(error) = self.lane(&lane, &workspace, &simulator) {
                let kept =
                    self.bench.failures_folder().join(MODE.to_string()).join(&self.outcome.name);
                fs::create_dir_all(&kept)?;
                fs::copy(workspace.folder.join("main.tf"), kept.join("failed.tf"))?;
                return Err(error);
            }
        }
        Ok(())
    }

    fn lanes(&self, trace: &Trace) -> Result<Vec<Lane<'a>>> {
        let (histories, mut lanes) = (trace.histories(), Vec::<Lane>::new());
        // A create that failed and was sent again is one resource.
        let is_retry = |later: &History, earlier: &History| {
            let (first, again) = (earlier.events[0], later.events[0]);
            (first.call, again.call) == (Verb::Create, Verb::Create)
                && (!first.succeeded() && first.line < again.line)
                && (&first.type_name, &first.model) == (&again.type_name, &again.model)
        };
        let mut claimed = BTreeSet::new();
        for history in
            histories.iter().filter(|it| !histories.iter().any(|later| is_retry(later, it)))
        {
            let first = history.events[0];
            if history.events.iter().all(|event| event.call == Verb::Read) {
                continue;
            }
            let resource = self.bench.provider.resource(&first.type_name);
            let resource =
                resource.with_context(|| format!("the provider has no {}", first.type_name))?;
            let Some(rebuilt) = Rebuilt::new(resource, history) else { continue };
            let has_room = |lane: &Lane| {
                lane.trace.events.iter().all(|other| {
                    let is_same =
                        other.type_name == first.type_name && other.identifier == first.identifier;
                    other.region == first.region && !is_same
                })
            };
            let index = lanes.iter().position(has_room).unwrap_or(lanes.len());
            lanes.resize_with(lanes.len().max(index + 1), Lane::default);
            let attempts = histories
                .iter()
                .filter(|it| is_retry(history, it) && claimed.insert(it.events[0].line));
            let events = attempts.chain([history]).flat_map(|it| &it.events);
            lanes[index].trace.events.extend(events.map(|&event| event.clone()));
            lanes[index].resources.push(rebuilt);
        }
        Ok(lanes)
    }

    /// In each round, every resource takes its next configuration.
    fn lane(&mut self, lane: &Lane, workspace: &Workspace, simulator: &Simulator) -> Result<()> {
        let rounds = lane.resources.iter().map(Rebuilt::rounds).max().unwrap_or_default();
        for round in 0..rounds {
            let (write, check) = match round {
                0 => (Step::Create, Step::PlanAfterCreate),
                _ => (Step::Update, Step::PlanAfterUpdate),
            };
            let blocks: String = lane.resources.iter().map(|it| it.configuration(round)).collect();
            workspace.write("main.tf", &blocks)?;
            self.terraform(write, workspace, &["apply", "-json", "-auto-approve"])?;
            if let Some(line) = simulator.missed_creates().first() {
                bail!("the provider sent another create than the one at line {line}");
            }
            let actions =
                self.terraform(check, workspace, &["plan", "-json", SAVE_PLAN])?.actions();
            let shown = if actions.is_empty() { Value::Null } else { workspace.shown_plan()? };
            let plan = Plan::new(self.bench.provider, actions, shown);
            for address in lane.resources.iter().map(Rebuilt::address) {
                ensure!(plan.action(&address).is_none(), plan.described(&address));
            }
        }
        if lane.trace.events.iter().any(|event| event.call == Verb::Delete) {
            let destroy = ["destroy", "-json", "-auto-approve", "-refresh=false"];
            self.terraform(Step::Destroy, workspace, &destroy)?;
        }
        Ok(())
    }

    fn terraform(&mut self, step: Step, workspace: &Workspace, arguments: &[&str]) -> Result<Run> {
        self.outcome.taken.push(step);
        let run = workspace.run(arguments)?.checked()?;
        if let Some(warning) = run.faults(&[VALUES_DIFFER, REMOVAL_IGNORED]).next() {
            bail!(warning.cause());
        }
        Ok(run)
    }
}
