//! What is known of terraform-provider-aws beside the moves: `schemas/classic.toml`, which is built in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::support::{bundled, text};

const FILE: &str = "schemas/classic.toml";

pub fn classic() -> &'static Classic {
    static CLASSIC: LazyLock<Classic> = LazyLock::new(|| {
        let (_, content) = bundled::files(FILE).next().expect("the build bundles it");
        text::parse_toml(FILE, content).expect("a test reads it")
    });
    &CLASSIC
}

#[derive(Deserialize)]
pub struct Classic {
    /// Arguments that only steer the classic provider's own calls.
    pub steering: Vec<String>,
    /// The data sources that have the name of a resource which moves.
    pub lookups: Vec<String>,
    /// Data sources that give ids, each with the resource whose ids they are.
    pub plurals: BTreeMap<String, String>,
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
    pub shared: Vec<Shared>,
    pub stays: Vec<Stays>,
    #[serde(rename = "caution")]
    pub cautions: Vec<Caution>,
    #[serde(rename = "other")]
    pub others: Vec<Other>,
}

/// A resource that holds all of one property of another.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub from: String,
    pub of: String,
    /// Its argument with the parent's id or ARN.
    pub link: String,
    pub property: String,
    /// The parent's own argument for the same thing.
    pub inline: Option<String>,
}

/// A property to which resources of their own add entries.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shared {
    pub from: Vec<String>,
    pub of: Vec<String>,
    pub property: String,
    /// The parent's own argument for the same thing.
    pub inline: Option<String>,
}

/// Arguments whose effect a move would lose.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stays {
    /// Every type, if it is absent.
    pub from: Option<Vec<String>>,
    pub arguments: Vec<String>,
    pub reason: String,
}

/// What differs after a move.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caution {
    pub from: Vec<String>,
    pub text: String,
}

/// What has no twin.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Other {
    pub resources: Vec<String>,
    pub data_sources: Vec<String>,
    pub ephemerals: Vec<String>,
    instead: String,
}

impl Other {
    /// Whole sentences that say what to use.
    pub fn instead(&self, provider_name: &str) -> String {
        self.instead.replace("{provider}", provider_name)
    }
}

impl Classic {
    pub fn part(&self, from: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.from == from)
    }

    /// The properties that other resources may manage, each with the parent's own argument for it.
    pub fn split_off(&self, parent: &str) -> BTreeMap<&str, Option<&str>> {
        let parts = self.parts.iter().filter(|it| it.of == parent);
        let shared = self.shared.iter().filter(|it| it.of.iter().any(|of| of == parent));
        (parts.map(|it| (it.property.as_str(), it.inline.as_deref())))
            .chain(shared.map(|it| (it.property.as_str(), it.inline.as_deref())))
            .collect()
    }
}
