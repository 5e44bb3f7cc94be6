//! Makes the state after a create or an update.
//!
//! Terraform demands the planned values back, so the read after the write only fills in the unknown
//! ones. Where it differs from the plan, the difference is noted, so that a refresh can tell the
//! service's habits from drift.

mod difference;

use self::difference::{Difference, Differences};
use super::compare::{self, Comparison, Mode, Whole};
use super::document::Document;
use super::node::{Data, Node, Owner, Report};
use super::pairing::{self, Pairs};
use super::site::{Kind, Site};
use super::{convert, refresh};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::Trust;

pub fn settle(root: Site, planned: &Node, before: &Node, live: &Node) -> (Node, Vec<Diagnostic>) {
    let mut settler = Settler { differences: Differences::default() };
    let whole = Whole::new(root, planned);
    let comparison = Comparison::new(Mode::Report, &whole);
    let at = Cursor { site: root, path: Path::default(), comparison };
    let state = settler.value(&at, Sides { planned, before, live });
    (state, settler.differences.warnings())
}

/// The state when the resource could not be read: what was planned, with null for the rest.
pub fn unread(planned: &Node) -> Node {
    let mut state = planned.clone();
    state.visit(&|part| {
        if matches!(part.data, Data::Unknown) {
            part.data = Data::Null;
        }
        part.note.origin = None;
    });
    state
}

struct Cursor<'a> {
    site: Site,
    path: Path,
    comparison: Comparison<'a>,
}

impl<'a> Cursor<'a> {
    fn descend(&self, site: Site, step: Step) -> Self {
        Self { site, path: self.path.join(step), comparison: self.comparison }
    }

    /// Whether the read shows this value from state.
    fn shows(&self, site: Site, state: &'a Node, live: &Node) -> bool {
        !state.is_null() && self.comparison.agrees(site, state, live)
    }

    /// Whether the value is one that the service would have unasked.
    fn is_usual(&self, site: Site, value: &Node) -> bool {
        let known = [site.table.usual, site.table.reset].into_iter().flatten();
        known
            .map(|each| convert::read(site, &Document::from(*each)))
            .any(|usual| !usual.is_null() && self.comparison.agrees(site, &usual, value))
            || self.comparison.is_default(site, value)
    }

    /// Whether the read still has something that was configured here, and that it would not have
    /// anyway.
    fn lingers(&self, site: Site, before: &'a Node, live: &Node) -> bool {
        if !before.note.owner.is_configured()
            || site.is_blank(live)
            || site.is_protected()
            || site.table.has_twin()
        {
            return false;
        }
        match site.kind() {
            Kind::Object(_) => site
                .members()
                .any(|(each, site)| self.lingers(site, before.get(each.name), live.get(each.name))),
            _ => !site.write_only && self.shows(site, before, live) && !self.is_usual(site, live),
        }
    }
}

/// One value as planned, as it was in state before, and as the service now reports it.
#[derive(Clone, Copy)]
struct Sides<'a> {
    planned: &'a Node,
    before: &'a Node,
    live: &'a Node,
}

impl Sides<'_> {
    fn get(self, name: &str) -> Self {
        Self {
            planned: self.planned.get(name),
            before: self.before.get(name),
            live: self.live.get(name),
        }
    }
}

struct Settler {
    differences: Differences,
}

impl Settler {
    fn note(&mut self, at: &Cursor, difference: Difference) {
        self.differences.note(&at.path, difference);
    }

