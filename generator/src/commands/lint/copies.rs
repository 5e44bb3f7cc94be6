//! Whether a project's copies of ccforge's overrides can go, so that newer ones apply.

use std::collections::BTreeSet;

use super::{Finding, Rule};
use crate::commands::comparison::Inferred;
use crate::load::overrides::Entry;
use crate::load::policy::Class;
use crate::model::origin::Origin;
use crate::outputs::changes::Report;
use crate::{Project, Result};

/// More entries than this are counted and not named.
const MAX_NAMED: usize = 5;

pub(super) fn check(now: &Inferred) -> Result<Vec<Finding>> {
    let copies = Vec::from_iter(now.project.copies());
    if copies.is_empty() {
        return Ok(Vec::new());
    }
    let without = Inferred::new(now.project.without_copies(&copies)?)?;
    let report = without.changes_since(now);
    let safe =
        if is_harmless(&report) { copies.clone() } else { safe_ones(now, &copies, &report)? };

    let mut found = Vec::new();
    if !safe.is_empty() {
        let message = "these copies hide ccforge's own, and are safe to delete: no plan changes";
        let unique = unique_entries(now, &without.project, &safe);
        let named: Vec<_> = unique.iter().take(MAX_NAMED).map(Origin::to_string).collect();
        let remedy = match unique.len() {
            0 => "delete them".to_owned(),
            count => format!(
                "delete them, but first move any of your own out: ccforge lacks {count} of their \
                 entries for types that the project does not have, as at {}",
                named.join(", ")
            ),
        };
        found.push(Finding::new(Rule::CopiedOverrides, safe.join(", "), message, &remedy));
    }
    let others: Vec<_> = copies.into_iter().filter(|path| !safe.contains(path)).collect();
    if !others.is_empty() {
        let [breaking, behavioural] =
            [Class::Breaking, Class::Behavioural].map(|it| report.count(it));
        let message = format!(
            "these copies hide ccforge's own, and deleting them makes {breaking} breaking and \
             {behavioural} behavioural changes"
        );
        let remedy =
            "delete them, read `ccforge diff`, and state what should stay in a file of your own";
        found.push(Finding::new(Rule::CopiedOverrides, others.join(", "), message, remedy));
    }
    Ok(found)
}

fn is_harmless(report: &Report) -> bool {
    !report.reaches(Class::Behavioural)
}

/// The copies that can go while the others stay, judged on the types that deleting all would change.
fn safe_ones<'a>(now: &Inferred, copies: &[&'a str], report: &Report) -> Result<Vec<&'a str>> {
    let narrowed = Inferred::new(Project::from_sources(now.sources_of(&report.type_names()))?)?;
    let can_go = |paths: &[&str]| {
        let without = narrowed.project.without_copies(paths).and_then(Inferred::new);
        without.is_ok_and(|without| is_harmless(&without.changes_since(&narrowed)))
    };
    let mut safe = Vec::new();
    for path in copies {
        safe.push(*path);
        if !can_go(&safe) {
            safe.pop();
        }
    }
    Ok(safe)
}

/// The entries of some copies that ccforge does not have, and that no type of the project tests.
fn unique_entries(now: &Inferred, without: &Project, copies: &[&str]) -> Vec<Origin> {
    fn claims<T: serde::Serialize>(
        entries: &[Entry<T>],
    ) -> impl Iterator<Item = (String, &Origin)> {
        entries.iter().map(|entry| {
            let mut claim = serde_json::json!(entry.value);
            claim["reason"].take();
            (claim.to_string(), &entry.origin)
        })
    }
    let [ours, theirs] = [without, &now.project].map(|project| {
        let absent =
            project.overrides.0.iter().filter(|(it, _)| now.provider.resource(it).is_none());
        absent
            .flat_map(|(_, it)| claims(&it.resources).chain(claims(&it.properties)))
            .collect::<Vec<_>>()
    });
    let ours: BTreeSet<_> = ours.into_iter().map(|(claim, _)| claim).collect();
    let unique = theirs.into_iter().filter(|(claim, _)| !ours.contains(claim));
    unique.map(|(_, origin)| origin.clone()).filter(|it| copies.contains(&&*it.file)).collect()
}
