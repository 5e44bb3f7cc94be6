//! Names shapes after their definitions, so that one change to a schema renames nothing else.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use heck::ToUpperCamelCase;

use super::shapes::{Draft, rename_shapes};
use crate::model::Shape;
use crate::support::names;

/// Names made of nested property names are cut short here.
const MAX_WORD_BYTES: usize = 80;

/// How many of the properties that lead to a shape may go into its name.
const MAX_QUALIFIERS: usize = 4;

/// A shape and the shortest way to it.
struct Visit<'a> {
    key: &'a str,
    base: String,
    /// The last few properties on the way.
    trail: Vec<&'a str>,
}

/// Gives the shapes by name. `tops` holds keys and the names that they want, and is updated.
pub fn assign(
    drafts: BTreeMap<String, Draft>,
    tops: &mut [(&mut String, String)],
) -> BTreeMap<String, Shape> {
    let roots = tops.iter().map(|(key, name)| Visit { key, base: word(name), trail: Vec::new() });
    let mut visits = breadth_first(&drafts, roots.collect());
    // A definition has first call on its name, and of its variants, one that Terraform sees.
    let variants: HashSet<_> = drafts.values().filter(|d| !d.plain).map(|d| d.body).collect();
    let rank = |visit: &Visit| match &drafts[visit.key] {
        _ if visit.trail.is_empty() => 1,
        draft if draft.shape.definition.is_none() => 3,
        draft if draft.plain && variants.contains(&draft.body) => 2,
        _ => 0,
    };
    visits.sort_by_key(rank);

    // Generated code calls the resource itself `RESOURCE`.
    let mut taken = names::Taken::of(["resource", "facts"]);
    let mut chosen = HashMap::new();
    for Visit { key, base, trail } in &visits {
        let suffix = match drafts[*key].plain {
            _ if trail.is_empty() => Some("Properties"),
            true => Some("Document"),
            false => None,
        };
        let qualified = (1..=trail.len()).map(|count| {
            let words: String = trail[trail.len() - count..].iter().map(|p| word(p)).collect();
            format!("{base}At{words}")
        });
        let mut candidates = std::iter::once(base.clone())
            .chain(suffix.map(|suffix| format!("{base}{suffix}")))
            .chain(qualified);
        let name = candidates
            .find(|name| !is_numbered(name) && taken.claim(&name.to_lowercase()))
            .unwrap_or_else(|| {
                // Only shapes that are alike in name and in trail come to this.
                let numbered = taken.claim_or_number(&format!("{}variant", base.to_lowercase()));
                format!("{base}Variant{}", numbered.split_once('_').unwrap_or_default().1)
            });
        chosen.insert((*key).to_owned(), name);
    }
    for (key, _) in tops {
        **key = chosen[&**key].clone();
    }
    let named = drafts.into_iter().filter_map(|(key, Draft { mut shape, .. })| {
        shape.name = chosen.get(&key)?.clone();
        rename_shapes(&mut shape, &chosen);
        Some((shape.name.clone(), shape))
    });
    named.collect()
}

fn breadth_first<'a>(drafts: &'a BTreeMap<String, Draft>, roots: Vec<Visit<'a>>) -> Vec<Visit<'a>> {
    let mut seen: HashSet<_> = roots.iter().map(|visit| visit.key).collect();
    let mut queue = VecDeque::from(roots);
    let mut visits = Vec::new();
    while let Some(visit) = queue.pop_front() {
        for attribute in &drafts[visit.key].shape.attributes {
            for key in attribute.ty.shapes().into_iter().filter(|&key| seen.insert(key)) {
                let base = match &drafts[key].shape.definition {
                    Some(definition) => word(definition),
                    None if visit.trail.is_empty() => word(&attribute.property),
                    None => word(&format!("{}_{}", visit.base, attribute.property)),
                };
                let kept = &visit.trail[visit.trail.len().saturating_sub(MAX_QUALIFIERS - 1)..];
                let trail = [kept, &[&attribute.property]].concat();
                queue.push_back(Visit { key, base, trail });
            }
        }
        visits.push(visit);
    }
    visits
}

/// Whether a name has the form that is kept for the last resort.
fn is_numbered(name: &str) -> bool {
    let start = name.trim_end_matches(|c: char| c.is_ascii_digit());
    start.len() < name.len() && start.to_lowercase().ends_with("variant")
}

/// Any text as ASCII PascalCase that starts with a letter.
fn word(text: &str) -> String {
    let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut word = ascii.to_upper_camel_case();
    word.truncate(MAX_WORD_BYTES);
    if word.starts_with(|c: char| c.is_ascii_alphabetic()) { word } else { format!("Shape{word}") }
}
