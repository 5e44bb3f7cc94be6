//! `ccforge learn`: the overrides that traces of real calls support.

mod comparison;
mod conclusion;
mod file;
mod lesson;
mod particular;
mod sighting;
mod spelling;
#[cfg(test)]
mod tests;
mod updates;
pub(super) mod writes;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use ccforge_simulator::Trace;

use crate::Project;
use crate::commands::simulate::read_trace;
use crate::model::Provider;
use crate::outputs::write::{self, Edits};
use crate::support::stdout;
use crate::support::text;
use lesson::Lesson;
use sighting::Sightings;

/// Turn traces of real calls into overrides
///
/// Reads the files that the provider wrote under CCFORGE_RECORD, and prints each fact that they
/// show and the project lacks, marked observed and with its evidence. Comments name each fact in
/// force that a trace contradicts, and each difference that no fact explains.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ccforge learn trace.jsonl\n  ccforge learn --write tests/*.jsonl"
)]
pub struct Args {
    /// The traces
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also add the facts to schemas/overrides/learned.toml
    #[arg(long)]
    write: bool,
    /// Also state `reported` for each place whose value came back
    #[arg(long)]
    reported: bool,
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        let _turn = write::take_turn(root);
        let traces = self.files.iter().map(|file| Ok((file.as_path(), read_trace(file)?)));
        let traces = traces.collect::<Result<Vec<_>>>()?;
        let project = Project::open(root)?;
        let lesson = study(&project.infer()?, &traces, self.reported);
        stdout::print(&file::printed(&lesson)?)?;
        if self.write && !lesson.proposals.is_empty() {
            save(root, project, &lesson)?;
            eprintln!("Wrote them to {}. `ccforge generate` puts them to use.", file::PATH);
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// What `ccforge learn` prints for one trace.
pub(super) fn findings(provider: &Provider, trace: &Path) -> Result<String> {
    file::printed(&study(provider, &[(trace, read_trace(trace)?)], false))
}

fn study(provider: &Provider, traces: &[(&Path, Trace)], states_reported: bool) -> Lesson {
    let (mut sightings, mut unknown) = (Sightings::default(), BTreeSet::new());
    for (path, trace) in traces {
        let name =
            particular::without_accounts(&path.file_name().unwrap_or_default().to_string_lossy());
        for history in trace.histories() {
            let type_name = &history.events[0].type_name;
            let Some(resource) = provider.resource(type_name) else {
                unknown.insert(type_name);
                continue;
            };
            let writes = writes::of(&history);
            for (index, write) in writes.iter().enumerate() {
                let mut seen = comparison::sightings(resource, write);
                seen.extend(updates::sightings(resource, write, &writes[index + 1..]));
                for (path, seen) in seen {
                    let sighting = (seen, format!("{name}:{}", write.event.line));
                    let at_place = sightings.entry((resource.type_name.clone(), path)).or_default();
                    if !at_place.contains(&sighting) {
                        at_place.push(sighting);
                    }
                }
            }
        }
    }
    let mut lesson = conclusion::draw(provider, &sightings, states_reported);
    let passed_over = |name| format!("The project has no {name}, so its calls were passed over.");
    lesson.notes.extend(unknown.into_iter().map(passed_over));
    lesson
}

/// Writes nothing unless the project still loads with the file.
fn save(root: &Path, project: Project, lesson: &Lesson) -> Result<()> {
    let earlier = project.sources.get(file::PATH).map(|bytes| text::decode(file::PATH, bytes));
    let merged = file::merged(earlier.transpose()?.as_deref(), lesson)?;
    let with_file = Project::from_sources(project.sources.with(file::PATH, merged.clone()));
    with_file.and_then(|project| project.infer()).context("nothing was written")?;
    fs::create_dir_all(root.join(crate::OVERRIDES_DIR))?;
    let mut edits = Edits::default();
    edits.write(file::PATH, merged.as_bytes());
    edits.apply(root)
}
