//! The types of terraform-provider-aws whose state can be moved to a resource.

use crate::Errors;
use crate::load::overrides::{Entry, MovedOverride};
use crate::model::{Move, Resource};

/// The entries for one classic type are those of the greatest standing, in their written order.
pub fn of(resource: &Resource, entries: &[Entry<MovedOverride>], errors: &mut Errors) -> Vec<Move> {
    let mut moves = Vec::new();
    for entry @ Entry { origin, value, .. } in entries {
        let outranks = |other: &Entry<MovedOverride>| {
            other.value.from == value.from && other.standing() > entry.standing()
        };
        if entries.iter().any(outranks) {
            continue;
        }
        let (given, parts) = (value.identifier.len(), resource.identifier.len());
        if given == parts && parts > 0 {
            let MovedOverride { from, identifier, when, versions, reason, .. } = value.clone();
            let (when, versions) = (Vec::from_iter(when), Vec::from_iter(versions));
            moves.push(Move { from, identifier, when, versions, reason });
        } else if entry.is_own() {
            let message = format!(
                "`identifier` names {given}, but the primary identifier of {} has {parts}",
                resource.type_name
            );
            let remedy = "name one classic attribute for each part, in order";
            errors.push(origin.error(message, remedy));
        }
    }
    moves.sort_by(|a, b| a.from.cmp(&b.from));
    moves
}
