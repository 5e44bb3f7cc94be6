//! Builds a value of any type. `None` means that no valid one was found.

use serde_json::{Map, Value, json};

use super::{Extras, Mention, hcl, scalar};
use crate::model::behaviour::{Kind, Spelling};
use crate::model::{Attribute, Check, Resource, Type};

/// How many values one model may try, since alternatives and least sizes multiply.
const MAX_STEPS: usize = 50_000;

/// How many variants a collection tries beyond its size, in search of distinct elements.
const SPARE_VARIANTS: usize = 4;

pub struct Synthesis<'a> {
    pub resource: &'a Resource,
    pub extras: &'a mut dyn Extras,
    /// The shapes that are being built, the outermost first.
    pub open: Vec<&'a str>,
    /// A value that cannot pass its checks is made up all the same.
    pub lenient: bool,
    pub steps: usize,
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub mention: Mention<'a>,
    pub variant: usize,
}

impl<'a> Synthesis<'a> {
    pub fn new(resource: &'a Resource, extras: &'a mut dyn Extras) -> Self {
        Self { resource, extras, open: Vec::new(), lenient: false, steps: 0 }
    }

    pub fn model(mut self, variant: usize) -> Option<Value> {
        self.object(self.resource.root_shape(), None, variant)
    }

    /// Counts a step, and gives `None` once there have been too many.
    pub fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= MAX_STEPS).then_some(())
    }

    pub fn value(&mut self, ty: &'a Type, slot: Slot<'a>) -> Option<Value> {
        self.step()?;
        let Slot { mention, variant } = slot;
        match ty {
            Type::Bool => Some(Value::Bool(variant.is_multiple_of(2))),
            Type::Integer(checks) | Type::Number(checks) => {
                let is_integer = matches!(ty, Type::Integer(_));
                let number = scalar::number(checks, mention.number(), is_integer, variant);
                number.or_else(|| self.lenient.then(|| json!(1)))
            }
            Type::String(_) if self.extras.stands_in(mention) => Some(variant.to_string().into()),
            Type::String(checks) => {
                let hints = |pattern: &str| {
                    let policy = mention.policy(0).filter(|_| self.is_policy(mention.attribute));
                    policy.map(hcl::encoded).into_iter().chain(mention.strings(pattern)).collect()
                };
                let text = scalar::string(checks, hints, variant).map(Value::String);
                text.or_else(|| self.lenient.then(|| json!("example")))
            }
            Type::List(element, ..) | Type::Set(element, _) => self.list(ty, element, slot),
            Type::Map(element, checks) => self.map(element, checks, slot),
            Type::Object(name) => {
                self.object(self.resource.shape(name), Some(mention.attribute), variant)
            }
            Type::Json(inner, _) => match mention.policy(variant) {
                Some(policy) if is_free_form(inner) => Some(policy),
                _ if **inner == Type::Any => self.map(inner, &[], slot),
                _ => self.value(inner, slot),
            },
            Type::Any => scalar::string(&[], |_| vec!["example".into()], variant).map(Value::from),
            Type::Union(members) => {
                // A document says more as an object than as a string.
                let (objects, others): (Vec<_>, Vec<_>) = members
                    .iter()
                    .partition(|member| matches!(member, Type::Object(_) | Type::Map(..)));
                objects.into_iter().chain(others).find_map(|member| self.value(member, slot))
            }
        }
    }

    /// The provider refuses any other text there.
    fn is_policy(&self, attribute: &Attribute) -> bool {
        let mut policies =
            self.resource.facts.iter().filter(|it| it.kind == Kind::Spelling(Spelling::Policy));
        policies.any(|fact| fact.path.last() == Some(&attribute.property))
    }

    fn list(&mut self, ty: &Type, element: &'a Type, slot: Slot<'a>) -> Option<Value> {
        let unique = matches!(ty, Type::Set(..)) || ty.checks().contains(&Check::Unique);
        let (least, wanted) = self.sizes(ty.checks());
        let mut elements = Vec::new();
        for offset in 0..wanted + SPARE_VARIANTS {
            if elements.len() == wanted {
                break;
            }
            let slot = Slot { variant: slot.variant + offset, ..slot };
            let Some(value) = self.value(element, slot) else { break };
            if !elements.contains(&value) || (!unique && elements.len() < least) {
                elements.push(value);
            }
        }
        (elements.len() >= least || self.lenient).then_some(Value::Array(elements))
    }

    fn map(&mut self, element: &'a Type, checks: &[Check], slot: Slot<'a>) -> Option<Value> {
        let (least, wanted) = self.sizes(checks);
        let key_checks = checks.iter().filter_map(|check| match check {
            Check::KeyPattern(pattern) => Some(Check::Pattern(pattern.clone())),
            _ => None,
        });
        let key_checks: Vec<_> = key_checks.collect();
        let mut entries = Map::new();
        for index in 0..wanted {
            let hints = |_: &str| ["example", "Example", "EXAMPLE"].map(str::to_owned).into();
            let Some(key) = scalar::string(&key_checks, hints, index) else { break };
            let slot = Slot { variant: slot.variant + index, ..slot };
            let Some(value) = self.value(element, slot) else { break };
            entries.insert(key, value);
        }
        (entries.len() >= least || self.lenient).then_some(Value::Object(entries))
    }

    /// The least size that a collection may have, and the size that it should have.
    fn sizes(&mut self, checks: &[Check]) -> (usize, usize) {
        let first_alternative = scalar::alternatives(checks).swap_remove(0);
        let (least, most) = scalar::size_limits(&first_alternative);
        let wanted = self.extras.elements(self.open.len() - 1);
        (least, wanted.max(least).min(most).min(MAX_STEPS))
    }
}

/// The type takes any object.
fn is_free_form(ty: &Type) -> bool {
    match ty {
        Type::Any => true,
        Type::Map(element, checks) => **element == Type::Any && checks.is_empty(),
        Type::Union(members) => members.iter().any(is_free_form),
        _ => false,
    }
}
