//! The models with which one type is created and updated.

use ccforge::model::behaviour::{Behaviour, Kind};
use ccforge::model::{Attribute, Resource};
use ccforge::outputs::example::{self, Extras, Named};
use serde_json::Value;

use super::editor::Editor;
use super::{Mode, Service, Values};

/// A filled model has every attribute down to the deepest level at which its JSON stays this small.
const MAX_FILLED_BYTES: usize = 6000;
const MAX_FILLED_DEPTH: usize = 8;

pub const LABEL: &str = "it";

pub struct Case<'a> {
    pub resource: &'a Resource,
    pub editor: Editor<'a>,
    pub created: Value,
    /// Absent when nothing about the type can be updated.
    pub updated: Option<Value>,
    /// The attributes of `created`, with other values.
    other: Option<Value>,
    seed: u64,
}

impl<'a> Case<'a> {
    pub fn new(editor: Editor<'a>, mode: Mode, seed: u64) -> Option<Self> {
        let Editor { resource, behaviours } = editor;
        let (created, other) = match mode.values {
            Values::Minimal => {
                let model = |variant| example::model(resource, &mut Named(Vec::new()), variant);
                (model(0)?, model(1))
            }
            Values::Filled => {
                let behaviours = if mode.service == Service::Informed { behaviours } else { &[] };
                let (mut filling, created) = Filling::largest(resource, behaviours, seed)?;
                (created, example::model(resource, &mut filling, 1))
            }
        };
        let update = || editor.update(&created, other.as_ref(), mode.values);
        let updated = resource.updatable().then(update).flatten();
        Some(Self { resource, editor, created, updated, other, seed })
    }

    pub fn latest(&self) -> &Value {
        self.updated.as_ref().unwrap_or(&self.created)
    }

    /// Models for which the resource that has `current` must be replaced, in a seeded order.
    pub fn replacements(&self, current: &Value) -> Vec<Value> {
        self.shuffled(self.editor.replacements(&self.created, current, self.other.as_ref()))
    }

    pub fn shuffled<T>(&self, mut choices: Vec<T>) -> Vec<T> {
        random(self.seed, &self.resource.name).shuffle(&mut choices);
        choices
    }

    pub fn address(&self, label: &str) -> String {
        format!("{}.{label}", self.resource.name)
    }

    pub fn block(&self, model: &Value) -> String {
        example::block(self.resource, LABEL, model)
    }
}

fn random(seed: u64, name: &str) -> fastrand::Rng {
    let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
    fastrand::Rng::with_seed(name.bytes().fold(seed, mix))
}

/// Every optional attribute above a depth, and a seeded few below it.
#[derive(Clone, Copy)]
struct Filling<'a> {
    depth: usize,
    seed: u64,
    /// What these say that the service fills in is left to it, so that it can go stale.
    behaviours: &'a [Behaviour],
}

impl<'a> Filling<'a> {
    /// Seeded by the name, so that every variant of a model has the same attributes.
    fn random(&self, attribute: &Attribute) -> fastrand::Rng {
        random(self.seed, &attribute.name)
    }

    fn is_left_to_service(&self, attribute: &Attribute, depth: usize) -> bool {
        self.behaviours.iter().any(|Behaviour { path, kind, .. }| {
            path.last() == Some(&attribute.property)
                && path.iter().filter(|step| *step != "*").count() == depth + 1
                && (matches!(kind, Kind::DerivedFrom(_))
                    || matches!(kind, Kind::Twin(twin) if twin < path))
        })
    }

    fn largest(
        resource: &Resource,
        behaviours: &'a [Behaviour],
        seed: u64,
    ) -> Option<(Self, Value)> {
        let filled = |depth| {
            let mut filling = Self { depth, seed, behaviours };
            example::model(resource, &mut filling, 0).map(|model| (filling, model))
        };
        let deeper = (2..=MAX_FILLED_DEPTH).map_while(filled);
        deeper
            .take_while(|(_, model)| model.to_string().len() <= MAX_FILLED_BYTES)
            .last()
            .or_else(|| filled(1))
    }
}

impl Extras for Filling<'_> {
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool {
        (depth < self.depth || self.random(attribute).u8(..5) == 0)
            && !self.is_left_to_service(attribute, depth)
    }

    /// Gives neighbouring attributes different values, so that mixing them up would show.
    fn lead(&mut self, attribute: &Attribute) -> usize {
        self.random(attribute).u8(..7).into()
    }

    fn elements(&mut self, depth: usize) -> usize {
        // It takes two elements for order to matter.
        if depth < self.depth.min(3) { 2 } else { 1 }
    }
}
