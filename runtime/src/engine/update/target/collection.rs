//! The target of a map or a list: the planned entries, and those that are not the plan's to remove.

use super::{Builder, Sides};
use crate::engine::compare::{self, Mode};
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::node::{Data, NULL, Node, Owner};
use crate::engine::pairing::{self, Pairs};
use crate::engine::site::Site;
use crate::engine::update::mend::mend;
use crate::engine::update::protected::is_protected;
use crate::engine::update::refusals::Condition;

impl Builder<'_, '_> {
    pub(super) fn map(&mut self, site: Site, sides: Sides) -> Document {
        let Sides { planned, prior, live, .. } = sides;
        let is_unplanned = |key: &str| planned.get(key).is_null();
        let is_ours = |key: &str| {
            !prior.get(key).is_null() && !compare::is_unconfigured_setting(site, prior.get(key))
        };
        let mut entries = Vec::new();
        for (key, entry) in live.members().filter(|(key, _)| is_unplanned(key) && !is_ours(key)) {
            let alone = Document::object([(key, entry.clone())]);
            if site.is_system_tag(Some(key), &NULL)
                || !self.sieve.drops_read(site, &alone, || Condition::Added(key.clone()))
            {
                entries.push((key, entry.clone()));
            }
        }
        let removed = prior.members().filter(|(key, _)| is_unplanned(key) && is_ours(key));
        for (key, _) in planned.members().chain(removed) {
            let (site, sides) = (site.property(key), sides.get(key, key));
            entries.push((key, self.below("*", |it| it.value(site, sides))));
        }
        Document::object(entries)
    }

    pub(super) fn list(&mut self, site: Site, sides: Sides) -> Document {
        let (Sides { planned, prior, live, .. }, element) = (sides, site.element());
        let lists = Lists::new(site, sides);
        self.target.is_needed |= !lists.removed.is_empty() || lists.is_reordered();

        let mut elements = Vec::new();
        for (index, planned) in planned.elements().iter().enumerate() {
            let partner = lists.pairs.theirs(index);
            let live = partner.map_or(&Document::Null, |index| &live.elements()[index]);
            let mut sides =
                Sides { planned, prior: prior.at(lists.earlier.theirs(index)), live, ..sides };
            if !lists.keeps_drift && sides.has_vanished(element) {
                sides.prior = &NULL;
            }
            self.target.is_needed |= partner.is_none() && sides.prior.is_null();
            elements.push((partner, self.below("*", |it| it.value(element, sides))));
        }
        let mut kept = Vec::new();
        for index in lists.pairs.theirs_alone() {
            let reported = &lists.reported.elements()[index];
            let is_kept = match lists.current.ours(index) {
                Some(known) => compare::is_unconfigured_setting(site, &prior.elements()[known]),
                None if lists.keeps_drift => true,
                None => {
                    [prior, planned].iter().any(|it| compare::is_hidden(site, it, None, reported))
                }
            };
            if is_kept {
                kept.push((Some(index), self.addition(site, reported, &live.elements()[index])));
            }
        }
        let mut elements = pairing::interleave(elements, kept);
        if !lists.is_ordered || (lists.keeps_drift && !lists.pairs.keeps_order()) {
            elements.sort_by_key(|(partner, _)| partner.unwrap_or(usize::MAX));
        }
        let elements = elements.into_iter().map(|(_, element)| element);
        Document::List(elements.filter(|element| !element.is_null()).collect())
    }

    /// An element that someone else added, unless a refusal has named it by its key.
    fn addition(&mut self, list: Site, reported: &Node, live: &Document) -> Document {
        let site = list.element();
        let mut keys = pairing::key_names(site).into_iter().map(|name| reported.get(name));
        let alone = Document::List(vec![live.clone()]);
        if let Some(key) = keys.find_map(Node::as_str).or(reported.as_str())
            && !is_protected(site, live)
            && self.sieve.drops_read(list, &alone, || Condition::Added(key.to_owned()))
        {
            return Document::Null;
        }
        self.below("*", |it| mend(site, live, it.sieve))
    }
}

/// How the planned list, the one in state and the one in the read line up.
struct Lists {
    reported: Node,
    /// The plan with state.
    earlier: Pairs,
    /// State with the read.
    current: Pairs,
    /// The plan with the read.
    pairs: Pairs,
    /// The elements of state that the plan removes.
    removed: Vec<usize>,
    is_ordered: bool,
    /// What someone else has changed since the plan can stay beside what the plan changes.
    keeps_drift: bool,
}

impl Lists {
    fn new(site: Site, sides: Sides) -> Self {
        let (Sides { comparison, planned, prior, live }, element) = (sides, site.element());
        let reported = live.elements().iter().map(|each| convert::read(element, each));
        let reported = Node::new(Data::List(reported.collect()), Owner::Service);
        // State links the two: it has the plan's unchanged spelling, and knows the service's.
        let earlier = comparison.origins(site, planned, prior);
        let current = comparison.pairs(site, prior, &reported);
        let (wanted, found) = (planned.elements(), reported.elements());
        let is_new = |theirs: usize| current.ours(theirs).is_none();
        let id = |each: &Node| compare::extra_id(site, each);
        let pairs = Pairs::none(wanted.len(), found.len())
            .by_choice(|ours| current.theirs(earlier.theirs(ours)?))
            .first_fit([wanted, found], |a, b| {
                is_new(b) && comparison.agrees(element, &wanted[a], &found[b])
            })
            .by_key(|a| id(&wanted[a]), |b| id(&found[b]), |_, b| is_new(b));

        let mut removed = earlier.theirs_alone();
        removed.retain(|index| !compare::is_unconfigured_setting(site, &prior.elements()[*index]));
        // A guess that order means nothing must not decide where an edit puts an element.
        let is_ordered = comparison.order_matters(site, prior, &reported)
            || (!planned.is_identical(prior)
                && comparison.with_mode(Mode::Edit).order_matters(site, planned, prior));
        let keeps_drift = if is_ordered {
            removed.is_empty() && earlier.ours_alone().is_empty() && earlier.keeps_order()
        } else {
            // If what the plan removes has gone already, a newcomer may be that element, changed.
            removed.iter().all(|index| current.theirs(*index).is_some())
        };
        Self { reported, earlier, current, pairs, removed, is_ordered, keeps_drift }
    }

    fn is_reordered(&self) -> bool {
        self.is_ordered
            && !self.keeps_drift
            && !(self.earlier.keeps_order() && self.pairs.keeps_order())
    }
}
