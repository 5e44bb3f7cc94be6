//! Settles a map or a list: its planned entries, those that the read has beside them, and its order.

use super::difference::Difference;
use super::{Cursor, Settler, Sides};
use crate::diagnostic::Step;
use crate::engine::node::{Data, Node, Owner, Report};
use crate::engine::pairing::{self, Pairs};
use crate::engine::site::Site;
use crate::engine::{compare, refresh};
use crate::schema::Trust;

/// Why a read has an entry that the plan has not.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    /// The update was to remove it.
    Lingering,
    /// It came between the plan and the update.
    Drift,
    /// The service added it before, and state leaves it out.
    Known,
    New,
}

impl Settler {
    pub(super) fn map(&mut self, at: &Cursor, sides: Sides) -> Node {
        let (site, Sides { planned, before, found, live }) = (at.site, sides);
        // Each key is a setting of its own, which reads may leave out for having its default.
        let has_tags = site.holds_tags() && (at.is_reported(sides) || !live.is_empty());
        let is_expected = has_tags || site.table.is_reported();
        let entries = planned.members().map(|(key, _)| {
            let at = at.descend(site.element(), Step::Key(key.clone()), is_expected);
            (key.clone(), self.value(&at, sides.get(key)))
        });
        let mut state = Node::new(Data::Object(entries.collect()), planned.note.owner);
        for (key, entry) in live.members().filter(|(key, _)| planned.get(key).is_null()) {
            let old = before.get(key);
            let was_ours = !old.is_null() && was_ours(site, old);
            // A setting that is taken out of an extended map stays, with the service's own value.
            let lingers = site.extended().is_none() || at.shows(site.element(), old, entry);
            let extra = if was_ours && lingers {
                Extra::Lingering
            } else if compare::is_hidden(site, before, Some(key), entry) {
                Extra::Known
            } else if old.is_null() && !found.get(key).is_null() {
                Extra::Drift
            } else {
                Extra::New
            };
            self.extra(at, &mut state, Some(key), entry, extra);
        }
        state
    }

    pub(super) fn list(&mut self, at: &Cursor, sides: Sides) -> Node {
        let (site, Sides { planned, before, found, live }) = (at.site, sides);
        let earlier = at.comparison.origins(site, planned, before);
        let seen = at.comparison.pairs(site.as_settable(), before, found);
        let pairs = at.comparison.pairs(site.as_settable(), planned, live);
        let extras = explain_extras(at, sides, [&earlier, &seen, &pairs]);
        let pairs = pair_respelled(pairs, planned, live, &extras);

        // With a new entry that nothing explains, the service may have rewritten the list.
        let is_rewritten = pairs.theirs_alone().into_iter().any(|it| extras[it] == Extra::New);
        let is_expected = !is_rewritten && (at.is_reported(sides) || !live.is_empty());
        let elements = planned.elements().iter().enumerate().map(|(index, planned)| {
            let origin = earlier.theirs(index);
            let partner = pairs.theirs(index);
            let sides = Sides {
                planned,
                before: before.at(origin),
                found: found.at(origin.and_then(|origin| seen.theirs(origin))),
                live: live.at(partner),
            };
            self.value(&at.descend(site.element(), site.step(index), is_expected), sides)
        });
        let mut state = Node::new(Data::List(elements.collect()), planned.note.owner);
        for index in pairs.theirs_alone() {
            self.extra(at, &mut state, None, &live.elements()[index], extras[index]);
        }

        let has_drifted = earlier.keeps_order() && !seen.keeps_order();
        if before.note.report == Some(Report::Reordered) {
            state.note.report = Some(Report::Reordered);
        } else if !pairs.keeps_order() && !has_drifted {
            state.note.report = self.other_order(at, sides, &earlier);
        }
        state
    }

