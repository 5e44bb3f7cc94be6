//! Changes in markdown, with the places that they reach.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::difference::{joined, spans};
use crate::load::policy::Rule;
use crate::outputs::prose::{self, code};

/// More places of one resource than this are written as a tree, in which no parent is repeated.
const MAX_SPELT_OUT: usize = 8;

/// A line for each edit, with the places that it reaches. At most `most` places are named.
pub(super) fn edits(changes: &[&Change], most: usize) -> Vec<String> {
    if changes[0].rule == Rule::DocsChanged {
        let mut names: Vec<_> = changes.iter().map(|it| format!("`{}`", it.resource)).collect();
        names.dedup();
        return vec![names.join(", ")];
    }
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for change in changes.iter().take(most) {
        alike.entry(note(change)).or_default().push(*change);
    }
    let mut lines: Vec<_> = alike.iter().map(|(values, changes)| edit(values, changes)).collect();
    if changes.len() > most {
        lines.push(format!("and {} more", changes.len() - most));
    }
    lines
}

/// The changes that have the same values.
fn edit(values: &str, changes: &[&Change]) -> String {
    let definitions: BTreeSet<_> =
        changes.iter().filter_map(|it| it.definition.as_deref()).collect();
    let names = || spans(&definitions);
    let cause = match definitions.len() {
        0 => String::new(),
        1 => format!("in the definition {}", names()),
        2..=MAX_SPELT_OUT => format!("in the definitions {}", names()),
        count => format!("in {count} definitions"),
    };
    let notes: Vec<_> = [values, &cause].into_iter().filter(|note| !note.is_empty()).collect();
    let places: Vec<_> = changes.chunk_by(|a, b| a.resource == b.resource).map(places).collect();
    let (notes, places) = (notes.join(", "), places.join("; "));
    match changes.len() {
        _ if notes.is_empty() => places,
        count if count > MAX_SPELT_OUT => format!("{count} places ({notes}): {places}"),
        _ => format!("{places} ({notes})"),
    }
}

/// The places in one resource.
fn places(changes: &[&Change]) -> String {
    let resource = format!("`{}`", changes[0].resource);
    let named = changes.iter().filter(|change| change.attribute.is_some());
    let attributes = if changes.len() > MAX_SPELT_OUT {
        let paths = named.map(|change| {
            let names = change.attribute.iter().flat_map(|path| path.split('.'));
            names.chain(change.json_path.iter().map(String::as_str)).collect()
        });
        let mut paths: Vec<Vec<_>> = paths.collect();
        paths.sort();
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        tree(&paths).iter().map(|branch| code(branch)).collect()
    } else {
        named.filter_map(|change| attribute(change)).collect::<Vec<_>>()
    };
    if attributes.is_empty() { resource } else { format!("{resource}: {}", attributes.join(", ")) }
}

/// Sorted paths as a shell would take them: `{a, b}.{c, d.e}`.
fn tree(paths: &[&[&str]]) -> Vec<String> {
    let mut by_rest: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for alike in paths.chunk_by(|a, b| a[0] == b[0] && (a.len() == 1) == (b.len() == 1)) {
        let below: Vec<_> = alike.iter().map(|it| &it[1..]).filter(|it| !it.is_empty()).collect();
        let (name, rest) = (alike[0][0].to_owned(), tree(&below));
        match by_rest.iter_mut().find(|(_, other)| !rest.is_empty() && *other == rest) {
            Some((names, _)) => names.push(name),
            None => by_rest.push((vec![name], rest)),
        }
    }
    let any_of = |choices: &[String]| match choices {
        [only] => only.clone(),
        several => format!("{{{}}}", several.join(", ")),
    };
    let branch = |(names, rest): &(Vec<_>, Vec<_>)| match rest.len() {
        0 => any_of(names),
        _ => format!("{}.{}", any_of(names), any_of(rest)),
    };
    by_rest.iter().map(branch).collect()
}

pub(super) fn attribute(change: &Change) -> Option<String> {
    let name = format!("`{}`", change.attribute.as_ref()?);
    Some(match change.json_path.as_slice() {
        [] => name,
        keys => format!("{} in the JSON of {name}", code(&keys.join("."))),
    })
}

fn note(change: &Change) -> String {
    let accepted = change.accepted.iter().map(|why| format!("accepted: {}", prose::escape(why)));
    let notes = [change.summary.clone()].into_iter().chain(accepted);
    joined(notes.filter(|note| !note.is_empty())).unwrap_or_default()
}

/// What the breaks of one type's newest schema are, in sentences for the provider's users.
pub(super) fn why_held(breaks: &[&Change]) -> String {
    if let Some(removed) = breaks.iter().find(|change| change.rule == Rule::ResourceRemoved) {
        return format!("Its newest schema would remove the resource: {}.", removed.summary);
    }
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    breaks.iter().for_each(|change| by_rule.entry(change.cause).or_default().push(*change));
    let place = |change: &Change| match (attribute(change), change.is_of_listing()) {
        (Some(attribute), true) => format!("{attribute} of `{}`", change.resource),
        (Some(attribute), false) => attribute,
        (None, _) => format!("`{}`", change.resource),
    };
    let mut text = String::from("Its newest schema would break configurations.");
    for (rule, changes) in by_rule {
        let places: BTreeSet<_> = changes.iter().map(|change| place(change)).collect();
        let places = if places.len() > MAX_SPELT_OUT {
            let tops = changes.iter().filter_map(|it| it.attribute.as_ref()?.split('.').next());
            format!("{} places in {}", places.len(), spans(tops.collect::<BTreeSet<_>>()))
        } else {
            joined(places).unwrap_or_default()
        };
        text += &format!(" {}: {places}.", rule.title());
    }
    text
}
