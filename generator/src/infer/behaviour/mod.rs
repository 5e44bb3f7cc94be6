//! The table of behaviours of one type: what its schema gives away, and then what overrides state.

mod collection;
mod derived;
mod follows;
mod resend;
mod site;
mod spelling;
mod stated;
mod table;
mod target;
mod twins;
mod words;

use self::site::Site;
use self::table::Table;
use crate::load::behaviour::BehaviourOverride;
use crate::load::overrides::Entry;
use crate::model::behaviour::Behaviour;
use crate::model::{Presence, Resource};
use crate::{Error, Errors, Result};

/// Infers the table, and applies `entries`, which come weakest first.
pub fn table(
    resource: &Resource,
    entries: &[Entry<BehaviourOverride>],
    warnings: &mut Vec<Error>,
) -> Result<Vec<Behaviour>> {
    let mut table = Table::default();
    infer(&Site::top_level(resource), &mut table);
    collection::infer_own_tags(resource, &mut table);
    let mut errors = Errors::default();
    for entry in entries {
        stated::apply(resource, entry, &mut table, warnings, &mut errors);
    }
    errors.or(table.into_sorted())
}

/// Applies the rules to the members of one object, and to all that reads show below them. JSON is
/// not entered, since its shapes may recur without end.
fn infer(members: &[Site], table: &mut Table) {
    for site in members {
        if site.attribute.presence == Presence::ReadOnly {
            follows::infer(site, members, table);
            continue;
        }
        if site.is_updatable() {
            twins::infer(site, members, table);
            resend::infer(site, members, table);
        }
        if site.attribute.write_only {
            continue;
        }
        spelling::infer(site, members, table);
        collection::infer(site, table);
        derived::infer(site, members, table);
        infer(&site.members(), table);
    }
}
