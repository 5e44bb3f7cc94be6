//! Writes a valid model of a type, and edits it as a user might.

use std::collections::{BTreeMap, BTreeSet};

use ccforge::model::{Attribute, Check, Presence, Replace, Resource, Type};
use ccforge::outputs::example::{self, Extras};
use fastrand::Rng;
use serde_json::Value;

use super::truth;

const MAX_BYTES: usize = 5000;
/// The chance in a hundred that an optional attribute starts out set, by its depth.
const ODDS: [u8; 5] = [25, 45, 45, 30, 20];
const ATTEMPTS: usize = 20;

pub struct Author<'a> {
    resource: &'a Resource,
    /// Tells this author's resource from others of its type.
    number: usize,
    choices: Choices,
    pub model: Value,
}

/// What decides a model. Attributes are named by their properties.
#[derive(Clone, Default)]
struct Choices {
    seed: u64,
    /// Those that are set although the seed leaves them out, or the other way round.
    flipped: BTreeSet<String>,
    /// How often each has been given another value.
    edits: BTreeMap<String, usize>,
    elements: usize,
    /// Those that the simulator would refuse beside others, or that have no effect.
    avoided: BTreeSet<String>,
}

impl Choices {
    fn draw(&self, attribute: &Attribute) -> Rng {
        let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
        Rng::with_seed(attribute.property.bytes().fold(self.seed, mix))
    }

    fn flip(&mut self, property: &str) {
        if !self.flipped.remove(property) {
            self.flipped.insert(property.to_owned());
        }
    }
}

impl Extras for Choices {
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool {
        let Some(&odds) = ODDS.get(depth) else { return false };
        let is_drawn = self.draw(attribute).u8(..100) < odds;
        is_drawn != self.flipped.contains(&attribute.property)
            && !self.avoided.contains(&attribute.property)
    }

    fn elements(&mut self, depth: usize) -> usize {
        if depth < 2 { self.elements } else { 1 }
    }

    fn lead(&mut self, attribute: &Attribute) -> usize {
        self.draw(attribute).usize(..5) + self.edits.get(&attribute.property).unwrap_or(&0)
    }
}

impl<'a> Author<'a> {
    pub fn new(resource: &'a Resource, number: usize, random: &mut Rng) -> Self {
        let avoided = avoided(resource);
        let mut author = Self { resource, number, choices: Choices::default(), model: Value::Null };
        let is_written = (0..ATTEMPTS).any(|_| {
            let (seed, elements) = (random.u64(..), random.usize(1..=2));
            let choices =
                Choices { seed, elements, avoided: avoided.clone(), ..Choices::default() };
            author.adopt(choices, &[])
        });
        assert!(is_written, "found no model of {}", resource.type_name);
        author
    }

    /// Changes, adds or deletes one thing, if anything can be.
    pub fn edit(&mut self, random: &mut Rng) {
        let leaves = truth::leaves(&self.model);
        let is_set = |pointer: &str| leaves.iter().any(|(at, _)| truth::is_within(at, pointer));
        let mut places = self.resource.places();
        places.retain(|it| it.presence != Presence::ReadOnly && it.replace != Replace::Always);
        // A service keeps such a value when its line goes, and no read shows that.
        let mut kept = truth::places_where(self.resource, |fact| fact["resend"] == false);
        kept.retain(|pointer| is_set(pointer));
        for _ in 0..ATTEMPTS {
            let (mut choices, kind) = (self.choices.clone(), random.u8(..10));
            let candidates = places.iter().filter(|place| {
                let (parent, _) = place.pointer.rsplit_once('/').unwrap();
                match kind {
                    0..4 => is_set(&place.pointer),
                    4..6 => is_set(parent) && !is_set(&place.pointer),
                    _ => is_set(&place.pointer),
                }
            });
            let Some(place) = random.choice(candidates.collect::<Vec<_>>()) else { continue };
            let property = &place.attribute.property;
            match kind {
                0..6 => choices.flip(property),
                6..9 => *choices.edits.entry(property.clone()).or_default() += 1,
                _ => choices.elements = random.usize(1..=3),
            }
            if self.adopt(choices, &kept) {
                return;
            }
        }
    }

    /// Takes the choices if they give another model, a small one, with something at each `kept` place.
    fn adopt(&mut self, mut choices: Choices, kept: &[String]) -> bool {
        let Some(mut model) = example::model(self.resource, &mut choices, 0) else { return false };
        for part in &self.resource.identifier {
            let attribute = self.resource.root_shape().attributes.iter();
            let free = attribute.filter(|it| part.path == [it.name.as_str()] && is_free(&it.ty));
            for attribute in free {
                if let Some(Value::String(name)) = model.get_mut(&attribute.property) {
                    *name += &format!("n{}", self.number);
                }
            }
        }
        let leaves = truth::leaves(&model);
        let is_set = |pointer: &String| leaves.iter().any(|(at, _)| truth::is_within(at, pointer));
        if model == self.model || model.to_string().len() > MAX_BYTES || !kept.iter().all(is_set) {
            return false;
        }
        (self.model, self.choices) = (model, choices);
        true
    }
}

fn is_free(ty: &Type) -> bool {
    matches!(ty, Type::String(checks) if !checks.iter().any(|it| matches!(it, Check::Enum(_))))
}

/// What the service works out from other values, one of each pair of twins, and what only a delete uses.
fn avoided(resource: &Resource) -> BTreeSet<String> {
    let pointers = truth::places_where(resource, |fact| {
        let is_second_twin =
            fact["twin"].as_str().is_some_and(|twin| Some(twin) < fact["pointer"].as_str());
        let keys = ["derived_from", "delete_only", "keeps_data"];
        is_second_twin || keys.iter().any(|key| !fact[key].is_null())
    });
    pointers.iter().filter_map(|it| it.rsplit('/').next()).map(String::from).collect()
}
