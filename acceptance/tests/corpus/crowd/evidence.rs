//! The configurations that people have run on AWS, and one provider for all their types.

use std::collections::BTreeSet;
use std::fs;

use ccforge::{Project, model};
use ccforge_acceptance::{Provider, Recipe, august_bundle, shared};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The code of the warning that a value breaks a `[[rule]]`.
pub const BROKEN_RULE: &str = "beyond-schema";

#[derive(Clone, Deserialize)]
pub struct Recording {
    #[serde(rename = "case")]
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub identifier: String,
    /// The properties that AWS accepted, as a CloudFormation template gave them.
    pub declared: Value,
    /// What Cloud Control then reported.
    pub read: Value,
}

#[derive(Deserialize)]
pub struct Config {
    #[serde(rename = "case")]
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// The model that is created, and those of its updates.
    pub steps: Vec<Value>,
}

impl Recording {
    pub fn all() -> Vec<Self> {
        lines("recordings/aws.jsonl")
    }

    pub fn key(&self) -> (&str, &str) {
        (&self.type_name, &self.identifier)
    }
}

impl Config {
    pub fn all() -> Vec<Self> {
        lines("evidence/configs.jsonl")
    }
}

fn lines<T: DeserializeOwned>(path: &str) -> Vec<T> {
    let file = shared().join(path);
    let text = fs::read_to_string(&file)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The recipe of a provider for the types of every recording and configuration.
pub fn recipe(name: &str) -> Recipe {
    let recorded = Recording::all().into_iter().map(|it| it.type_name);
    let configured = Config::all().into_iter().map(|it| it.type_name);
    let types: BTreeSet<_> = recorded.chain(configured).collect();
    Recipe::new(name).schemas(august_bundle()).only(types)
}

pub fn provider() -> &'static Provider {
    recipe("evidence").build()
}

pub fn model_of(provider: &Provider) -> model::Provider {
    Project::open(&provider.project).and_then(|project| project.infer()).unwrap()
}
