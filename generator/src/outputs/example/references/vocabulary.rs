//! What the docs know of particular AWS types: `templates/examples/vocabulary.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::Mention;
use super::phrase::Form;
use crate::model::{Check, Resource};
use crate::support::bundled;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    about_cloudformation: Vec<String>,
    pairs: Vec<String>,
    /// The types that guides show, where the provider has them.
    pub showcase: Vec<String>,
    nouns: HashMap<String, Noun>,
    arns: HashMap<String, String>,
    principals: HashMap<String, String>,
    abbreviations: HashMap<String, HashMap<String, String>>,
    models: HashMap<String, Vec<Value>>,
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

impl Vocabulary {
    pub fn noun(&self, noun: &str) -> Option<&Noun> {
        self.nouns.get(noun)
    }

    /// The property that holds a type's ARN, where its name does not say so.
    pub fn arn_property(&self, type_name: &str) -> Option<&str> {
        self.arns.get(type_name).map(String::as_str)
    }

    /// The service that assumes a resource's roles, where that is not the prefix of its actions.
    pub fn principal(&self, resource: &Resource) -> Option<&str> {
        let of_type = self.principals.get(&resource.type_name);
        of_type.or_else(|| self.principals.get(resource.service())).map(String::as_str)
    }

    /// The names that a service's descriptions abbreviate, by abbreviation.
    pub fn abbreviations(&self, resource: &Resource) -> Option<&HashMap<String, String>> {
        self.abbreviations.get(resource.service())
    }

    /// What the first, second and later resources of a type hold when an example needs them.
    pub fn models(&self, resource: &Resource) -> &[Value] {
        self.models.get(&resource.type_name).map_or(&[], Vec::as_slice)
    }

    /// Whether a list of this type usually needs two.
    pub fn comes_in_pairs(&self, resource: &Resource) -> bool {
        self.pairs.contains(&resource.type_name)
    }

    /// Whether advice about templates and stacks is true on a resource's pages.
    pub fn is_about_cloudformation(&self, resource: &Resource) -> bool {
        self.about_cloudformation.iter().any(|service| service == resource.service())
    }
}

impl Noun {
    pub fn holds(&self, qualifiers: &[String], mention: Mention) -> bool {
        let Mention { parent, attribute, .. } = mention;
        let texts = [&attribute.property, parent, &attribute.description];
        let is_evident = |word: &String| texts.iter().any(|text| text.contains(word));
        let has_pattern = attribute.ty.leaf().checks().iter().any(|check| {
            matches!(check, Check::Pattern(pattern) if self.evidence.iter().any(|it| pattern.contains(it)))
        });
        !self.is_ruled_out_by(qualifiers)
            && (self.evidence.is_empty() || has_pattern || self.evidence.iter().any(is_evident))
    }

    pub fn is_ruled_out_by(&self, qualifiers: &[String]) -> bool {
        qualifiers.last().is_some_and(|word| self.not_after.contains(word))
    }
}
