//! The provider's documentation, in the Terraform Registry's format.
//!
//! `outline` finds the sections of a page, `reference` words their attributes, and `pages` hands
//! the result to the templates. Every string in a view is finished markdown.

mod arns;
mod constraints;
mod examples;
mod identifier;
mod outline;
mod pages;
mod reference;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use rayon::prelude::*;

use crate::load::Inputs;
use crate::model::supplement::Supplements;
use crate::model::{Provider, Resource};
use crate::{Output, Result};

/// The Registry refuses a page of this many bytes.
const PAGE_LIMIT: usize = 500_000;

/// Renders the index, and a page for each resource, data source and list resource, under `docs/`.
pub(crate) fn render(
    provider: &Provider,
    _supplements: &Supplements,
    inputs: Inputs,
) -> Result<Output> {
    let examples = examples::own(provider, inputs.sources)?;
    let by_type = provider.resources.iter().map(|resource| (resource.type_name.as_str(), resource));
    let site = Site { provider, by_type: by_type.collect(), arns: arns::Arns::new(provider) };
    let pages: Vec<_> = provider
        .resources
        .par_iter()
        .flat_map_iter(|resource| pages::of(&site, resource, examples.get(resource.name.as_str())))
        .collect();
    Ok(pages.into_iter().chain([pages::index(provider)]).collect())
}

/// What one page needs to know of the others.
struct Site<'a> {
    provider: &'a Provider,
    by_type: HashMap<&'a str, &'a Resource>,
    arns: arns::Arns<'a>,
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
    fn fit(render: impl Fn(Self) -> String) -> String {
        [Self::Full, Self::FirstParagraphs, Self::NoDescriptions, Self::NoConstraints]
            .into_iter()
            .map(&render)
            .find(|page| page.len() < PAGE_LIMIT)
            .unwrap_or_else(|| render(Self::TopLevelOnly))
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
