//! Values that the service works out from others, and that go stale when those change.

use super::{Update, vacancies};
use crate::catalog::Schema;
use crate::facts::Fact;
use crate::fill;
use crate::resource::Resource;

/// Fills in the usual value, or else one that it makes up. The value belongs to the sources as they
/// were created, so it does not come back once they have changed.
pub fn fill(schema: &Schema, fact: &Fact, resource: &mut Resource, update: Option<&Update>) {
    let Fact { pointer, derived_from, .. } = fact;
    let Some(node) = schema.at(pointer) else { return };
    let value =
        fact.usual.clone().unwrap_or_else(|| resource.origin.value(&node, pointer.leaf(), None));
    let mark = (pointer.clone(), value);
    if let Some(update) = update {
        if derived_from.iter().any(|source| update.changes(source)) {
            resource.derived.retain(|other| *other != mark);
        }
        if !resource.derived.contains(&mark) {
            return;
        }
    }
    let mut edits = vacancies(schema, fact, resource, &mark.1);
    // A made-up value needs something to come from. A usual one may come from a default.
    edits.retain(|(path, _)| {
        let mut sources = derived_from.iter().map(|source| source.beside(pointer, path));
        fact.usual.is_some() || sources.any(|source| !source.found(&resource.model).is_empty())
    });
    if !edits.is_empty() && update.is_none() {
        resource.derived.push(mark);
    }
    fill::apply_valid(schema, resource, edits);
}

pub fn refusal(fact: &Fact, update: &Update) -> Option<String> {
    let (pointer, derived) =
        update.stored.derived.iter().find(|(pointer, _)| *pointer == fact.pointer)?;
    pointer.found(update.patched).into_iter().find_map(|(path, value)| {
        let is_left_over = value == derived && update.read.pointer(&path) == Some(value);
        let mut sources = fact.derived_from.iter();
        let changed = sources.find(|source| update.changes(&source.beside(pointer, &path)))?;
        let [name, source] = [pointer, changed].map(|pointer| pointer.leaf().to_lowercase());
        is_left_over.then(|| format!("The parameter {name} is not supported for this {source}."))
    })
}
