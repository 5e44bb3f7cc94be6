//! Applies a JSON Patch to a model as it was read, with Cloud Control's restrictions.

use json_patch::{PatchErrorKind, PatchOperation};
use serde_json::Value;

use crate::catalog::Schema;
use crate::errors::Exception;
use crate::pointer::Pointer;

pub fn apply(schema: &Schema, base: &Value, document: &str) -> Result<Value, Exception> {
    let operations: Vec<PatchOperation> = serde_json::from_str(document)
        .map_err(|error| Exception::validation(format!("Invalid patch: {error}")))?;
    if operations.is_empty() {
        return Err(Exception::validation("Invalid patch: it has no operations"));
    }
    let written: Vec<_> = operations.iter().flat_map(written_paths).collect();
    let is_written = |pointer: &Pointer| written.iter().any(|path| pointer.covers(path));
    refuse_protected(schema, is_written, is_written)?;

    let others =
        || operations.iter().filter(|operation| !matches!(operation, PatchOperation::Add(_)));
    let misused =
        |pointer: &Pointer| others().any(|operation| pointer.covers(operation.path().as_str()));
    if let Some(pointers) = listed(&schema.write_only, misused) {
        return Err(Exception::validation(format!(
            "Invalid patch update: writeOnlyProperties [{pointers}] can only be updated using 'add' operation"
        )));
    }

    let mut patched = base.clone();
    json_patch::patch(&mut patched, &operations).map_err(|error| {
        let reason = match error.kind {
            PatchErrorKind::TestFailed => "test failed",
            _ => "noSuchPath in source",
        };
        Exception::validation(format!("Invalid patch: {reason}, path provided: {}", error.path))
    })?;
    // An operation on an ancestor reaches protected values too.
    refuse_protected(
        schema,
        |pointer| read_only_changed(pointer, base, &patched),
        |pointer| !same_values(pointer.values(base), pointer.values(&patched)),
    )?;
    Ok(patched)
}

/// The patch alone, without the restrictions.
pub fn unrestricted(base: &Value, document: &str) -> anyhow::Result<Value> {
    let mut patched = base.clone();
    json_patch::patch(&mut patched, &serde_json::from_str::<Vec<PatchOperation>>(document)?)?;
    Ok(patched)
}

fn written_paths(operation: &PatchOperation) -> Vec<&str> {
    match operation {
        PatchOperation::Test(_) => Vec::new(),
        PatchOperation::Move(moved) => vec![moved.from.as_str(), moved.path.as_str()],
        other => vec![other.path().as_str()],
    }
}

fn refuse_protected(
    schema: &Schema,
    read_only: impl Fn(&Pointer) -> bool,
    create_only: impl Fn(&Pointer) -> bool,
) -> Result<(), Exception> {
    let message =
        |list, pointers| format!("Invalid patch update: {list} [{pointers}] cannot be updated");
    if let Some(pointers) = listed(&schema.read_only, read_only) {
        return Err(Exception::validation(message("readOnlyProperties", pointers)));
    }
    if let Some(pointers) = listed(&schema.create_only, create_only) {
        return Err(Exception::new(
            "NotUpdatableException",
            message("createOnlyProperties", pointers),
        ));
    }
    Ok(())
}

fn listed(pointers: &[Pointer], offends: impl Fn(&Pointer) -> bool) -> Option<String> {
    let offenders: Vec<_> =
        pointers.iter().filter(|pointer| offends(pointer)).map(Pointer::to_string).collect();
    (!offenders.is_empty()).then(|| offenders.join(", "))
}

/// A read-only value may go with the object or the element that holds it, but none may be made up.
fn read_only_changed(pointer: &Pointer, base: &Value, patched: &Value) -> bool {
    let (before, after) = (pointer.values(base), pointer.values(patched));
    if pointer.has_wildcard() {
        after.iter().any(|value| !before.contains(value))
    } else {
        pointer.has_parent(patched) && before != after
    }
}

/// Ignores order, because elements may move without their members changing.
fn same_values(before: Vec<&Value>, mut after: Vec<&Value>) -> bool {
    for value in before {
        let Some(index) = after.iter().position(|&other| other == value) else { return false };
        after.swap_remove(index);
    }
    after.is_empty()
}
