//! The target of a map or a list: the planned entries, and those that are the service's to keep.

use super::{Builder, Sides};
use crate::engine::compare::{self, Comparison, Mode};
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::node::{Data, NULL, Node, Owner};
use crate::engine::pairing::{self, Pairs};
use crate::engine::site::Site;
use crate::engine::update::mend::mend;
use crate::engine::update::protected::is_protected;
use crate::engine::update::refusals::Condition;

impl Builder<'_, '_> {
    pub(super) fn map<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        sides: Sides<'a>,
    ) -> Document {
        let Sides { planned, prior, live } = sides;
        let is_unplanned = |key: &str| planned.get(key).is_null();
        let is_ours = |key: &str| {
            !prior.get(key).is_null() && !compare::is_unconfigured_setting(site, prior.get(key))
        };
        let mut entries = Vec::new();
        for (key, entry) in live.members().filter(|(key, _)| is_unplanned(key) && !is_ours(key)) {
            let is_kept = !prior.get(key).is_null()
                || [prior, planned].iter().any(|it| compare::is_hidden(site, it, Some(key), &NULL));
            self.is_needed |= !is_kept;
            let is_system = site.is_system_tag(Some(key), &NULL);
            if is_kept && (is_system || !self.sieve.drops(|| Condition::Added(key.clone()))) {
                entries.push((key, entry.clone()));
            }
        }
        let removed = prior.members().filter(|(key, _)| is_unplanned(key) && is_ours(key));
        for (key, _) in planned.members().chain(removed) {
            let (site, sides) = (site.property(key), sides.get(key, key));
            entries.push((key, self.below("*", |it| it.value(comparison, site, sides))));
        }
        Document::object(entries)
    }

    pub(super) fn list<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        sides: Sides<'a>,
    ) -> Document {
        let (Sides { planned, prior, live }, element) = (sides, site.element());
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

        let mut elements = Vec::new();
        for (index, planned) in wanted.iter().enumerate() {
            let partner = pairs.theirs(index);
            let live = partner.map_or(&Document::Null, |index| &live.elements()[index]);
            let prior = prior.at(earlier.theirs(index));
            self.is_needed |=
                partner.is_none() && (prior.is_null() || !comparison.agrees(element, prior, &NULL));
            let sides = Sides { planned, prior, live };
            elements.push((partner, self.below("*", |it| it.value(comparison, element, sides))));
        }
        // A guess that order means nothing must not decide where an edit puts an element.
        let is_ordered = comparison.order_matters(site, prior, &reported)
            || (!planned.is_identical(prior)
                && comparison.with_mode(Mode::Edit).order_matters(site, planned, prior));
        let is_setting =
            |index: usize| compare::is_unconfigured_setting(site, &prior.elements()[index]);
        self.is_needed |= !earlier.theirs_alone().into_iter().all(is_setting)
            || (is_ordered && !(pairs.keeps_order() && earlier.keeps_order()));
        let mut kept = Vec::new();
        for index in pairs.theirs_alone() {
            let is_hidden = |ours: &&Node| compare::is_hidden(site, ours, None, &found[index]);
            if current
                .ours(index)
                .map_or_else(|| [prior, planned].iter().any(is_hidden), is_setting)
            {
                kept.push((
                    Some(index),
                    self.addition(element, &found[index], &live.elements()[index]),
                ));
            } else {
                self.is_needed = true;
            }
        }
        let mut elements = pairing::interleave(elements, kept);
        if !is_ordered {
            elements.sort_by_key(|(partner, _)| partner.unwrap_or(usize::MAX));
        }
        let elements = elements.into_iter().map(|(_, element)| element);
        Document::List(elements.filter(|element| !element.is_null()).collect())
    }

    /// An element that the service added, unless a refusal has named it by its key.
    fn addition(&mut self, site: Site, reported: &Node, live: &Document) -> Document {
        let mut keys = pairing::key_names(site).into_iter().map(|name| reported.get(name));
        let key = keys.find_map(Node::as_str).or(reported.as_str());
        if let Some(key) = key.filter(|_| !is_protected(site, live))
            && self.sieve.drops(|| Condition::Added(key.to_owned()))
        {
            return Document::Null;
        }
        self.below("*", |it| mend(site, live, it.sieve))
    }
}
