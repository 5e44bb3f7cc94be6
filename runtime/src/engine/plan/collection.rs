//! Plans a list, a set or a map that changes.

use super::unknowns::could_agree;
use super::{Cursor, Planner};
use crate::diagnostic::Step;
use crate::engine::compare;
use crate::engine::node::{Data, Node, Origin};
use crate::engine::pairing::Pairs;

impl Planner {
    pub(super) fn list(&mut self, at: &Cursor, config: &Node, prior: &Node) -> Data {
        let pairs = at.comparison.pairs(at.site, config, prior);
        if !pairs.keeps_order() && at.comparison.order_matters(at.site, config, prior) {
            self.changed(at);
        }
        for gone in pairs.theirs_alone().into_iter().map(|index| &prior.elements()[index]) {
            if !compare::is_unconfigured_setting(at.site, gone) {
                self.dropped(&Cursor { site: at.site.element(), ..at.clone() }, gone);
            }
        }
        let has_doubt = !config.is_known() && !prior.is_empty();
        let is_contested = has_doubt && is_contested(at, config, prior, &pairs);
        let elements = config.elements().iter().enumerate().map(|(index, element)| {
            let before = prior.at(pairs.theirs(index));
            let mut at = at.descend(at.site.element(), at.site.step(index));
            at.verbatim = true;
            at.undecided |=
                is_contested || (has_doubt && !at.comparison.agrees(at.site, element, before));
            let mut planned = self.entry(&at, element, before);
            if matches!(planned.data, Data::Object(_)) && !prior.is_empty() {
                planned.note.origin = Some(pairs.theirs(index).map_or(Origin::New, Origin::Index));
            }
            planned
        });
        Data::List(elements.collect())
    }

    pub(super) fn map(&mut self, at: &Cursor, config: &Node, prior: &Node) -> Data {
        let entry_at = |key: &String| Cursor {
            verbatim: true,
            ..at.descend(at.site.element(), Step::Key(key.clone()))
        };
        for (key, gone) in prior.members().filter(|(key, _)| config.get(key).is_null()) {
            if !compare::is_unconfigured_setting(at.site, gone) {
                self.dropped(&entry_at(key), gone);
            }
        }
        let entries = config
            .members()
            .map(|(key, entry)| (key.clone(), self.entry(&entry_at(key), entry, prior.get(key))));
        Data::Object(entries.collect())
    }

    /// Plans an element or a map's entry. Unlike an attribute, an empty one is more than an absent one.
    fn entry(&mut self, at: &Cursor, config: &Node, prior: &Node) -> Node {
        if prior.is_null() && !config.is_null() && config.is_empty() && !self.is_trusting {
            self.changed(at);
        }
        self.value(at, config, prior)
    }
}

/// Whether an element with unknown values may turn out to take the partner of a known one.
fn is_contested(at: &Cursor, config: &Node, prior: &Node, pairs: &Pairs) -> bool {
    let elements = config.elements().iter().enumerate();
    let (known, open): (Vec<_>, Vec<_>) = elements.partition(|(_, each)| each.is_known());
    let mut taken = known.into_iter().filter_map(|(index, _)| pairs.theirs(index));
    taken.any(|partner| {
        let partner = &prior.elements()[partner];
        open.iter().any(|(_, each)| could_agree(at.comparison, at.site.element(), each, partner))
    })
}