    /// The note for a list that the read has in another order.
    fn other_order(&mut self, at: &Cursor, sides: Sides, earlier: &Pairs) -> Option<Report> {
        let site = at.site;
        match site.unordered() {
            _ if site.read_only => return None,
            Some(Trust::Fact) => return None,
            Some(Trust::Guess) => return Some(Report::Reordered),
            None => {}
        }
        let is_old_order = !earlier.keeps_order()
            && at.comparison.matches(site, sides.before, sides.live).keeps_order();
        if is_old_order || site.table.ordered() == Some(Trust::Fact) {
            self.note(at, Difference::OtherValue);
            return None;
        }
        self.note(at, Difference::Reordered);
        Some(Report::Reordered)
    }

    /// Notes an entry that the read has and the plan has not, unless the next plan is to show it.
    fn extra(
        &mut self,
        at: &Cursor,
        state: &mut Node,
        key: Option<&str>,
        entry: &Node,
        extra: Extra,
    ) {
        let (site, is_extended) = (at.site, at.site.extended().is_some());
        if state.note.owner == Owner::Service || site.is_system_tag(key, entry) {
            return;
        }
        if !compare::may_gain_entries(site, state) && extra != Extra::Drift {
            return self.note(at, Difference::NotEmpty);
        }
        match extra {
            Extra::Drift => return,
            Extra::Lingering if !is_extended => return self.note(at, Difference::OtherValue),
            Extra::Lingering => self.note(at, Difference::MayBeOwnChoice),
            Extra::Known => {}
            Extra::New => {
                if !is_extended {
                    self.note(at, Difference::Extended);
                }
                let entry = refresh::adopt(site.element(), entry);
                self.filled.learn_entry(site, &at.path, key, &entry);
            }
        }
        if site.extended() != Some(Trust::Fact) || !state.is_configured() {
            state.note.extras.insert(compare::entry_id(site, key, entry));
        }
    }
}

/// For each element of the read, why it would be there without a partner in the plan. The pairs are
/// of the plan with state, of state with the read before, and of the plan with the read.
fn explain_extras(
    at: &Cursor,
    Sides { before, found, live, .. }: Sides,
    [earlier, seen, pairs]: [&Pairs; 3],
) -> Vec<Extra> {
    let (site, unplanned) = (at.site, pairs.theirs_alone());
    let entries = pick(live, &unplanned);
    let mut removed = pick(before, &earlier.theirs_alone());
    removed.retain(|old| was_ours(site, old));
    let strangers = pick(found, &seen.theirs_alone());
    let [lingering, drifted] = [&removed, &strangers].map(|known| {
        let shows = |a: usize, b: usize| at.shows(site.element(), known[a], entries[b]);
        Pairs::none(known.len(), entries.len()).first_fit([known, &entries], shows)
    });

    let mut extras = vec![Extra::New; live.elements().len()];
    for (rank, index) in unplanned.into_iter().enumerate() {
        if lingering.ours(rank).is_some() {
            extras[index] = Extra::Lingering;
        } else if compare::is_hidden(site, before, None, entries[rank]) {
            extras[index] = Extra::Known;
        } else if drifted.ours(rank).is_some() {
            extras[index] = Extra::Drift;
        }
    }
    extras
}

fn was_ours(collection: Site, entry: &Node) -> bool {
    entry.note.owner != Owner::Service && !compare::is_unconfigured_setting(collection, entry)
}

fn pick<'a>(list: &'a Node, indices: &[usize]) -> Vec<&'a Node> {
    indices.iter().map(|index| &list.elements()[*index]).collect()
}

/// Pairs what is left in order, when as much is left on each side: the service respelled those.
fn pair_respelled(mut pairs: Pairs, planned: &Node, live: &Node, extras: &[Extra]) -> Pairs {
    let (ours, mut theirs) = (pairs.ours_alone(), pairs.theirs_alone());
    theirs.retain(|index| extras[*index] == Extra::New);
    if ours.len() != theirs.len() {
        return pairs;
    }
    let is_only = planned.elements().len() == 1 && live.elements().len() == 1;
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        let (sent, reported) = (&planned.elements()[ours], &live.elements()[theirs]);
        let is_scalar = matches!(sent.data, Data::Scalar(_));
        if is_scalar || is_only || pairing::overlap(sent, reported).0 > 0 {
            pairs.join(ours, theirs);
        }
    }
    pairs
}
