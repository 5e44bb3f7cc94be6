//! What is inferred from a resource's model: its behaviours, and what the provider adds to it.

use rayon::prelude::*;

use super::{arguments, behaviour};
use crate::load::Inputs;
use crate::load::overrides::Entry;
use crate::load::overrides::additions::MovedOverride;
use crate::model::origin::Layer;
use crate::model::supplement::{Move, Supplement, Supplements};
use crate::model::{Provider, Resource};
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
    let [region_name, match_name] = inputs.lock.argument_names(resource);
    let supplement = Supplement {
        behaviours: behaviours.unwrap_or_default(),
        region_name,
        match_name,
        secrets: arguments::secrets(resource),
        moves: moves(resource, &additions.moves, &mut errors),
        warnings,
    };
    errors.or(supplement)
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
