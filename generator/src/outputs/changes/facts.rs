//! Compares what is known of a service beyond its schema.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::difference::joined;
use crate::load::policy::{Class, Rule};
use crate::model::behaviour::{Behaviour, Kind, Path};
use crate::model::{Place, Presence, Replace, Resource};
use crate::outputs::docs;
use crate::support::pointer;

/// Keeping an attribute changes its flags and its facts, and so does its return. To a user each is
/// one event, which takes the place of all else that is said of the attribute, but for breaks.
pub(super) fn fold_withdrawals(changes: &mut Vec<Change>) {
    let is_event =
        |it: &Change| matches!(it.rule, Rule::AttributeWithdrawn | Rule::AttributeRestored);
    let events = changes.iter().filter(|change| is_event(change));
    let parents: Vec<_> = events.filter_map(|it| it.attribute.clone()).collect();
    changes.retain(|change| {
        let path = change.attribute.as_deref().unwrap_or_default();
        let is_within = parents.iter().any(|parent| pointer::is_within(path, parent, '.'));
        !is_within || is_event(change) || change.rule.default_class() == Class::Breaking
    });
}

/// The attributes that start or stop blocking updates.
pub(super) fn blocked_updates(resources: [&Resource; 2], places: &[Vec<Place>; 2]) -> Vec<Change> {
    if places[1].iter().all(|it| it.presence == Presence::ReadOnly || it.replace == Replace::Always)
    {
        return Vec::new();
    }
    let [before, after] = resources.map(Resource::blocked_by);
    // One inside an object blocks only the resources that have the object.
    let is_blocked = |blockers: &[String], path: &str| {
        blockers.iter().any(|blocker| match blocker.rsplit_once('.') {
            Some((parent, _)) => path.strip_prefix(parent).is_some_and(|it| it.starts_with('.')),
            None => true,
        })
    };
    let was_reachable = |path: &str| {
        let is_settable =
            |it: &Place, parent| it.path == parent && it.presence != Presence::ReadOnly;
        path.rsplit_once('.')
            .is_none_or(|(parent, _)| places[0].iter().any(|it| is_settable(it, parent)))
    };
    let blocked = after.iter().filter(|path| !is_blocked(&before, path) && was_reachable(path));
    let unblocked = before.iter().filter(|path| !is_blocked(&after, path));
    (blocked.map(|path| Rule::UpdatesBlocked.found_at(path)))
        .chain(unblocked.map(|path| Rule::UpdatesUnblocked.found_at(path)))
        .collect()
}

/// The rule under which a fact is reported, unless another part of the report speaks for it.
fn rule_for(kind: &Kind) -> Option<Rule> {
    match kind {
        Kind::BlocksUpdates => None,
        // A usual value is never planned or sent.
        Kind::Usual(_) => Some(Rule::DocsChanged),
        Kind::Follows(_) | Kind::FollowsEveryUpdate => Some(Rule::UpdateEffectChanged),
        Kind::Withdrawn => Some(Rule::AttributeWithdrawn),
        Kind::Advice(_) => Some(Rule::WarningsChanged),
        _ => Some(Rule::BehaviourChanged),
    }
}

/// The facts of one place under one rule, by what tells them apart.
type Facts<'a> = BTreeMap<String, &'a Behaviour>;

fn by_place(resource: &Resource) -> BTreeMap<(&Path, Rule), Facts<'_>> {
    let mut all = BTreeMap::<_, Facts>::new();
    for fact in &resource.facts {
        if let Some(rule) = rule_for(&fact.kind) {
            // Of the basis, only whether it is a guess bears on a plan.
            let guessed = if fact.basis.is_guess() { " (guessed)" } else { "" };
            all.entry((&fact.path, rule))
                .or_default()
                .insert(format!("{}{guessed}", fact.kind), fact);
        }
    }
    all
}

/// `places` are those of the two resources. The facts of an attribute that has come or gone are
/// not changes of their own.
pub(super) fn compare(resources: [&Resource; 2], places: &[Vec<Place>; 2]) -> Vec<Change> {
    let [old_places, new_places]: [BTreeMap<_, _>; 2] = places.each_ref().map(|places| {
        places.iter().filter_map(|it| Some((pointer::properties(&it.pointer)?, it))).collect()
    });
    let ([old, new], none) = (resources.map(by_place), Facts::new());
    let change = |key @ &(path, rule): &(&Path, Rule)| {
        let facts @ [was, now] = [&old, &new].map(|all| all.get(key).unwrap_or(&none));
        if was.keys().eq(now.keys()) {
            return None;
        }
        let change = difference(rule, resources, facts);
        let names: Vec<_> = path.iter().filter(|name| *name != "*").cloned().collect();
        if names.is_empty() {
            return Some(change);
        }
        // The path may go on inside a JSON string.
        let depth = |places: &BTreeMap<Vec<String>, _>| {
            (1..=names.len()).rev().find(|&depth| places.contains_key(&names[..depth]))
        };
        let depth = depth(&new_places).filter(|found| depth(&old_places) == Some(*found))?;
        let place = new_places[&names[..depth]];
        let json_path = names[depth..].to_vec();
        if !json_path.is_empty() && place.attribute.ty.nested_shape().is_some() {
            return None;
        }
        let (attribute, pointer) = (Some(place.path.clone()), Some(place.pointer.clone()));
        Some(Change { attribute, pointer, json_path, ..change })
    };
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter().filter_map(change).collect()
}

fn difference(rule: Rule, [old, new]: [&Resource; 2], [was, now]: [&Facts; 2]) -> Change {
    if rule == Rule::AttributeWithdrawn {
        return if now.is_empty() { Rule::AttributeRestored.found() } else { rule.found() };
    }
    let lost = || was.iter().filter(|(key, _)| !now.contains_key(*key));
    let gained = || now.iter().filter(|(key, _)| !was.contains_key(*key));
    let mut clauses = Vec::new();
    for (_, fact) in gained() {
        let is_old = lost().any(|(_, earlier)| earlier.kind == fact.kind);
        let lead = match (is_old, fact.basis.is_guess()) {
            (false, _) => "now",
            (true, false) => "now known for certain",
            (true, true) => "now only a guess",
        };
        clauses.push(format!("{lead}: {}", docs::fact_in_words(new, fact)));
    }
    for (_, fact) in lost().filter(|(_, fact)| gained().all(|(_, it)| it.kind != fact.kind)) {
        clauses.push(format!("no longer: {}", docs::fact_in_words(old, fact)));
    }
    let clauses: Vec<_> = clauses.iter().map(|clause| clause.trim_end_matches('.')).collect();
    rule.with(joined(lost().map(|(key, _)| key)), joined(gained().map(|(key, _)| key)))
        .saying(clauses.join("; "))
}
