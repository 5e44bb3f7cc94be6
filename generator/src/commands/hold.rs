//! `ccforge hold`: keeps types at their schemas through later syncs, or lets them go again.

use std::path::Path;
use std::process::ExitCode;

use crate::commands::holds::{self, Hold, Holds};
use crate::commands::{git, stdout, stored};
use crate::outputs::write::{self, Edits};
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
    /// Why they are held, which `sync` and `lint` repeat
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
        let mut change = Change {
            sources: &sources,
            types: stored::types(&sources),
            holds: Holds::of(&sources)?,
            edits: Edits::default(),
            replaced: false,
        };
        let earlier_types = earlier.map(stored::types).unwrap_or_default();
        let (mut errors, mut report) = (Errors::default(), String::new());
        for name in type_names(&self.types, earlier.unwrap_or(&sources))? {
            errors.keep(match (&self.reason, earlier) {
                (None, _) => change.undo(&name).map(|line| report += &line),
                (Some(reason), None) => change.hold(&name, reason),
                (Some(reason), Some(earlier)) => {
                    let found = stored::find(&earlier_types, &name);
                    let found = found.and_then(|(path, name)| Some((name, earlier.get(path)?)));
                    let absent = || Error::new(&name, "that revision has no such type", CHECK_NAME);
                    found.ok_or_else(absent).and_then(|(name, it)| change.go_back(name, it, reason))
                }
            });
        }
        let Change { holds, mut edits, replaced, .. } = errors.or(change)?;
        let text = holds.to_toml()?;
        match holds.types.len() {
            0 => edits.remove(holds::FILE),
            _ => edits.write(holds::FILE, text.as_bytes()),
        }
        edits.apply(root)?;

        report += &holds::report(&Sources::read(root)?)?;
        if replaced {
            report += &format!("{TYPES_DIR} has changed. Run `ccforge generate`.\n");
        }
        stdout::print(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

const CHECK_NAME: &str = "check the name";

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

struct Change<'a> {
    sources: &'a Sources,
    types: Vec<(&'a str, String)>,
    holds: Holds,
    edits: Edits<'a>,
    /// A schema in use has changed.
    replaced: bool,
}

impl<'a> Change<'a> {
    fn hold(&mut self, name: &str, reason: &str) -> std::result::Result<(), Error> {
        let absent = || Error::new(name, "the project has no such type", CHECK_NAME);
        let name = stored::find(&self.types, name).ok_or_else(absent)?.1.to_owned();
        self.record(name, reason);
        Ok(())
    }

    fn record(&mut self, name: String, reason: &str) {
        self.holds.types.retain(|held, _| !held.eq_ignore_ascii_case(&name));
        self.holds.types.insert(name, Hold { reason: reason.into() });
    }

    fn go_back(
        &mut self,
        name: &str,
        schema: &'a [u8],
        reason: &str,
    ) -> std::result::Result<(), Error> {
        let (path, waiting) = (self.path_for(name)?, holds::waiting_path(name));
        let present = self.sources.get(&path);
        match self.sources.get(&waiting).or(present) {
            Some(newest) if newest != schema => self.edits.write(&waiting, newest),
            _ => self.edits.remove(&waiting),
        }
        self.replaced |= present != Some(schema);
        self.edits.write(&path, schema);
        self.record(name.into(), reason);
        Ok(())
    }

    fn undo(&mut self, name: &str) -> std::result::Result<String, Error> {
        let not_held = || Error::new(name, "it is not held", "`ccforge hold` lists those that are");
        let name = self.holds.find(name).ok_or_else(not_held)?.to_owned();
        self.holds.types.remove(&name);
        let waiting = holds::waiting_path(&name);
        if let Some(newest) = self.sources.get(&waiting) {
            let path = self.path_for(&name)?;
            self.edits.write(&path, newest);
            self.edits.remove(&waiting);
            self.replaced = true;
        }
        Ok(format!("{name} is no longer held.\n"))
    }

    /// Where the type's schema is, or would be.
    fn path_for(&self, name: &str) -> std::result::Result<String, Error> {
        if let Some((path, _)) = stored::find(&self.types, name) {
            return Ok(path.into());
        }
        let path = format!("{TYPES_DIR}/{}", stored::file_name(name));
        match self.sources.get(&path) {
            Some(_) => Err(Error::new(path, format!("{name} needs its name"), "rename it")),
            None => Ok(path),
        }
    }
}
