//! From resolved schemas to the model. Every decision is made here, and records its reason.
//!
//! # Which schemas become resources
//!
//! Every type with create, read and delete handlers becomes a resource. `ccforge generate --verbose`
//! names the others. `ccforge explain` prints the reason for each decision below, and an override
//! corrects it.

mod arguments;
mod attribute;
mod behaviour;
mod budget;
mod defaults;
mod identifier;
mod kept;
mod marks;
mod members;
mod moves;
mod resource;
mod retype;
mod sensitive;
mod shape_names;
mod shapes;
mod slips;
mod tags;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::load::Inputs;
use crate::load::cfn::{Schema, is_meant_as_schema};
use crate::model::{Fact, Provider, Resource, Skipped, Slip};
use crate::support::names;
use crate::{Error, Errors, Result, TYPES_DIR};

enum Outcome {
    Resource(Box<Resource>),
    Skipped(Skipped),
}

pub fn provider(inputs: Inputs) -> Result<Provider> {
    let included = inputs.config.types.filter()?;
    let infer_file = |&(file, bytes): &(&str, &[u8])| -> Result<_> {
        let schema = Schema::parse(file, bytes)?;
        let type_name = schema.type_name.clone();
        let skip = |lacks_handlers, reason| {
            Ok(Outcome::Skipped(Skipped { type_name: type_name.clone(), lacks_handlers, reason }))
        };
        if !included(&type_name) {
            let outcome = skip(false, "ccforge.toml leaves it out".into());
            return Ok((type_name, outcome, Vec::new()));
        }
        let (mut slips, mut warnings) = (slips::find(&schema), Vec::new());
        let outcome = match resource::missing_handlers(&schema) {
            Some(reason) => skip(true, reason),
            None => resource::infer(schema, inputs, &mut warnings)
                .map(|it| Outcome::Resource(Box::new(it))),
        };
        slips.extend(warnings.into_iter().map(|error| Slip { error, loses_a_flag: false }));
        Ok((type_name, outcome, slips))
    };
    let files: Vec<_> = inputs
        .sources
        .under(TYPES_DIR)
        .filter(|(file, bytes)| is_meant_as_schema(file, bytes))
        .collect();
    let results: Vec<_> = files.par_iter().map(infer_file).collect();

    let mut errors = Errors::default();
    let mut files_by_type = BTreeMap::new();
    let config = &inputs.config.provider;
    let (name, source, version) = (config.name.clone(), config.source(), config.version.clone());
    let mut provider = Provider { name, source, version, ..Provider::default() };
    for ((file, _), result) in files.into_iter().zip(results) {
        let Some((type_name, outcome, slips)) = errors.keep(result) else { continue };
        if let Some(other) = files_by_type.insert(type_name.clone(), file) {
            let message = format!("{type_name} is also defined in {other}");
            errors.push(Error::new(file, message, "remove one of the two files").at("/typeName"));
        }
        // A slip is the likeliest cause of an error beside it.
        if outcome.is_err() {
            errors.0.extend(slips.iter().map(|slip| slip.error.clone()));
        }
        provider.slips.extend(slips.iter().map(|slip| slip.error.clone()));
        let is_ours = |slip: &Slip| slip.error.file != file || !type_name.starts_with("AWS::");
        provider.own_slips.extend(slips.into_iter().filter(is_ours));
        match errors.keep(outcome) {
            Some(Outcome::Resource(resource)) => provider.resources.push(*resource),
            Some(Outcome::Skipped(skipped)) => provider.skipped.push(skipped),
            None => {}
        }
    }
    provider.skipped.sort_by(|a, b| a.type_name.cmp(&b.type_name));
    settle_names(&mut provider.resources, inputs);
    provider.resources.sort_by(|a, b| a.name.cmp(&b.name));
    errors.or(provider)
}

/// Gives every resource and plural data source a name of its own. Released types choose first.
fn settle_names(resources: &mut [Resource], inputs: Inputs) {
    let pins = |resource: &Resource| inputs.lock.types.get(&resource.type_name);
    resources.sort_by_cached_key(|resource| (pins(resource).is_none(), resource.type_name.clone()));
    let released = resources.partition_point(|resource| pins(resource).is_some());
    let (released, new) = resources.split_at_mut(released);
    let prefix = &inputs.config.provider.name;
    let mut taken = names::Taken::default();
    for group in [released, new] {
        for resource in group.iter_mut() {
            let pinned = pins(resource).and_then(|pins| pins.stem.as_deref());
            let stem = taken.claim_or_number(pinned.unwrap_or(&resource.stem));
            if stem != resource.stem {
                resource.reasons.insert(Fact::Name, "another type has its usual name".into());
            }
            resource.name = format!("{prefix}_{stem}");
            resource.stem = stem;
        }
        for resource in group {
            let pinned = pins(resource).and_then(|pins| pins.plural_stem.clone());
            let Some(listing) = &mut resource.listing else { continue };
            let overridden = Some(listing.plural_name.clone()).filter(|name| !name.is_empty());
            let mut stem = overridden.or(pinned).unwrap_or_else(|| names::plural(&resource.stem));
            if !taken.claim(&stem) {
                stem = taken.claim_or_number(&format!("{}_plural", resource.stem));
                let reason = "another data source has its usual name";
                resource.reasons.insert(Fact::PluralName, reason.into());
            }
            listing.plural_name = format!("{prefix}_{stem}");
        }
    }
}
