//! The guide from the names of terraform-provider-aws to ours.

use std::collections::BTreeMap;

use askama::Template;

use crate::load::classic::{Other, classic};
use crate::model::{Provider, Resource};

/// Sentences on what to use, by the classic name.
type Rows<'a> = BTreeMap<&'a str, Vec<String>>;

#[derive(Template)]
#[template(path = "docs/guides/classic.md")]
struct View<'a> {
    tables: [(&'a str, Rows<'a>); 3],
}

/// The resources that can take over each classic type.
pub type Twins<'a> = BTreeMap<&'a str, Vec<&'a Resource>>;

pub fn twins(provider: &Provider) -> Twins<'_> {
    let mut twins = Twins::new();
    for resource in &provider.resources {
        for same in resource.moves.chunk_by(|a, b| a.from == b.from) {
            twins.entry(&same[0].from).or_default().push(resource);
        }
    }
    twins
}

pub fn page(provider: &Provider, twins: &Twins) -> String {
    let mut tables = [
        ("Resources", resources(twins)),
        ("Data Sources", data_sources(twins)),
        ("Ephemeral Resources", Rows::new()),
    ];
    for other in &classic().others {
        let Other { resources, data_sources, ephemerals, .. } = other;
        for ((_, rows), names) in tables.iter_mut().zip([resources, data_sources, ephemerals]) {
            rows.extend(names.iter().map(|it| (it.as_str(), vec![other.instead(&provider.name)])));
        }
    }
    View { tables }.to_string()
}

fn link(name: &str, folder: &str, page: &str) -> String {
    format!("[`{name}`](../{folder}/{page}.md)")
}

fn resources<'a>(twins: &Twins<'a>) -> Rows<'a> {
    let page = |it: &&Resource| link(&it.name, "resources", &it.stem);
    let mut rows: Rows = (twins.iter())
        .map(|(from, all)| (*from, vec![all.iter().map(page).collect::<Vec<_>>().join(" or ")]))
        .collect();
    let holder = |parent: &str, property: &str| {
        let resource = twins.get(parent)?.first()?;
        let attribute = resource.root_shape().property(property)?;
        Some(format!("`{}` of {}", attribute.name, page(resource)))
    };
    for part in &classic().parts {
        rows.extend(holder(&part.of, &part.property).map(|it| (part.from.as_str(), vec![it])));
    }
    for shared in &classic().shared {
        let Some(holder) = holder(&shared.of[0], &shared.property) else { continue };
        for from in shared.from.iter().filter(|it| !twins.contains_key(it.as_str())) {
            rows.entry(from).or_default().push(format!("Keep it, or write it into {holder}."));
        }
    }
    rows
}

fn data_sources<'a>(twins: &Twins) -> Rows<'a> {
    let twin = |name: &str| twins.get(name).map(|all| all[0]);
    let mut rows = Rows::new();
    for name in &classic().lookups {
        let Some(resource) = twin(name) else { continue };
        rows.insert(name, vec![link(&resource.name, "data-sources", &resource.stem)]);
    }
    for (plural, singular) in &classic().plurals {
        let Some(resource) = twin(singular) else { continue };
        let Some(name) = resource.listing.as_ref().map(|it| &it.plural_name) else { continue };
        let page = &name[resource.name.len() - resource.stem.len()..];
        rows.insert(plural, vec![link(name, "data-sources", page)]);
    }
    rows
}
