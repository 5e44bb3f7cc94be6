//! What becomes of one type's newest schema. Each type is inferred alone, so the cost of an update
//! follows the number of schemas that changed.

use std::collections::BTreeSet;

use super::kept;
use crate::commands::comparison::{Inferred, without_schemas};
use crate::load::policy::Rule;
use crate::outputs::changes::Kept;
use crate::outputs::prose;
use crate::{Errors, Project, Result, Sources};

pub(super) enum Verdict {
    /// It breaks nothing, given these entries.
    Take(BTreeSet<Kept>),
    /// The reason is markdown. There is no rule if the schema cannot be used at all.
    Hold { reason: String, rules: BTreeSet<Rule> },
}

pub(super) struct Judge {
    /// The project without its schemas.
    with_kept: Project,
    /// The same without the entries that `update` wrote.
    without_kept: Project,
}

impl Judge {
    pub fn new(sources: &Sources) -> Result<Self> {
        let mut bare = without_schemas(sources);
        // What is wrong with the project itself must not be blamed on each type.
        let with_kept = reviewed(Inferred::new(Project::from_sources(bare.clone())?)?)?.project;
        let without_kept = match bare.0.remove(kept::FILE) {
            Some(_) => Project::from_sources(bare)?,
            None => with_kept.clone(),
        };
        Ok(Self { with_kept, without_kept })
    }

    /// `earlier` are the type's entries so far.
    pub fn verdict(&self, path: &str, [old, new]: [&[u8]; 2], earlier: &[Kept]) -> Result<Verdict> {
        let unaided = Inferred::alone(&self.without_kept, [(path, new)]);
        // A schema that gave nothing has no users to break.
        let Ok(old) = Inferred::alone(&self.with_kept, [(path, old)]) else {
            return Ok(Verdict::Take(BTreeSet::new()));
        };
        let report = unaided.as_ref().map(|new| new.changes_since(&old));
        let needed = report.map(|it| it.kept(old.side(), earlier)).unwrap_or_default();
        let mut tried = unaided;
        if !needed.is_empty() {
            let mut sources = self.without_kept.sources.clone().with(path, new);
            kept::write(&mut sources, needed.clone())?;
            tried = Project::from_sources(sources).and_then(Inferred::new).or(tried);
        }
        let outcome = tried.and_then(reviewed).map(|new| new.changes_since(&old));
        Ok(match outcome {
            Ok(report) if report.broken_rules().is_empty() => Verdict::Take(needed),
            Ok(report) => Verdict::Hold { reason: report.why_held(), rules: report.broken_rules() },
            Err(errors) => {
                let reason = format!("Its newest schema cannot be used: {}.", explain(&errors));
                Verdict::Hold { reason, rules: BTreeSet::new() }
            }
        })
    }

    /// Which of these schemas of new types cannot be used, each with why in markdown.
    pub fn unusable<'a>(&self, schemas: &[(&'a str, &[u8])]) -> Vec<(&'a str, String)> {
        let inferred = Inferred::alone(&self.with_kept, schemas.iter().copied());
        let Err(errors) = inferred.and_then(reviewed) else { return Vec::new() };
        if let [(path, _)] = schemas {
            return vec![(path, explain(&errors))];
        }
        let (first, second) = schemas.split_at(schemas.len() / 2);
        let halves = [first, second].into_iter().filter(|half| !half.is_empty());
        halves.flat_map(|half| self.unusable(half)).collect()
    }
}

/// Refuses what `generate` would.
fn reviewed(inferred: Inferred) -> Result<Inferred> {
    inferred.project.review(&inferred.provider)?;
    Ok(inferred)
}

fn explain(errors: &Errors) -> String {
    let clauses = errors.0.iter().map(|error| {
        let at = error.place.as_ref().map(|place| format!(", at {}", prose::code(place)));
        let (message, file) = (prose::escape(&error.message), prose::code(&error.file));
        format!("{message} ({file}{})", at.unwrap_or_default())
    });
    clauses.collect::<Vec<_>>().join("; ")
}
