//! What the docs know of particular AWS types: `templates/examples/vocabulary.toml`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::phrase::Form;
use super::{Mention, patterns};
use crate::support::bundled;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    /// The services on whose pages advice about templates and stacks is true.
    pub about_cloudformation: HashSet<String>,
    /// The types of which a list usually needs two.
    pub pairs: HashSet<String>,
    /// The types that guides show, where the provider has them.
    pub showcase: Vec<String>,
    pub nouns: HashMap<String, Noun>,
    /// The property that holds a type's ARN, where its name does not say so.
    pub arns: HashMap<String, String>,
    /// The service that assumes the roles of a type or a service, where that is not the prefix of
    /// its actions.
    pub principals: HashMap<String, String>,
    /// The names that a service's descriptions abbreviate, by abbreviation.
    pub abbreviations: HashMap<String, HashMap<String, String>>,
    /// What the first, second and later resources of a type hold when an example needs them.
    pub models: HashMap<String, Vec<Value>>,
}

/// A noun that means the same type in every service.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Noun {
    #[serde(rename = "type")]
    pub type_name: String,
    /// What a property that is called just this takes.
    pub bare: Option<Form>,
    /// Its ARN is better than its id, where both would do.
    #[serde(default)]
    pub prefers_arn: bool,
    /// One of these must occur in the name, the description or the pattern.
    #[serde(default)]
    evidence: Vec<String>,
    /// After one of these it means something else.
    #[serde(default)]
    not_after: Vec<String>,
}

pub fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let mut files = bundled::files("templates/examples/vocabulary.toml");
        let text = files.next().map_or("", |(_, text)| text);
        toml::from_str(text).expect("every test of the docs reads the vocabulary")
    });
    &VOCABULARY
}

impl Noun {
    pub fn holds(&self, qualifiers: &[String], mention: Mention) -> bool {
        let Mention { parent, attribute, .. } = mention;
        let is_evident = |text: &str| self.evidence.iter().any(|word| text.contains(word));
        let texts = [&attribute.property, parent, &attribute.description];
        !self.is_ruled_out_by(qualifiers)
            && (self.evidence.is_empty()
                || texts.into_iter().chain(patterns(attribute)).any(is_evident))
    }

    pub fn is_ruled_out_by(&self, qualifiers: &[String]) -> bool {
        qualifiers.last().is_some_and(|word| self.not_after.contains(word))
    }
}
