//! Makes the state after a create or an update.
//!
//! Terraform demands the planned values back, so the read after the write only fills in the unknown
//! ones. Where it differs from the plan, the difference is noted, so that a refresh can tell the
//! service's habits from drift.

use std::collections::BTreeSet;

use super::compare::{self, Comparison, Mode};
use super::node::{Data, NULL, Node, Owner, Report};
use super::pairing::{self, Pairs};
use super::refresh;
use super::site::{Kind, Site};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::Shape;

/// The most differences that the warning lists.
const MOST_LISTED: usize = 12;

pub fn settle(
    shape: &'static Shape,
    planned: &Node,
    before: &Node,
    live: &Node,
) -> (Node, Option<Diagnostic>) {
    let mut settler = Settler { differences: BTreeSet::new() };
    let at = Cursor {
        site: Site::root(shape),
        path: Path::default(),
        comparison: Comparison::new(Mode::Report, shape, planned),
    };
    let state = settler.value(&at, Sides { planned, before, live });
    (state, settler.warning())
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

/// A string such as `****`, which a service reports in place of a secret.
pub fn is_mask(live: &Node) -> bool {
    live.as_str().is_some_and(|text| text.len() >= 3 && text.bytes().all(|byte| byte == b'*'))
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    Omitted,
    Respelled,
    Reordered,
    Extended,
    OtherDefault,
    OtherValue,
}

struct Settler {
    differences: BTreeSet<(Path, Difference)>,
}

impl Settler {
    fn note(&mut self, at: &Cursor, difference: Difference) {
        self.differences.insert((at.path.clone(), difference));
    }

    fn value<'a>(&mut self, at: &Cursor<'a>, sides: Sides<'a>) -> Node {
        let Sides { planned, before, live } = sides;
        let site = at.site;
        let is_ours = planned.note.owner != Owner::Service && !site.read_only;
        match &planned.data {
            Data::Unknown => return refresh::adopt(site, live),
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
            self.note(at, Difference::OtherDefault);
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
            Kind::List(_) => self.list(at, sides),
        };
        if live.is_null() && is_ours {
            state.note.report = Some(Report::Omitted);
        }
        state
    }

    fn leaf<'a>(&mut self, at: &Cursor<'a>, Sides { planned, before, live }: Sides<'a>) -> Node {
        let site = at.site;
        let state = Node::new(planned.data.clone(), planned.note.owner);
        if state.is_identical(live) {
            return state;
        }
        let is_explained = at.comparison.agrees(site, &state, live);
        let is_edited = !at.comparison.with_mode(Mode::Edit).agrees(site, planned, before);
        if live.is_null() || (live.is_empty() && !is_explained && !before.is_identical(live)) {
            if !is_explained && !before.is_omitted() {
                self.note(at, Difference::Omitted);
            }
            return state.reported(Some(Report::Omitted));
        }
        let is_as_before = at.shows(site, before, live);
        if is_explained || (is_as_before && (!is_edited || is_mask(live))) {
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
            if !at.site.is_system_tag(Some(key), entry) {
                let lingers =
                    !before.get(key).is_null() && before.get(key).note.owner != Owner::Service;
                self.extra(at, &mut state, before, key.clone(), lingers);
            }
        }
        state
    }

    fn list<'a>(&mut self, at: &Cursor<'a>, Sides { planned, before, live }: Sides<'a>) -> Node {
        let (site, element) = (at.site, at.site.element());
        let earlier = at.comparison.origins(site, planned, before);
        let was_removed = |entry: &Node| {
            let mut removed =
                earlier.theirs_alone().into_iter().map(|index| &before.elements()[index]);
            removed.any(|old| old.note.owner != Owner::Service && at.shows(element, old, entry))
        };
        let is_foreign =
            |entry: &Node| compare::is_hidden(site, before, None, entry) || was_removed(entry);
        let pairs = pair_respelled(
            at.comparison.pairs(site.as_settable(), planned, live),
            planned,
            live,
            is_foreign,
        );
        let elements = planned.elements().iter().enumerate().map(|(index, planned)| {
            let sides = Sides {
                planned,
                before: before.at(earlier.theirs(index)),
                live: live.at(pairs.theirs(index)),
            };
            self.value(&at.descend(element, site.step(index)), sides)
        });
        let mut state = Node::new(Data::List(elements.collect()), planned.note.owner);
        for entry in pairs.theirs_alone().into_iter().map(|index| &live.elements()[index]) {
            if !compare::is_hidden(site, &Node::new(Data::Null, planned.note.owner), None, entry) {
                self.extra(
                    at,
                    &mut state,
                    before,
                    compare::extra_id(site, entry),
                    was_removed(entry),
                );
            }
        }
        if before.note.report == Some(Report::Reordered) {
            state.note.report = Some(Report::Reordered);
        } else if !pairs.keeps_order()
            && at.comparison.order_matters(site, &NULL, live)
            && !site.read_only
        {
            let is_old_order =
                !earlier.keeps_order() && at.comparison.matches(site, before, live).keeps_order();
            self.note(
                at,
                if is_old_order { Difference::OtherValue } else { Difference::Reordered },
            );
            state.note.report = (!is_old_order).then_some(Report::Reordered);
        }
        state
    }

    /// Notes an entry that the read has and the plan has not. One that `lingers` was to be removed.
    fn extra(&mut self, at: &Cursor, state: &mut Node, before: &Node, id: String, lingers: bool) {
        if state.note.owner == Owner::Service {
            return;
        }
        if lingers {
            return self.note(at, Difference::OtherValue);
        }
        if !before.note.extras.contains(&id) {
            self.note(at, Difference::Extended);
        }
        state.note.extras.insert(id);
    }

    fn warning(self) -> Option<Diagnostic> {
        let (first, _) = self.differences.first()?;
        let mut lines: Vec<_> =
            self.differences.iter().take(MOST_LISTED).map(|(path, each)| each.line(path)).collect();
        if self.differences.len() > MOST_LISTED {
            lines.push(format!("- and {} more", self.differences.len() - MOST_LISTED));
        }
        let detail =
            format!("The read after this change differs from the plan:\n{}", lines.join("\n"));
        Some(
            Diagnostic::warning("The service reports other values than were applied", detail)
                .at(first.clone()),
        )
    }
}

/// Pairs what is left in order, when as much is left on each side: the service respelled those.
fn pair_respelled(
    mut pairs: Pairs,
    planned: &Node,
    live: &Node,
    is_foreign: impl Fn(&Node) -> bool,
) -> Pairs {
    let ours = pairs.ours_alone();
    let theirs: Vec<_> = pairs
        .theirs_alone()
        .into_iter()
        .filter(|index| !is_foreign(&live.elements()[*index]))
        .collect();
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

impl Difference {
    fn line(self, path: &Path) -> String {
        const ACCEPTED: &str = "That is not drift for as long as it stays so.";
        match self {
            Self::Omitted => format!("- {path} is left out. {ACCEPTED}"),
            Self::Respelled => format!("- {path} is spelled another way. {ACCEPTED}"),
            Self::Reordered => {
                format!("- {path} is in another order. Its order is ignored from now on.")
            }
            Self::Extended => format!("- {path} has entries that the service added. {ACCEPTED}"),
            Self::OtherDefault => {
                format!("- {path} is not its documented default. The service's value stands.")
            }
            Self::OtherValue => {
                format!("- {path} has another value. If it still does, the next plan will show it.")
            }
        }
    }
}
