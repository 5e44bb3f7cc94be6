//! What is inferred from a resource's model: its behaviours, and what the provider adds to it.

use rayon::prelude::*;

use super::{arguments, behaviour};
use crate::load::Inputs;
use crate::load::overrides::Entry;
use crate::load::overrides::additions::{KeptOverride, MovedOverride};
use crate::model::behaviour::{Basis, Behaviour, Kind};
use crate::model::origin::Layer;
use crate::model::supplement::{Move, Supplement, Supplements};
use crate::model::{Provider, Resource};
use crate::support::pointer;
use crate::{Errors, Result};

pub fn supplements(provider: &Provider, inputs: Inputs) -> Result<Supplements> {
    let all: Vec<_> = (provider.resources.par_iter())
        .map(|resource| Ok((resource.type_name.clone(), supplement(resource, inputs)?)))
        .collect::<Vec<Result<_>>>();
    let mut errors = Errors::default();
    let by_type = all.into_iter().filter_map(|each| errors.keep(each)).collect();
    errors.or(Supplements(by_type))
}

fn supplement(resource: &Resource, inputs: Inputs) -> Result<Supplement> {
    let additions = inputs.additions.of(&resource.type_name);
    let (mut errors, mut warnings) = (Errors::default(), Vec::new());
    let behaviours = errors.keep(behaviour::table(resource, &additions.behaviours, &mut warnings));
    let mut behaviours = behaviours.unwrap_or_default();
    withdraw(resource, &additions.kept, &mut behaviours);
    let [region_name, match_name] = inputs.lock.argument_names(resource);
    let supplement = Supplement {
        behaviours,
        region_name,
        match_name,
        secrets: arguments::secrets(resource),
        moves: moves(resource, &additions.moves, &mut errors),
        warnings,
    };
    errors.or(supplement)
}

/// Nothing that the service does bears on a kept attribute, which it never sees.
fn withdraw(resource: &Resource, kept: &[Entry<KeptOverride>], behaviours: &mut Vec<Behaviour>) {
    let mut kept = kept.iter().filter(|it| resource.overrides_used.contains(&it.origin)).peekable();
    if kept.peek().is_none() {
        return;
    }
    let places = resource.places();
    for Entry { origin, value, .. } in kept {
        let names = pointer::properties(&value.pointer);
        // The place's pointer has each `*`, which an override may leave out.
        let place = places.iter().find(|place| pointer::properties(&place.pointer) == names);
        let written = place.map_or(&value.pointer, |place| &place.pointer);
        let path: Vec<_> = written.split('/').skip(2).map(pointer::unescape).collect();
        behaviours.retain(|behaviour| !behaviour.path.starts_with(&path));
        let (reason, origin) = (value.reason.clone().into(), Some(origin.clone()));
        let (kind, basis) = (Kind::Withdrawn, Basis::Stated);
        behaviours.push(Behaviour { path, kind, basis, reason, source: None, origin });
    }
    behaviours.sort_by(|a, b| a.path.cmp(&b.path));
}

/// Sorted by the classic type's name.
fn moves(resource: &Resource, entries: &[Entry<MovedOverride>], errors: &mut Errors) -> Vec<Move> {
    let mut moves = std::collections::BTreeMap::new();
    for Entry { origin, baseline, value } in entries {
        let (given, parts) = (value.identifier.len(), resource.identifier.len());
        if given == parts && parts > 0 {
            moves.insert(value.from.clone(), value.identifier.clone());
        } else if origin.layer() == Layer::Project && !baseline {
            let message = format!(
                "`identifier` names {given}, but the primary identifier of {} has {parts}",
                resource.type_name
            );
            errors
                .push(origin.error(message, "name one classic attribute for each part, in order"));
        }
    }
    moves.into_iter().map(|(from, identifier)| Move { from, identifier }).collect()
}
