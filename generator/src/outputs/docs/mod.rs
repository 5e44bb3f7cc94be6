//! The provider's documentation, in the Terraform Registry's format.
//!
//! `outline` finds the sections of a page, `reference` words their attributes, and `pages` hands
//! the result to the templates, as `guides` does for the pages of no one type.
//!
//! # The provider's pages
//!
//! Pages go to `docs/` in the project's root with `docs = "root"`, and otherwise to
//! `generated/docs/`. There is an index, guides, and a page for each resource, data source, list
//! resource and function. The Registry refuses a page of 500,000 bytes. A page that would reach that
//! size drops later paragraphs, then descriptions, then limits and behaviours, then nested
//! attributes until it fits, and says what it left out.
//!
//! Descriptions lose AWS's markup. A property's name becomes its Terraform name only where it cannot
//! be an ordinary word. Advice that holds only in CloudFormation gives way to Terraform's, as
//! `DependsOn` does to `depends_on`, or goes.
//!
//! A page shows your own examples, or else those that are built into ccforge if the project has
//! their types, or else a generated one. That holds what the schema requires, and declares the
//! resources that it refers to, so the service may ask for more.
//!
//! To give a resource your own example, put a `.tf` file that is named after it anywhere under
//! `schemas/overrides/`, such as `s3_bucket.tf`. The provider's prefix is optional. For more, add a
//! title to the name: `s3_bucket.access-logs.tf`. Each must parse and declare that resource, and
//! `generate` fails, with the file and line, if it names a type or an attribute that is missing.
//!
//! A `note` override may hold `code`, *emphasis* and web links. The advice to pass another
//! resource's attribute comes from a `reference` override, or else from the noun in the attribute's
//! name or description together with a sign of its service, and from the schema's `relationshipRef`.

mod behaviour;
mod classic;
mod constraints;
mod descriptions;
mod examples;
mod guides;
mod identifier;
mod outline;
mod own;
mod pages;
mod reference;
#[cfg(test)]
mod tests;
mod view;
mod writes;

use std::collections::HashSet;

use rayon::prelude::*;

pub use self::behaviour::fact_in_words;
use crate::load::Inputs;
use crate::model::{Provider, Resource, Skipped};
use crate::outputs::example::Examples;
use crate::outputs::example::inspect::Inspector;
use crate::outputs::prose::code;
use crate::{Output, Result};

/// The Registry refuses a page of this many bytes.
const PAGE_LIMIT: usize = 500_000;

/// The place in the index that says how facts about services are known.
const BASES: &str = "../index.md#how-facts-are-known";

/// Markdown in which the word for a model's facts links to its meaning.
fn with_linked_basis(markdown: String) -> String {
    let link = |text: String, word| text.replace(word, &format!("[{word}]({BASES})"));
    ["Model-labelled", "model-labelled"].into_iter().fold(markdown, link)
}

/// A path under `generated/`, and the page's text.
type Page = (String, String);

/// Renders the index, the guides, and a page for each resource, data source, list resource and
/// function, under `docs/`.
pub(crate) fn render(provider: &Provider, inputs: Inputs) -> Result<Output> {
    let manual = Manual {
        provider,
        examples: Examples::new(provider),
        inspector: Inspector::new(provider),
        services: provider.resources.iter().map(Resource::service).collect(),
    };
    let own = own::read(&manual, inputs)?;
    let of_type = |it: &Resource| pages::of(&manual, it, own.get(it.name.as_str()));
    let (pages, guides): (Vec<_>, _) = rayon::join(
        || provider.resources.par_iter().flat_map_iter(of_type).collect(),
        || guides::all(&manual),
    );
    // A type's data source wins over a built-in one of the same name, so it comes later.
    Ok(guides.into_iter().chain(pages).collect())
}

/// What one page needs to know of the others.
struct Manual<'a> {
    provider: &'a Provider,
    examples: Examples<'a>,
    inspector: Inspector<'a>,
    services: HashSet<&'a str>,
}

impl Manual<'_> {
    /// The types that have a schema, and that Cloud Control cannot manage.
    fn without_handlers(&self) -> impl Iterator<Item = &Skipped> {
        self.provider.skipped.iter().filter(|skipped| skipped.lacks_handlers)
    }

    fn lacks_handlers(&self, type_name: &str) -> bool {
        self.without_handlers().any(|skipped| skipped.type_name == type_name)
    }
}

/// How much a page says. Each level leaves out more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Full,
    FirstParagraphs,
    NoDescriptions,
    NoConstraints,
    TopLevelOnly,
}

impl Detail {
    /// Renders a page with the most detail that the Registry's limit allows.
    fn fit<T: ToString>(page: impl Fn(Self) -> T) -> String {
        [Self::Full, Self::FirstParagraphs, Self::NoDescriptions, Self::NoConstraints]
            .into_iter()
            .map(|detail| page(detail).to_string())
            .find(|text| text.len() < PAGE_LIMIT)
            .unwrap_or_else(|| page(Self::TopLevelOnly).to_string())
    }

    /// What a page at this level lacks.
    fn omission(self) -> Option<&'static str> {
        match self {
            Self::Full => None,
            Self::FirstParagraphs => Some("all but the first paragraph of each description"),
            Self::NoDescriptions => Some("descriptions"),
            Self::NoConstraints => Some("descriptions and limits"),
            Self::TopLevelOnly => Some("descriptions, limits and nested attributes"),
        }
    }
}

/// Joins words as a sentence does: `a, b and c`.
fn series(words: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut words: Vec<_> = words.into_iter().collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}

fn code_series(names: impl IntoIterator<Item: AsRef<str>>, conjunction: &str) -> String {
    series(names.into_iter().map(|name| code(name.as_ref())), conjunction)
}
