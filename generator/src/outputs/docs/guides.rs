//! The pages of no one type: the index, the guides, the functions and the built-in data sources.

use askama::Template;

use super::{Page, Site, examples};
use crate::model::{Provider, Resource, Skipped};
use crate::outputs::example::references::vocabulary::vocabulary;
use crate::outputs::example::written::{self, Written};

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
    ($path:literal, $site:expr) => {
        page!($path, provider: &'a Provider = $site.provider)
    };
}

pub fn all(site: &Site) -> Vec<Page> {
    let stacks = written::stacks(site.provider, &site.inspector);
    let stacks: Vec<_> =
        stacks.iter().filter_map(|(name, it)| Stack::new(site, name, it)).collect();
    let missing = site.without_handlers().collect();
    let mut pages = vec![
        page!("docs/index.md", provider: &'a Provider = site.provider, stacks: &'a [Stack<'a>] = &stacks),
        page!("docs/data-sources/caller_identity.md", site),
        page!("docs/data-sources/partition.md", site),
        page!("docs/data-sources/region.md", site),
        page!("docs/functions/arn_build.md", site),
        page!("docs/functions/arn_parse.md", site),
        page!("docs/functions/tags.md", site),
        page!("docs/functions/tags_map.md", site),
        page!("docs/guides/lookups.md", example: &'a Option<String> = &lookup_example(site)),
        page!("docs/guides/missing-types.md", types: Vec<&'a Skipped> = missing),
        page!("docs/guides/moving-in.md", moves: Vec<(&'a str, &'a Resource)> = moves(site)),
        page!("docs/guides/regions.md", example: &'a Option<String> = &region_example(site)),
        page!("docs/guides/secrets.md", example: &'a Option<String> = &secret_example(site)),
        page!("docs/guides/unknown-members.md", site),
        ("docs/guides/classic.md".into(), super::classic::page(site.provider)),
    ];
    pages.extend(stacks.iter().map(|it| (format!("docs/guides/{}.md", it.name), it.to_string())));
    pages
}

#[derive(Template)]
#[template(path = "docs/guides/stack.md")]
struct Stack<'a> {
    provider: &'a Provider,
    name: &'a str,
    title: &'a str,
    paragraphs: &'a [String],
    text: &'a str,
}

impl<'a> Stack<'a> {
    fn new(site: &Site<'a>, name: &'a str, written: &'a Written) -> Option<Self> {
        let (title, paragraphs) = written.introduction.split_first()?;
        Some(Self { provider: site.provider, name, title, paragraphs, text: &written.text })
    }
}

/// The resources that a guide could show, the best first.
fn candidates<'a>(site: &Site<'a>) -> impl Iterator<Item = &'a Resource> {
    let showcase = vocabulary().showcase.iter();
    showcase.filter_map(|it| site.examples.references.resource(it)).chain(&site.provider.resources)
}

fn fenced(example: &str) -> String {
    let fence = examples::fence(example);
    format!("{fence}terraform\n{}\n{fence}", example.trim_end())
}

fn lookup_example(site: &Site) -> Option<String> {
    candidates(site).find_map(|it| examples::lookup(it)).map(|it| fenced(&it))
}

/// A resource that needs no other, since that would have to move with it.
fn region_example(site: &Site) -> Option<String> {
    candidates(site).find_map(|resource| {
        let name = resource.own.region.as_ref()?;
        let text = site.examples.wired(resource).text;
        let (opening, body) = text.split_once('{').filter(|_| !text.contains("}\n\n"))?;
        Some(fenced(&format!("{opening}{{\n  {name} = \"eu-west-1\"\n{body}")))
    })
}

fn secret_example(site: &Site) -> Option<String> {
    candidates(site).find_map(|resource| {
        let secret = resource.secrets.iter().find(|it| it.path.len() == 1)?;
        let text = site.examples.wired_with(resource, &secret.path[0]).text;
        text.contains(&secret.value_name).then(|| fenced(&text))
    })
}

/// Each type of terraform-provider-aws that can be moved, in order, and where to.
fn moves<'a>(site: &Site<'a>) -> Vec<(&'a str, &'a Resource)> {
    let of =
        |resource: &'a Resource| resource.moves.iter().map(move |it| (it.from.as_str(), resource));
    let mut moves: Vec<_> = site.provider.resources.iter().flat_map(of).collect();
    moves.sort_by_key(|(from, _)| *from);
    moves.dedup_by_key(|(from, to)| (*from, &to.name));
    moves
}
