//! The models with which one type is created, updated and trimmed.

use crate::model::behaviour::{Behaviour, Kind};
use crate::model::{Attribute, Resource, Type};
use crate::outputs::example::{self, Extras, Named};
use serde_json::Value;

use super::editor::Editor;
use super::frame::{self, Frame, Frames};
use super::outcome::{Mode, Service, Values};
use super::touch;

/// A filled model has every attribute down to the deepest level at which its JSON stays this small.
const MAX_FILLED_BYTES: usize = 6000;
const MAX_FILLED_DEPTH: usize = 8;

pub struct Case<'a> {
    pub resource: &'a Resource,
    pub frame: Frame,
    pub created: Value,
    /// Absent when nothing about the type can be updated.
    pub updated: Option<Value>,
    /// The latest of those, less a line. Absent when none can be deleted.
    pub trimmed: Option<Value>,
    /// No update of the example can pass, as its page says, so none is tried.
    pub is_blocked: bool,
    /// The attributes of `created`, with other values.
    other: Option<Value>,
    seed: u64,
}

impl<'a> Case<'a> {
    pub fn new(frames: &Frames<'a>, resource: &'a Resource, mode: Mode, seed: u64) -> Option<Self> {
        let (created, other) = match mode.values {
            Values::Example | Values::Trace => {
                let unique = frame::unique_name(&mut random(seed, &resource.name));
                return Self::of_example(frames, resource, &unique, seed);
            }
            Values::Minimal => {
                let model = |variant| example::model(resource, &mut Named(Vec::new()), variant);
                (model(0)?, model(1))
            }
            Values::Filled => {
                let facts =
                    if mode.service == Service::Informed { &resource.facts[..] } else { &[] };
                let (mut filling, created) = Filling::largest(resource, facts, seed)?;
                (created, example::model(resource, &mut filling, 1))
            }
        };
        let (editor, frame) = (Editor { resource }, Frame::bare(resource));
        let updated =
            if resource.updatable() { editor.update(&created, other.as_ref()) } else { None };
        let trimmed = editor.trimmed(updated.as_ref().unwrap_or(&created), |_| true);
        Some(Self { resource, frame, created, updated, trimmed, is_blocked: false, other, seed })
    }

    /// Its edits must pass on real AWS too, whose rules no schema has.
    pub fn of_example(
        frames: &Frames<'a>,
        resource: &'a Resource,
        unique: &str,
        seed: u64,
    ) -> Option<Self> {
        let (editor, (frame, created)) = (Editor { resource }, frames.of(resource, unique)?);
        let is_blocked = resource.blocked_by().iter().any(|name| !name.contains('.'));
        let updated = if is_blocked { None } else { touch::updated(resource, &frame, &created) };
        let may_go = |attribute: &Attribute| {
            let is_setting = matches!(attribute.ty, Type::Bool | Type::Integer(_));
            let is_added = created.get(&attribute.property).is_none();
            let is_tags =
                resource.tags.as_ref().is_some_and(|it| it.path == [&*attribute.property]);
            !is_blocked && (is_setting || is_added || is_tags || editor.has_reset(attribute))
        };
        let trimmed = editor.trimmed(updated.as_ref().unwrap_or(&created), may_go);
        let attributes = resource.root_shape().attributes.iter();
        let set = attributes.filter(|attribute| created.get(&attribute.property).is_some());
        let other = example::model(resource, &mut Named(set.map(|it| &*it.name).collect()), 1);
        Some(Self { resource, frame, created, updated, trimmed, is_blocked, other, seed })
    }

    pub fn editor(&self) -> Editor<'a> {
        Editor { resource: self.resource }
    }

    /// The name of the Terraform module that holds it.
    pub fn module(&self) -> &'a str {
        &self.resource.stem
    }

    /// Models for which the resource that has `current` must be replaced, in a seeded order.
    pub fn replacements(&self, current: &Value) -> Vec<Value> {
        let mut models = self.editor().replacements(&self.created, current, self.other.as_ref());
        let attributes = &self.resource.root_shape().attributes;
        let framed = || attributes.iter().filter(|it| self.frame.has_argument(&it.name));
        models.retain(|model| framed().all(|attribute| model.get(&attribute.property).is_none()));
        self.shuffled(models)
    }

    pub fn shuffled<T>(&self, mut choices: Vec<T>) -> Vec<T> {
        random(self.seed, &self.resource.name).shuffle(&mut choices);
        choices
    }

    pub fn address(&self) -> String {
        self.address_as(&self.frame.label)
    }

    pub fn address_as(&self, label: &str) -> String {
        format!("module.{}.{}.{label}", self.module(), self.resource.name)
    }

    pub fn block(&self, label: &str, model: &Value) -> String {
        self.frame.block(self.resource, label, model)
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
    resource: &'a Resource,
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
        resource: &'a Resource,
        behaviours: &'a [Behaviour],
        seed: u64,
    ) -> Option<(Self, Value)> {
        let filled = |depth| {
            let mut filling = Self { depth, seed, behaviours, resource };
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
            && !Editor { resource: self.resource }.is_for_delete(attribute)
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
