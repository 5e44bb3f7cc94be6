//! `ccforge hold`: keeps types at their schemas through later syncs, or lets them go again.

use std::path::Path;
use std::process::ExitCode;

use crate::commands::holds::{self, Hold, Shelf};
use crate::commands::{git, stored};
use crate::outputs::write::{self, Edits};
use crate::support::stdout;
use crate::{Error, Errors, Project, Result, Sources, TYPES_DIR};

/// Keep types at their present schemas through later syncs, or list those that are held
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge hold AWS::QuickSight::Template --reason \"waits for 2.0\"
  ccforge hold AWS::QuickSight::Template --at HEAD --reason \"waits for 2.0\"
  ccforge hold --undo AWS::QuickSight::Template
  ccforge hold")]
#[command(group = clap::ArgGroup::new("intent").args(["reason", "undo"]).requires("types"))]
pub struct Args {
    /// Types, by their names in CloudFormation or in Terraform
    #[arg(value_name = "TYPE", requires = "intent")]
    types: Vec<String>,
    /// Why they are held, which the changelog tells users
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: Option<String>,
    /// Go back to their schemas in a git revision, such as the one before a sync
    #[arg(long, value_name = "REV", requires = "reason")]
    at: Option<String>,
    /// Let them go, and take the newest schemas that `sync` has seen
    #[arg(long)]
    undo: bool,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let sources = Sources::read(root)?;
        if self.types.is_empty() {
            let report = holds::report(&sources)?;
            stdout::print(if report.is_empty() { "No type is held.\n" } else { &report })?;
            return Ok(ExitCode::SUCCESS);
        }
        let earlier = self.at.as_ref().map(|revision| git::read(root, revision)).transpose()?;
        let earlier = earlier.as_ref().map(|(_, sources)| sources);
        let mut shelf = Shelf::open(sources.clone())?;
        let (mut errors, mut report) = (Errors::default(), String::new());
        for name in type_names(&self.types, earlier.unwrap_or(&sources))? {
            errors.keep(match &self.reason {
                Some(reason) => hold(&mut shelf, &name, reason, earlier),
                None => undo(&mut shelf, &name).map(|line| report += &line),
            });
        }
        let after = errors.or(shelf)?.close()?;
        let mut edits = Edits::default();
        stored::add_edits(&mut edits, &sources, &after);
        edits.apply(root)?;

        report += &holds::report(&after)?;
        if sources.under(TYPES_DIR).ne(after.under(TYPES_DIR)) {
            report += &format!("{TYPES_DIR} has changed. Run `ccforge generate`.\n");
        }
        stdout::print(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Takes inference, which is slow, only for a name in Terraform.
fn type_names(names: &[String], sources: &Sources) -> Result<Vec<String>> {
    if names.iter().all(|name| name.contains("::")) {
        return Ok(names.into());
    }
    let provider = Project::from_sources(sources.clone())?.infer()?;
    let type_name =
        |name: &String| provider.resource(name).map_or(name, |it| &it.type_name).clone();
    Ok(names.iter().map(type_name).collect())
}

fn hold(shelf: &mut Shelf, name: &str, reason: &str, earlier: Option<&Sources>) -> Result<()> {
    let hold = Hold { reason: reason.into(), by_update: false };
    let absent = |owner| Error::new(name, format!("{owner} has no such type"), "check the name");
    if let Some(earlier) = earlier {
        let (path, name) = stored::locate(earlier, name).ok_or_else(|| absent("that revision"))?;
        shelf.hold_at(&name, earlier.get(&path).unwrap_or_default(), hold)?;
    } else {
        let (_, name) =
            stored::locate(&shelf.sources, name).ok_or_else(|| absent("the project"))?;
        shelf.hold(&name, hold);
    }
    Ok(())
}

fn undo(shelf: &mut Shelf, name: &str) -> Result<String> {
    let not_held = || Error::new(name, "it is not held", "`ccforge hold` lists those that are");
    let name = shelf.holds.find(name).ok_or_else(not_held)?.to_owned();
    shelf.let_go(&name)?;
    Ok(format!("{name} is no longer held.\n"))
}
