//! Makes the state after a create or an update.
//!
//! Terraform demands the planned values back, so the read after the write only fills in the unknown
//! ones. A planned value that the read confirms in another spelling, or cannot show, gets a note,
//! by which a refresh tells the service's habits from drift. One that the read contradicts gets
//! none, so the next refresh shows the truth and the next plan shows the difference.

mod collection;
mod difference;
mod removal;

use std::collections::BTreeSet;

use self::difference::Difference;
pub use self::removal::empty_what_stayed;
use super::compare::{self, Comparison, Mode, Whole, guesses};
use super::filled::Filled;
use super::node::{Data, Node, Owner, Report};
use super::refresh;
use super::site::{Kind, Site};
use crate::diagnostic::{Diagnostic, Path, Step};

/// Gives the state and the warnings, and brings `filled` up to date.
///
/// `missing` are the values outside `sides` that the read ought to have, and lacks.
pub fn settle(
    root: Site,
    sides: Sides,
    filled: &mut Filled,
    missing: &[Path],
) -> (Node, Vec<Diagnostic>) {
    let whole = Whole::new(root, sides.planned);
    let comparison = Comparison::new(Mode::Read, &whole);
    let at = Cursor { site: root, path: Path::default(), comparison, is_expected: false };
    let mut settler = Settler::default();
    settler.filled.inherit(filled, &Filled::of(root, &at.path, &refresh::adopt(root, sides.live)));
    settler.differences.extend(missing.iter().map(|path| (path.clone(), Difference::Missing)));
    let state = settler.value(&at, sides);
    *filled = settler.filled;
    (state, difference::warnings(settler.differences))
}

/// What was planned, with null for the rest.
pub fn as_planned(planned: &Node) -> Node {
    let mut state = planned.clone();
    state.visit(&|part| {
        if part.is_unknown() {
            part.data = Data::Null;
        }
        (part.note.origin, part.note.is_due) = (None, false);
    });
    state
}

/// Where no read followed an update, notes that reads may leave out what they have never held.
pub fn presume_unseen(site: Site, state: &mut Node, before: &Node) {
    let was_never_read = (before.is_null() && !before.note.was_read) || before.is_omitted();
    if state.is_configured() && was_never_read && !site.table.is_reported() {
        state.note.report = Some(Report::Omitted);
    }
    for (each, site) in site.members() {
        if let Some(member) = state.get_mut(each.name) {
            presume_unseen(site, member, before.get(each.name));
        }
    }
}

/// One value as planned, as it was in state, as the read before the write had it, and as it is now.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub planned: &'a Node,
    pub before: &'a Node,
    pub found: &'a Node,
    pub live: &'a Node,
}

impl Sides<'_> {
    fn get(self, name: &str) -> Self {
        let [planned, before, found, live] =
            [self.planned, self.before, self.found, self.live].map(|side| side.get(name));
        Self { planned, before, found, live }
    }

    /// The write neither meant to change the value nor did. Any drift is the next plan's.
    fn is_untouched(self) -> bool {
        self.planned.is_identical(self.before) && self.live.is_identical(self.found)
    }

    fn was_read(self) -> bool {
        !self.found.is_empty() || self.before.note.was_read
    }
}

#[derive(Clone)]
struct Cursor<'a> {
    site: Site,
    path: Path,
    comparison: Comparison<'a>,
    /// What holds this value is known to be reported, and vouches for it.
    is_expected: bool,
}

impl<'a> Cursor<'a> {
    fn descend(&self, site: Site, step: Step, is_expected: bool) -> Self {
        Self { site, path: self.path.join(step), comparison: self.comparison, is_expected }
    }

    /// Whether the read shows this value from state.
    fn shows(&self, site: Site, state: &'a Node, live: &Node) -> bool {
        !state.is_null() && self.comparison.agrees(site, state, live)
    }

    /// Whether reads are known to hold a value here when the resource has one.
    fn is_reported(&self, sides: Sides) -> bool {
        let was_read = self.site.attribute().is_some() && sides.was_read();
        self.is_expected || self.site.table.is_reported() || was_read
    }
}

#[derive(Default)]
struct Settler {
    differences: BTreeSet<(Path, Difference)>,
    /// How often the read has contradicted a planned value so far.
    contradictions: usize,
    filled: Filled,
}

impl Settler {
    fn note(&mut self, at: &Cursor, difference: Difference) {
        self.contradictions += usize::from(difference.is_contradiction());
        self.differences.insert((at.path.clone(), difference));
    }

