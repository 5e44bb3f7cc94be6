//! The `generate` and `docs` commands.

pub(crate) mod defects;
pub(crate) mod used_by;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use crate::load::lock;
use crate::model::Provider;
use crate::outputs::write::{self, Change, Edits, Plan};
use crate::support::stdout;
use crate::{Project, TYPES_DIR};

/// Write the provider's source and docs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ccforge generate\n  ccforge generate --check\n  ccforge generate --used-by ../infrastructure"
)]
pub struct Args {
    /// Write nothing; list every stale, missing and orphaned file, and exit 1 if there is one
    #[arg(long)]
    check: bool,
    /// Generate only the types that the Terraform module in DIR uses; may be repeated
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
    /// Name each skipped schema and print each warning
    #[arg(short, long)]
    verbose: bool,
}

/// Write only the docs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ccforge docs")]
pub struct DocsArgs {}

/// What it takes to bring the generated files and the lock up to date.
pub(crate) struct Generation {
    provider: Provider,
    plan: Plan,
    lock: String,
    lock_change: Option<Change>,
    warnings: Vec<String>,
}

impl Generation {
    pub fn new(
        root: &Path,
        project: &Project,
        mut provider: Provider,
        used_by: &[PathBuf],
    ) -> anyhow::Result<Self> {
        let (lock, output) = if used_by.is_empty() {
            rayon::join(|| project.render_lock(&provider), || project.render(&provider))
        } else {
            // The lock also has the types that are left out.
            let lock = project.render_lock(&provider);
            used_by::retain(&mut provider, used_by)?;
            (lock, project.render(&provider))
        };
        let lock = lock?;
        let lock_change = match project.sources.get(lock::FILE) {
            None => Some(Change::Missing),
            Some(old) => (old != lock.as_bytes()).then_some(Change::Stale),
        };
        let output = output?;
        let (plan, warnings) = rayon::join(
            || Plan::new(root, output, project.config.docs, ""),
            || defects::warnings(project, &provider),
        );
        Ok(Self { provider, plan: plan?, lock, lock_change, warnings })
    }

    pub fn edits(&self) -> Edits<'_> {
        let mut edits = self.plan.edits();
        if self.lock_change.is_some() {
            edits.write(lock::FILE, self.lock.as_bytes());
        }
        edits
    }
}

impl Args {
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let progress = progress();
        let (project, provider) = infer(root, &progress)?;
        progress.set_message("Rendering");
        let generation = Generation::new(root, &project, provider, &self.used_by)?;

        let mut report = if self.verbose { details(&generation) } else { String::new() };
        let fresh = generation.plan.changes.is_empty() && generation.lock_change.is_none();
        if self.check {
            report += &check_report(&generation);
        } else {
            progress.set_message("Writing");
            generation.edits().apply(root)?;
            report += &summary(&generation);
        }
        progress.finish_and_clear();
        stdout::print(&report)?;
        // Freeing every type takes a while, and the process need not wait for it.
        rayon::spawn(move || drop((project, generation)));
        Ok(if self.check && !fresh { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

impl DocsArgs {
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let progress = progress();
        let (project, provider) = infer(root, &progress)?;
        progress.set_message("Rendering the docs");
        let plan = Plan::new(root, project.docs(&provider)?, project.config.docs, "docs/")?;
        plan.edits().apply(root)?;
        progress.finish_and_clear();
        let resources = count(provider.resources.len(), "resource");
        stdout::print(&format!("Documented {resources}: {}.\n", tally(&plan)))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A spinner that shows only on a terminal, and clears itself before any error is printed.
fn progress() -> ProgressBar {
    let progress = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    progress.with_message("Reading schemas/")
}

fn infer(root: &Path, progress: &ProgressBar) -> crate::Result<(Project, Provider)> {
    let project = Project::open(root)?;
    let schemas = count(project.sources.under(TYPES_DIR).count(), "schema");
    progress.set_message(format!("Inferring from {schemas}"));
    let provider = project.infer()?;
    // A slip yields a wrong provider, so it does not wait for `--verbose`.
    let slips = project.review(&provider)?;
    progress.suspend(|| slips.iter().for_each(|slip| eprintln!("warning: {slip}")));
    Ok((project, provider))
}

fn check_report(Generation { plan, lock_change, .. }: &Generation) -> String {
    let generated = plan.changes.iter().map(|(path, &change)| (path.as_str(), change));
    let changes = generated.chain(lock_change.map(|change| (lock::FILE, change)));
    let lines: Vec<_> = changes
        .map(|(path, change)| match change {
            Change::Stale => format!("stale     {path}\n"),
            Change::Missing => format!("missing   {path}\n"),
            Change::Orphaned => format!("orphaned  {path}\n"),
        })
        .collect();
    match lines.len() {
        0 => format!("generated/ is up to date: {}.\n", count(plan.unchanged, "file")),
        n => {
            format!("{}{} out of date. Run `ccforge generate`.\n", lines.concat(), count(n, "file"))
        }
    }
}

fn summary(Generation { provider, plan, warnings, .. }: &Generation) -> String {
    let resources = count(provider.resources.len(), "resource");
    let mut text = format!(
        "Generated terraform-provider-{} with {resources}: {}.\n",
        provider.name,
        tally(plan)
    );
    if !provider.skipped.is_empty() {
        let skipped = count(provider.skipped.len(), "schema");
        text +=
            &format!("Skipped {skipped} as excluded or lacking handlers; --verbose says which.\n");
    } else if provider.resources.is_empty() {
        text += "There are no schemas in schemas/types/; `ccforge sync` adds them.\n";
    }
    if !warnings.is_empty() {
        let warnings = count(warnings.len(), "warning");
        text += &format!(
            "{warnings}, such as a dangling pointer; --verbose or `ccforge lint` says more.\n"
        );
    }
    text
}

fn details(Generation { provider, warnings, .. }: &Generation) -> String {
    let skipped =
        provider.skipped.iter().map(|s| format!("skipped {}: {}\n", s.type_name, s.reason));
    skipped.chain(warnings.iter().map(|warning| format!("warning: {warning}\n"))).collect()
}

fn tally(plan: &Plan) -> String {
    let removed = plan.changes.values().filter(|&&change| change == Change::Orphaned).count();
    let written = count(plan.changes.len() - removed, "file");
    format!("{written} written, {} unchanged, {removed} removed", HumanCount(plan.unchanged as u64))
}

fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number as u64), if number == 1 { "" } else { "s" })
}
