//! A type's example, split into a model that a test can edit and the frame that stays as written.

use std::collections::BTreeMap;

use hcl_edit::parser::parse_body;
use hcl_edit::structure::{Block, BlockLabel, Body, Structure};
use hcl_edit::visit_mut::VisitMut;
use hcl_edit::{Decorated, Spanned};
use serde_json::{Value, json};

use super::literal;
use crate::model::{Provider, Resource};
use crate::outputs::example::inspect::Inspector;
use crate::outputs::example::{self, Examples, written};
use crate::support::text;
use crate::{OVERRIDES_DIR, Project};

/// The word with which the examples name things.
const STOCK_NAME: &str = "example";

pub struct Frames<'a> {
    project: &'a Project,
    provider: &'a Provider,
    examples: Examples<'a>,
    inspector: Inspector<'a>,
}

#[derive(Default)]
pub struct Frame {
    pub label: String,
    /// The resource's arguments that are no plain values, and its nested blocks, by name.
    pub arguments: Vec<(String, String)>,
    /// The example's other blocks.
    pub rest: String,
    /// A made-up value for each variable.
    pub inputs: BTreeMap<String, Value>,
    /// The type of each `resource` block.
    pub created: Vec<String>,
    /// The type of each `data` block.
    pub read: Vec<String>,
}

impl<'a> Frames<'a> {
    pub fn new(project: &'a Project, provider: &'a Provider) -> Self {
        let (examples, inspector) = (Examples::new(provider), Inspector::new(provider));
        Self { project, provider, examples, inspector }
    }

    /// The example of the type's page, with `unique` in its names. Where that needs the reader's
    /// values or makes several of the resource, the synthesised one.
    pub fn of(&self, resource: &'a Resource, unique: &str) -> Option<(Frame, Value)> {
        let written = written::of(self.provider, &self.inspector, resource).into_iter().take(1);
        let shown = self.own(resource).into_iter().chain(written.map(|it| it.text));
        let mut bodies = shown.filter_map(|text| parse_body(&text).ok()).filter(|body| {
            body.get_blocks("variable").all(|variable| variable.body.has_attribute("default"))
        });
        bodies.find_map(|body| split(resource, body, unique)).or_else(|| {
            let wired = self.examples.wired(resource);
            let (mut frame, model) = split(resource, parse_body(&wired.text).ok()?, unique)?;
            for variable in &wired.variables {
                frame.inputs.insert(variable.name.clone(), variable.sample()?);
            }
            Some((frame, model))
        })
    }

    fn own(&self, resource: &Resource) -> Option<String> {
        let mut files = self.project.sources.under(OVERRIDES_DIR);
        let (file, bytes) = files.find(|(file, _)| {
            let stem = file.rsplit('/').next().and_then(|name| name.strip_suffix(".tf"));
            stem.is_some_and(|stem| stem == resource.name || stem == resource.stem)
        })?;
        Some(text::decode(file, bytes).ok()?.into_owned())
    }
}

impl Frame {
    /// The frame of a resource that stands alone.
    pub fn bare(resource: &Resource) -> Self {
        Self { label: "it".into(), created: vec![resource.name.clone()], ..Self::default() }
    }

    pub fn block(&self, resource: &Resource, label: &str, model: &Value) -> String {
        let mut block = example::block(resource, label, model);
        let arguments = self.arguments.iter().map(|(_, text)| format!("\n  {text}\n"));
        block.insert_str(block.len() - "}\n".len(), &arguments.collect::<String>());
        block
    }

    pub fn has_argument(&self, name: &str) -> bool {
        self.arguments.iter().any(|(other, _)| other == name)
    }
}

/// As long as the stock name, so that every limit of length still holds.
pub fn unique_name(random: &mut fastrand::Rng) -> String {
    let letters = std::iter::repeat_with(|| random.lowercase());
    "cf".chars().chain(letters).take(STOCK_NAME.len()).collect()
}

fn split(resource: &Resource, mut body: Body, unique: &str) -> Option<(Frame, Value)> {
    Renamer(unique).visit_body_mut(&mut body);
    let first_label = |block: &Block| block.labels.first().map(|label| label.as_str().to_owned());
    let [created, read] =
        ["resource", "data"].map(|kind| body.get_blocks(kind).filter_map(first_label).collect());
    let index = body.iter().position(|structure| {
        let block = structure.as_block().filter(|block| block.has_ident("resource"));
        block.and_then(first_label).is_some_and(|name| name == resource.name)
    })?;
    let block = body.remove(index).into_block().ok()?;
    if block.body.has_attribute("count") || block.body.has_attribute("for_each") {
        return None;
    }
    let (mut model, mut arguments) = (json!({}), Vec::new());
    for structure in block.body.iter() {
        let name = match structure {
            Structure::Attribute(argument) => argument.key.as_str(),
            Structure::Block(nested) => nested.ident.as_str(),
        };
        let known = resource.root_shape().attribute(name).zip(structure.as_attribute());
        let literal = known.and_then(|(attribute, argument)| {
            Some((&attribute.property, literal::value(resource, &attribute.ty, &argument.value)?))
        });
        if let Some((property, value)) = literal {
            model[property] = value;
        } else {
            let text = Body::from_iter([structure.clone()]).to_string();
            arguments.push((name.to_owned(), text.trim().to_owned()));
        }
    }
    let (label, rest) = (block.labels.get(1)?.as_str().to_owned(), format!("{body}\n"));
    Some((Frame { label, arguments, rest, inputs: BTreeMap::new(), created, read }, model))
}

struct Renamer<'a>(&'a str);

impl Renamer<'_> {
    /// A domain stays below the reserved one.
    fn rename(&self, text: &mut String) {
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        let (unique, domain) = (self.0, format!("{STOCK_NAME}.com"));
        let parts = text.split(&domain).map(|part| {
            part.replace(STOCK_NAME, unique).replace(&capitalised(STOCK_NAME), &capitalised(unique))
        });
        *text = parts.collect::<Vec<_>>().join(&format!("{unique}.{domain}"));
    }
}

impl VisitMut for Renamer<'_> {
    fn visit_block_label_mut(&mut self, _: &mut BlockLabel) {}

    fn visit_string_mut(&mut self, text: &mut Decorated<String>) {
        self.rename(text.value_mut());
    }

    fn visit_literal_mut(&mut self, text: &mut Spanned<String>) {
        self.rename(text.value_mut());
    }
}