    fn value<'a>(&mut self, at: &Cursor<'a>, sides: Sides<'a>) -> Node {
        let Sides { planned, before, live } = sides;
        let site = at.site;
        let is_ours = planned.note.owner != Owner::Service && !site.read_only;
        match &planned.data {
            Data::Unknown => {
                if at.lingers(site, before, live) {
                    self.note(at, Difference::NotRemoved);
                }
                return refresh::adopt(site, live);
            }
            // Noted although the schema says as much, because a later schema may not.
            _ if site.write_only && is_ours => {
                return unread(planned).reported(Some(Report::Omitted));
            }
            _ if site.write_only => return unread(planned),
            _ if planned.is_null() || (!is_ours && planned.is_known()) => return unread(planned),
            _ => {}
        }
        // Unless this write was to restore the default, another value is the service's own choice.
        let is_untouched_default = planned.note.owner == Owner::Default
            && (before.is_null() || before.is_identical(planned))
            && site.attribute().is_some();
        if is_untouched_default && !live.is_null() && !at.comparison.agrees(site, planned, live) {
            if !site.is_blank(live) && !at.is_usual(site, live) {
                self.note(at, Difference::OtherDefault);
            }
            return self.value(at, Sides { planned: &planned.disowned(), before, live });
        }
        let mut state = match site.kind() {
            Kind::Leaf => return self.leaf(at, sides),
            Kind::Object(_) => {
                let within = Cursor {
                    site,
                    path: at.path.clone(),
                    comparison: at.comparison.within(site, planned),
                };
                let members = site.members().map(|(attribute, site)| {
                    let name = attribute.name.to_owned();
                    let at = within.descend(site, Step::Attribute(name.clone()));
                    (name, self.value(&at, sides.get(attribute.name)))
                });
                Node::new(Data::Object(members.collect()), planned.note.owner)
            }
            Kind::Map => self.map(at, sides),
            Kind::List => self.list(at, sides),
        };
        if live.is_null() && is_ours {
            state.note.report = Some(Report::Omitted);
        }
        state
    }

    fn leaf<'a>(&mut self, at: &Cursor<'a>, Sides { planned, before, live }: Sides<'a>) -> Node {
        let site = at.site;
        let mut state = Node::new(planned.data.clone(), planned.note.owner);
        state.note.written.clone_from(&planned.note.written);
        if state.is_identical(live) {
            return state;
        }
        let is_explained = at.comparison.agrees(site, &state, live)
            || (compare::may_be_resolved(site, planned, live) && !before.is_identical(live));
        let is_edited = !at.comparison.with_mode(Mode::Edit).agrees(site, planned, before);
        if live.is_null() || (live.is_empty() && !is_explained && !before.is_identical(live)) {
            let is_expected =
                site.is_unreported() || site.table.has_twin() || at.is_usual(site, planned);
            if !is_explained && !is_expected && !before.is_omitted() {
                self.note(at, Difference::Omitted);
            }
            return state.reported(Some(Report::Omitted));
        }
        let is_as_before = at.shows(site, before, live);
        if is_explained || (is_as_before && (!is_edited || live.is_mask())) {
            return state.reported(compare::spelling(site, live));
        }
        // Another boolean, number or enum value is another setting, and the old value is an update
        // that has not taken. The next refresh must show both.
        if live.as_str().is_none() || site.allowed_strings().is_some() || is_as_before {
            self.note(at, Difference::OtherValue);
            return state;
        }
        self.note(at, Difference::Respelled);
        state.reported(compare::spelling(site, live))
    }

    fn map<'a>(&mut self, at: &Cursor<'a>, sides: Sides<'a>) -> Node {
        let Sides { planned, before, live } = sides;
        let entries = planned.members().map(|(key, _)| {
            (
                key.clone(),
                self.value(&at.descend(at.site.element(), Step::Key(key.clone())), sides.get(key)),
            )
        });
        let mut state = Node::new(Data::Object(entries.collect()), planned.note.owner);
        for (key, entry) in live.members().filter(|(key, _)| planned.get(key).is_null()) {
            let old = before.get(key);
            let was_ours = !old.is_null() && old.note.owner != Owner::Service;
            // A setting that is taken out of an extended map stays, with the service's own value.
            let lingers = was_ours
                && (at.site.extended().is_none() || at.shows(at.site.element(), old, entry));
            self.extra(at, &mut state, before, (Some(key), entry), lingers);
        }
        state
    }

    fn list<'a>(&mut self, at: &Cursor<'a>, Sides { planned, before, live }: Sides<'a>) -> Node {
        let (site, element) = (at.site, at.site.element());
        let earlier = at.comparison.origins(site, planned, before);
        let pairs = at.comparison.pairs(site.as_settable(), planned, live);
        let new = live.elements();
        let removed = earlier.theirs_alone().into_iter().map(|index| &before.elements()[index]);
        let removed: Vec<_> = removed.filter(|old| old.note.owner != Owner::Service).collect();
        let unplanned = pairs.theirs_alone();
        let entries: Vec<_> = unplanned.iter().map(|index| &new[*index]).collect();
        let lingering = Pairs::none(removed.len(), entries.len())
            .first_fit([&removed, &entries], |a, b| at.shows(element, removed[a], entries[b]));
        let was_removed = |index: usize| {
            unplanned.binary_search(&index).is_ok_and(|rank| lingering.ours(rank).is_some())
        };
        let is_foreign = |index: usize| {
            compare::is_hidden(site, before, None, &new[index]) || was_removed(index)
        };
        let pairs = pair_respelled(pairs, planned, live, is_foreign);
        let elements = planned.elements().iter().enumerate().map(|(index, planned)| {
            let sides = Sides {
                planned,
                before: before.at(earlier.theirs(index)),
                live: live.at(pairs.theirs(index)),
            };
            self.value(&at.descend(element, site.step(index)), sides)
        });
        let mut state = Node::new(Data::List(elements.collect()), planned.note.owner);
        for index in pairs.theirs_alone() {
            self.extra(at, &mut state, before, (None, &new[index]), was_removed(index));
        }
        if before.note.report == Some(Report::Reordered) {
            state.note.report = Some(Report::Reordered);
        } else if !pairs.keeps_order() && site.unordered() != Some(Trust::Fact) && !site.read_only {
            let is_old_order =
                !earlier.keeps_order() && at.comparison.matches(site, before, live).keeps_order();
            match site.unordered() {
                Some(_) => state.note.report = Some(Report::Reordered),
                None if is_old_order || site.table.ordered() == Some(Trust::Fact) => {
                    self.note(at, Difference::OtherValue);
                }
                None => {
                    self.note(at, Difference::Reordered);
                    state.note.report = Some(Report::Reordered);
                }
            }
        }
        state
    }

    /// Notes an entry that the read has and the plan has not. One that `lingers` was to be removed.
    fn extra(
        &mut self,
        at: &Cursor,
        state: &mut Node,
        before: &Node,
        (key, entry): (Option<&str>, &Node),
        lingers: bool,
    ) {
        if state.note.owner == Owner::Service || at.site.is_system_tag(key, entry) {
            return;
        }
        match at.site.extended() {
            None if lingers => return self.note(at, Difference::OtherValue),
            Some(_) if lingers => self.note(at, Difference::NotRemoved),
            _ => {}
        }
        if at.site.extended() == Some(Trust::Fact) && state.note.owner.is_configured() {
            return;
        }
        if at.site.extended().is_none() && compare::noted_id(at.site, before, key, entry).is_none()
        {
            self.note(at, Difference::Extended);
        }
        state
            .note
            .extras
            .insert(key.map_or_else(|| compare::extra_id(at.site, entry), str::to_owned));
    }
}

/// Pairs what is left in order, when as much is left on each side: the service respelled those.
fn pair_respelled(
    mut pairs: Pairs,
    planned: &Node,
    live: &Node,
    is_foreign: impl Fn(usize) -> bool,
) -> Pairs {
    let ours = pairs.ours_alone();
    let theirs: Vec<_> =
        pairs.theirs_alone().into_iter().filter(|index| !is_foreign(*index)).collect();
    if ours.len() == theirs.len() {
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let (sent, reported) = (&planned.elements()[ours], &live.elements()[theirs]);
            let is_only = planned.elements().len() == 1 && live.elements().len() == 1;
            if matches!(sent.data, Data::Scalar(_))
                || is_only
                || pairing::overlap(sent, reported).0 > 0
            {
                pairs.join(ours, theirs);
            }
        }
    }
    pairs
}
