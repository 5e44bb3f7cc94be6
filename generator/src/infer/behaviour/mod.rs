//! The facts of one type: what its schema gives away, and then what overrides state.
//!
//! # Facts
//!
//! A schema does not say that a list comes back sorted, or that sending a value again redeploys it.
//! So each resource has facts by place. The rules below infer some from the names, descriptions and
//! shapes of one type, and do not look into JSON strings. Overrides state the rest: usual values,
//! resets, what reads report, and what a delete would use. Each fact has a basis.
//!
//! | Basis | Means |
//! |---|---|
//! | from the schema | A keyword or a description says so. |
//! | guessed | A name or a shape suggests it. |
//! | observed | It was seen on AWS. |
//! | documented | AWS's documentation, or a source that is made from it, says so. |
//! | model-labelled | A language model wrote it from its knowledge of the service. It is untried against AWS. |
//! | stated | A project's override that gives no basis. |
//!
//! What is guessed or model-labelled may excuse what the service reports, and never an edit.

mod advice;
mod collection;
mod derived;
mod follows;
mod member;
mod resend;
mod spelling;
mod stated;
mod table;
mod target;
mod twins;
mod words;

use self::collection::{extended, holds_tags, key, order};
use self::member::Member;
use self::table::Table;
use self::target::Target;
use super::marks::Remarks;
use crate::load::overrides::statements::Statements;
use crate::load::overrides::{Entry, KeptOverride};
use crate::model::behaviour::{Basis, Behaviour, Kind};
use crate::model::{Presence, Resource};

/// A rule compares a member with its siblings, as far as this many to each side in the order of
/// their names. That is all of them in any of AWS's objects, and keeps a larger one linear.
const REACH: usize = 200;

/// The facts in force. Overrides that do not apply go into the report.
pub fn facts(
    resource: &Resource,
    overrides: &Statements,
    kept: &[&Entry<KeptOverride>],
    report: &mut Remarks,
) -> Vec<Behaviour> {
    let mut table = Table::default();
    let top_level = Member::top_level(resource);
    infer(&top_level, &mut table);
    table.put_all(collection::own_tags(resource));
    for entry in &overrides.behaviours {
        stated::apply(resource, entry, &mut table, report);
    }
    for entry in &overrides.rules {
        advice::apply(resource, entry, &mut table, report);
    }
    follows::spare_retagging(&top_level, &mut table);
    kept.iter().for_each(|entry| withdraw(resource, entry, &mut table));
    table.into_sorted()
}

/// Applies the rules to the members of one object, and to all below them. JSON is not entered,
/// since its shapes may recur without end.
fn infer(all: &[Member], table: &mut Table) {
    for (index, site) in all.iter().enumerate() {
        let members = &all[index.saturating_sub(REACH)..all.len().min(index + REACH)];
        if site.attribute.presence == Presence::ReadOnly {
            table.put_all(follows::infer(site, members));
            infer_structure(site, table);
            continue;
        }
        if site.is_updatable() {
            twins::infer(site, members, table);
            table.put_all(resend::infer(site, members));
        }
        if site.attribute.write_only {
            infer_block(site, table);
            infer_structure(site, table);
            continue;
        }
        spelling::infer(site, members, table);
        for rule in [key, holds_tags, order, extended] {
            table.put_all(rule(site));
        }
        derived::infer(site, members, table);
        infer(&site.members(), table);
    }
}

/// Below what is read-only or write-only, the provider still pairs elements and passes over tags.
fn infer_structure(site: &Member, table: &mut Table) {
    table.put_all(key(site).into_iter().chain(holds_tags(site)));
    site.members().iter().for_each(|member| infer_structure(member, table));
}

/// Only a member of what reads report goes missing: a write-only object can be left out whole.
fn infer_block(site: &Member, table: &mut Table) {
    if site.create_only
        && site.attribute.presence == Presence::Required
        && site.resource.updatable()
    {
        table.put(site.fact(Kind::BlocksUpdates, "it is required, write-only and create-only"));
    }
}

/// Nothing that the service does bears on a kept attribute, which it never sees.
fn withdraw(resource: &Resource, entry: &Entry<KeptOverride>, table: &mut Table) {
    let Entry { origin, value, .. } = entry;
    let Some(Target { path, .. }) = Target::find(resource, &value.pointer) else { return };
    table.remove_everywhere(|fact| fact.path.starts_with(&path));
    let (reason, origin) = (value.reason.clone().into(), Some(origin.clone()));
    let (kind, basis) = (Kind::Withdrawn, Basis::Stated);
    table.put(Behaviour { path, kind, basis, reason, source: None, origin });
}
