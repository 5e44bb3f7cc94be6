//! The pages of no one type: the index, the guides, the functions and the built-in data sources.

use askama::Template;

use super::classic::{self, Twins};
use super::examples::{self, fenced};
use super::{Manual, Page};
use crate::model::{Provider, Resource, Skipped};
use crate::outputs::example::references::vocabulary::vocabulary;
use crate::outputs::example::written::{self, Stack};

/// Renders the template at a path to the page at that path. It sees these fields.
macro_rules! page {
    ($path:literal, $($field:ident: $ty:ty = $value:expr),+) => {{
        #[derive(Template)]
        #[template(path = $path)]
        struct View<'a> {
            $($field: $ty,)+
        }
        (String::from($path), View { $($field: $value,)+ }.to_string())
    }};
    ($path:literal, $manual:expr) => {
        page!($path, provider: &'a Provider = $manual.provider)
    };
}

pub fn all(manual: &Manual) -> Vec<Page> {
    let stacks = written::stacks(manual.provider, &manual.inspector);
    let twins = classic::twins(manual.provider);
    let missing = manual.without_handlers().collect();
    let mut pages = vec![
        page!("docs/index.md", provider: &'a Provider = manual.provider, stacks: &'a [Stack] = &stacks),
        page!("docs/data-sources/caller_identity.md", manual),
        page!("docs/data-sources/partition.md", manual),
        page!("docs/data-sources/region.md", manual),
        page!("docs/functions/arn_build.md", manual),
        page!("docs/functions/arn_parse.md", manual),
        page!("docs/functions/tags.md", manual),
        page!("docs/functions/tags_map.md", manual),
        page!("docs/guides/lookups.md", example: &'a Option<String> = &lookup_example(manual)),
        page!("docs/guides/missing-types.md", types: Vec<&'a Skipped> = missing),
        page!("docs/guides/moving-in.md", twins: &'a Twins<'a> = &twins),
        page!("docs/guides/regions.md", example: &'a Option<String> = &region_example(manual)),
        page!("docs/guides/secrets.md", example: &'a Option<String> = &secret_example(manual)),
        page!("docs/guides/unknown-members.md", manual),
        ("docs/guides/classic.md".into(), classic::page(manual.provider, &twins)),
    ];
    for stack in &stacks {
        let page = StackPage { provider: manual.provider, stack };
        pages.push((format!("docs/guides/{}.md", stack.name), page.to_string()));
    }
    pages
}

#[derive(Template)]
#[template(path = "docs/guides/stack.md")]
struct StackPage<'a> {
    provider: &'a Provider,
    stack: &'a Stack,
}

/// The resources that a guide could show, the best first.
fn candidates<'a>(manual: &Manual<'a>) -> impl Iterator<Item = &'a Resource> {
    let showcase = vocabulary().showcase.iter();
    showcase
        .filter_map(|it| manual.examples.references.resource(it))
        .chain(&manual.provider.resources)
}

fn lookup_example(manual: &Manual) -> Option<String> {
    candidates(manual).find_map(examples::lookup).map(|it| fenced(&it))
}

/// A resource that needs no other, since that would have to move with it.
fn region_example(manual: &Manual) -> Option<String> {
    candidates(manual).find_map(|resource| {
        let name = resource.own.region.as_ref()?;
        let text = manual.examples.wired(resource).text;
        let (opening, body) = text.split_once('{').filter(|_| !text.contains("}\n\n"))?;
        Some(fenced(&format!("{opening}{{\n  {name} = \"eu-west-1\"\n{body}")))
    })
}

fn secret_example(manual: &Manual) -> Option<String> {
    candidates(manual).find_map(|resource| {
        let secret = resource.secrets.iter().find(|it| it.path.len() == 1)?;
        let text = manual.examples.wired_with(resource, &secret.path[0]).text;
        text.contains(&secret.value_name).then(|| fenced(&text))
    })
}
