//! The changes of ownership that private state must not lose, when a plan changes nothing else.

use std::collections::BTreeSet;

use crate::diagnostic::Path;
use crate::engine::compare::Comparison;
use crate::engine::memory::History;
use crate::engine::node::{Node, Owner};
use crate::engine::site::{Kind, Site, dotted, dotted_member};
use crate::value::Value;

/// The value of `managed_attributes`: the configured attributes, and the nested ones that change hands.
pub fn names(planned: &Node, mut changes: BTreeSet<String>) -> Value {
    changes.retain(|place| place.contains('.'));
    let configured = planned.members().filter(|(_, member)| member.is_configured());
    changes.extend(configured.map(|(name, _)| name.clone()));
    Value::List(changes.into_iter().map(Value::String).collect())
}

pub struct Ownership<'a> {
    pub comparison: Comparison<'a>,
    pub history: &'a History,
}

impl Ownership<'_> {
    /// The attributes that a plan takes over or gives up. It holds the same data as the prior state.
    pub fn changes(&self, root: Site, planned: &Node, prior: &Node) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        self.collect(root, &Path::default(), planned, prior, &mut found);
        found
    }

    fn collect(
        &self,
        site: Site,
        path: &Path,
        planned: &Node,
        prior: &Node,
        found: &mut BTreeSet<String>,
    ) {
        let changes_hands = match planned.is_configured() {
            true => self.is_worth_taking(site, path, prior),
            false => is_worth_releasing(site, prior),
        };
        if changes_hands {
            found.insert(dotted(path));
        }
        for (planned, prior) in planned.elements().iter().zip(prior.elements()) {
            self.collect(site.element(), path, planned, prior, found);
        }
        for (name, member) in prior.members().filter(|_| !site.is_tag()) {
            let path = below(site, path, name);
            self.collect(site.child(name), &path, planned.get(name), member, found);
        }
    }

    /// Whether there could be such changes once the configuration is known. It pairs no elements,
    /// since unknown values may change how they pair.
    pub fn may_change(&self, root: Site, config: &Node, prior: &Node) -> bool {
        let mut places = Places::default();
        places.collect(root, "", config);
        self.may_change_below(&places, root, &Path::default(), prior, false)
    }

    fn may_change_below(
        &self,
        places: &Places,
        site: Site,
        path: &Path,
        prior: &Node,
        is_open: bool,
    ) -> bool {
        let place = dotted(path);
        let is_open = is_open || places.unknown.contains(&place);
        let may_be_set = is_open || places.set.contains(&place);
        let may_be_unset = is_open || places.unset.contains(&place);
        let descend =
            |site, path: &Path, it| self.may_change_below(places, site, path, it, is_open);
        (may_be_set && self.is_worth_taking(site, path, prior))
            || (may_be_unset && is_worth_releasing(site, prior))
            || prior.elements().iter().any(|each| descend(site.element(), path, each))
            || (!site.is_tag()
                && prior
                    .members()
                    .any(|(name, each)| descend(site.child(name), &below(site, path, name), each)))
    }

    /// Whether deleting a line that matched this value would have something to undo.
    fn is_worth_taking(&self, site: Site, path: &Path, prior: &Node) -> bool {
        if site.is_root() || site.read_only || site.is_required() {
            return false;
        }
        if prior.note.owner != Owner::Service || site.is_blank(prior) {
            return false;
        }
        !self.comparison.is_usual(site, prior) && !self.history.filled.covers(site, path, prior)
    }
}

/// Whether a value that someone else sets here later would be mistaken for one of ours.
fn is_worth_releasing(site: Site, prior: &Node) -> bool {
    prior.is_configured()
        && site.attribute().is_some()
        && !site.is_protected()
        && (site.is_blank(prior) || site.may_drift())
}

fn below(site: Site, path: &Path, name: &str) -> Path {
    match site.kind() {
        Kind::Object(_) => path.attribute(name),
        _ => path.clone(),
    }
}

/// What a configuration does with each attribute, in any element.
#[derive(Default)]
struct Places {
    set: BTreeSet<String>,
    unset: BTreeSet<String>,
    unknown: BTreeSet<String>,
}

impl Places {
    fn collect(&mut self, site: Site, place: &str, config: &Node) {
        if config.is_null() {
            self.unset.insert(place.to_owned());
            return;
        }
        if config.is_unknown() {
            self.unknown.insert(place.to_owned());
            return;
        }
        self.set.insert(place.to_owned());
        for (each, member) in site.members() {
            self.collect(member, &dotted_member(place, each.name), config.get(each.name));
        }
        if matches!(site.kind(), Kind::List | Kind::Map) {
            config.children().for_each(|each| self.collect(site.element(), place, each));
        }
    }
}
