//! Acts out the facts of a type. What the service adds or rewrites stays within the schema.

mod collections;
mod derived;
mod empties;
mod spelling;
mod twins;

use serde_json::Value;

use crate::catalog::Schema;
use crate::errors::Failure;
use crate::facts::Fact;
use crate::fill::{self, Edit};
use crate::invent::Origin;
use crate::pointer::{Pointer, any_covers};
use crate::resource::Resource;
pub use spelling::respell;

/// The models that an update goes through.
pub struct Update<'a> {
    pub stored: &'a Resource,
    pub read: &'a Value,
    pub patched: &'a Value,
}

impl Update<'_> {
    /// The patch gives another value than was read, and another than is stored.
    fn changes(&self, pointer: &Pointer) -> bool {
        let patched = pointer.found(self.patched);
        patched != pointer.found(self.read) && patched != pointer.found(&self.stored.model)
    }
}

pub fn on_read(schema: &Schema, facts: &[Fact], model: &mut Value) {
    for fact in facts {
        if fact.is_unread() {
            fact.pointer.remove(model);
        }
        if fact.empty_refused {
            empties::add(schema, fact, model);
        }
    }
}

/// Why the handler fails an update that Cloud Control has accepted.
pub fn check(facts: &[Fact], update: &Update) -> Result<(), Failure> {
    facts.iter().try_for_each(|fact| {
        let refusal = (empties::refusal(fact, update))
            .or_else(|| twins::refusal(fact, update))
            .or_else(|| derived::refusal(fact, update))
            .or_else(|| left_behind(fact, update));
        refusal.map_or(Ok(()), |words| {
            Err(Failure::new("InvalidRequest", fact.message.clone().unwrap_or(words)))
        })
    })
}

/// Refuses a change that the service takes only together with a value that the update lacks.
fn left_behind(fact: &Fact, update: &Update) -> Option<String> {
    let changed = fact.goes_with.iter().find(|sibling| update.changes(sibling))?;
    let is_lacking = |model| fact.pointer.values(model).into_iter().all(empties::is_hollow);
    let is_gone = !fact.pointer.has_parent(update.patched);
    if is_gone || is_lacking(&update.stored.model) || !is_lacking(update.patched) {
        return None;
    }
    Some(format!("{} is required to update {}", fact.pointer.leaf(), changed.leaf()))
}

/// Turns the model that was asked for into the one that the service holds.
pub fn on_write(schema: &Schema, facts: &[Fact], resource: &mut Resource, update: Option<&Update>) {
    if let Some(update) = update {
        facts.iter().for_each(|fact| keep(schema, fact, resource, update));
        for Fact { pointer, .. } in facts.iter().filter(|fact| fact.dropped_when_missing) {
            if pointer.found(update.patched).is_empty() {
                pointer.remove(&mut resource.model);
            }
        }
    }
    twins::fill(schema, facts, resource);
    for fact in facts {
        if fact.derived_from.is_empty() {
            let edits =
                fact.usual.iter().flat_map(|usual| vacancies(schema, fact, resource, usual));
            let edits = edits.collect();
            fill::apply_valid(schema, resource, edits);
        } else {
            derived::fill(schema, fact, resource, update);
        }
    }
    respell(schema, facts, resource);
    facts.iter().rev().for_each(|fact| collections::arrange(schema, fact, resource));
}

/// Renews the read-only values whose sources have changed. One that has no source is absent.
pub fn follow(schema: &Schema, facts: &[Fact], resource: &mut Resource, update: Option<&Update>) {
    let Resource { model, origin, updates, .. } = resource;
    for Fact { pointer, follows, .. } in facts {
        let Some(node) = schema.at(pointer) else { continue };
        if follows.is_empty() || schema.identifier.contains(pointer) {
            continue;
        }
        let has_changed = |source: &Pointer| {
            update.is_some_and(|update| {
                update.changes(source) && source.found(model) != source.found(&update.stored.model)
            })
        };
        if follows.iter().all(|source| source.found(model).is_empty()) {
            pointer.remove(model);
        } else if follows.iter().any(has_changed) {
            let revised = Origin { serial: origin.serial + *updates, ..origin.clone() };
            let value = revised.value(&node, pointer.leaf(), None);
            let edits = pointer.places(model).into_iter().map(|path| (path, value.clone()));
            fill::apply(model, &edits.collect::<Vec<_>>());
        }
    }
}

/// Puts back what the service keeps when an update leaves it out.
fn keep(schema: &Schema, fact: &Fact, resource: &mut Resource, update: &Update) {
    let acts_again = fact.resend == Some(false);
    if !acts_again && !fact.ignores_removal() {
        return;
    }
    // The read lacked a write-only parent too, so a patch without it has not removed it.
    let is_parent_unread = fact.pointer.holder().is_some_and(|it| schema.write_only.contains(&it));
    if acts_again
        && is_parent_unread
        && !fact.pointer.has_wildcard()
        && !fact.pointer.has_parent(&resource.model)
        && let Some(kept) = fact.pointer.value(&update.stored.model)
    {
        return fact.pointer.set(&mut resource.model, kept.clone());
    }
    for path in fact.pointer.places(&resource.model) {
        let former = |model| counterpart(update.patched, model, &path);
        let carried = update.patched.pointer(&path).filter(|&value| {
            !acts_again || !(empties::is_hollow(value) || Some(value) == former(update.read))
        });
        match (carried, former(&update.stored.model)) {
            (Some(value), _) if acts_again => resource.resent.push((path, value.clone())),
            (None, Some(kept)) => fill::apply(&mut resource.model, &[(path, kept.clone())]),
            _ => {}
        }
    }
}

/// What another model has at a place in this one. Elements may have moved, so each stands for the
/// one that has most in common with it, and among equals for the one at its own index.
fn counterpart<'a>(model: &Value, other: &'a Value, path: &str) -> Option<&'a Value> {
    let mut steps = path.split('/').skip(1).map(|step| (step, format!("/{step}")));
    let found = steps.try_fold((Some(model), other), |(own, other), (step, pointer)| {
        let own = own.and_then(|own| own.pointer(&pointer));
        let (Some(Value::Object(members)), Value::Array(elements)) = (own, other) else {
            return Some((own, other.pointer(&pointer)?));
        };
        let likeness = |&(index, element): &(usize, &Value)| {
            let shared = members.iter().filter(|&(name, value)| element.get(name) == Some(value));
            (shared.count(), step.parse() == Ok(index))
        };
        let best = elements.iter().enumerate().max_by_key(likeness)?;
        (likeness(&best) > (0, false)).then_some((own, best.1))
    });
    found.map(|(_, value)| value)
}

/// Puts the value wherever the fact's place is vacant, unless no read would show it.
fn vacancies(schema: &Schema, fact: &Fact, resource: &Resource, value: &Value) -> Vec<Edit> {
    let is_vacant = |path: &String| {
        resource.model.pointer(path).is_none()
            && !any_covers(&schema.write_only, path)
            && schema.at(&fact.pointer).is_some()
    };
    let places = fact.pointer.places(&resource.model).into_iter();
    places.filter(is_vacant).map(|path| (path, value.clone())).collect()
}