    fn value(&mut self, at: &Cursor, sides: Sides) -> Node {
        let (site, planned) = (at.site, sides.planned);
        let is_ours = planned.note.owner != Owner::Service && !site.read_only;
        if planned.is_unknown() {
            return self.left_to_service(at, sides);
        }
        if site.write_only && is_ours {
            // Noted although the schema says as much, because a later schema may not.
            return as_planned(planned).reported(Some(Report::Omitted));
        }
        let is_the_services = !is_ours && planned.is_known();
        if site.write_only || planned.is_null() || is_the_services || sides.is_untouched() {
            return as_planned(planned);
        }
        if self.gives_way(at, sides) {
            return self.value(at, Sides { planned: &planned.disowned(), ..sides });
        }

        let contradictions = self.contradictions;
        let mut state = self.by_kind(at, sides);
        if self.contradictions == contradictions {
            if sides.live.is_null() && is_ours {
                state.note.report = Some(Report::Omitted);
            }
        } else if site.may_drift() && planned.note.owner == Owner::Default {
            // The removal has yet to take, and nothing else would plan it again.
            state.note.owner = sides.before.note.owner;
        }
        state
    }

    /// Whether the service has chosen another value than a planned default or reset, which stands.
    fn gives_way(&mut self, at: &Cursor, sides: Sides) -> bool {
        let (site, Sides { planned, before, live, .. }) = (at.site, sides);
        let is_fallback = planned.note.owner == Owner::Default && site.attribute().is_some();
        if !is_fallback || live.is_null() || at.comparison.agrees(site, planned, live) {
            return false;
        }
        let was_to_restore = !before.is_null() && !before.is_identical(planned);
        if site.default().is_none() && site.table.reset.is_some() {
            return !was_to_restore || !at.shows(site, before, live);
        }
        if !was_to_restore && !site.is_blank(live) && !at.comparison.is_usual(site, live) {
            self.note(at, Difference::OtherDefault);
        }
        !was_to_restore
    }

    fn by_kind(&mut self, at: &Cursor, sides: Sides) -> Node {
        let (site, planned) = (at.site, sides.planned);
        match site.kind() {
            Kind::Leaf => self.leaf(at, sides),
            _ if at.comparison.is_transformed(site, planned, sides.live) => as_planned(planned),
            Kind::Map => self.map(at, sides),
            Kind::List => self.list(at, sides),
            Kind::Object(_) => {
                let within =
                    Cursor { comparison: at.comparison.within(site, planned), ..at.clone() };
                let is_expected = sides.live.is_null() && at.is_reported(sides);
                let members = site.map_members(|name, site| {
                    let at = within.descend(site, Step::Attribute(name.into()), is_expected);
                    self.value(&at, sides.get(name))
                });
                Node::new(Data::Object(members), planned.note.owner)
            }
        }
    }

    fn leaf(&mut self, at: &Cursor, sides: Sides) -> Node {
        let mut state = Node::new(sides.planned.data.clone(), sides.planned.note.owner);
        state.note.written.clone_from(&sides.planned.note.written);
        if !state.is_identical(sides.live) {
            state.note.report = self.judge(at, &state, sides);
        }
        state
    }

    /// The note for a leaf that the read has in another way. `None` where the read contradicts it.
    fn judge(&mut self, at: &Cursor, sent: &Node, sides: Sides) -> Option<Report> {
        let (site, Sides { planned, before, live, .. }) = (at.site, sides);
        let is_news = !before.is_identical(live);
        let is_explained = at.comparison.agrees(site, sent, live)
            || (is_news && guesses::by_key_alias(site, sent, live).is_some());
        if live.is_null() || (live.is_empty() && !is_explained && is_news) {
            return self.absent(at, sides, is_explained);
        }
        let is_as_before = at.shows(site, before, live);
        let is_unedited = at.comparison.with_mode(Mode::Edit).agrees(site, planned, before);
        if is_explained || (is_as_before && (is_unedited || guesses::by_mask(live).is_some())) {
            return compare::spelling(site, live);
        }
        // Another boolean, number or enum value is another setting, and the old value is an update
        // that has not taken.
        if live.as_str().is_none() || site.allowed_strings().is_some() || is_as_before {
            self.note(at, Difference::OtherValue);
            return None;
        }
        self.note(at, Difference::Respelled);
        compare::spelling(site, live)
    }

    fn absent(&mut self, at: &Cursor, sides: Sides, is_explained: bool) -> Option<Report> {
        let (site, planned) = (at.site, sides.planned);
        if at.is_reported(sides) && at.comparison.must_show(site, planned) {
            self.note(at, Difference::Missing);
            return None;
        }
        let is_expected = site.is_unreported()
            || site.table.has_twin()
            || at.comparison.is_usual(site, planned)
            || (at.is_reported(sides) && planned.is_off());
        if !is_explained && !is_expected && !sides.before.is_omitted() {
            self.note(at, Difference::Unseen);
        }
        Some(Report::Omitted)
    }
}
