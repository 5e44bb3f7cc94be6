//! The values that a plan left to the service, among them those whose lines were deleted.

use super::difference::Difference;
use super::{Cursor, Settler, Sides};
use crate::diagnostic::Step;
use crate::engine::compare::guesses;
use crate::engine::node::{Data, Node, Origin, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::{convert, refresh, reset};
use crate::schema::Type;

impl Settler {
    pub(super) fn left_to_service(&mut self, at: &Cursor, sides: Sides) -> Node {
        let site = at.site;
        let mut state = refresh::adopt(site, sides.live);
        self.filled.learn(site, &at.path, &state, &refresh::adopt(site, sides.found));
        refresh::hold_to_resets(at.comparison, site, &mut state);
        if let Some(difference) = self.fate(at, sides.before, &mut state) {
            self.note(at, difference);
        }
        state.note.was_read = state.is_null() && !site.read_only && sides.was_read();
        state
    }

    /// What became of a value that was to be removed, or `None` if it has gone.
    ///
    /// What has stayed remains the user's in `state`, so that its removal is planned again.
    fn fate(&self, at: &Cursor, before: &Node, state: &mut Node) -> Option<Difference> {
        let site = at.site;
        let is_out_of_reach = site.is_protected() || site.write_only || site.table.has_twin();
        if !before.is_configured() || site.is_blank(state) || is_out_of_reach {
            return None;
        }
        if matches!(site.kind(), Kind::Object(_)) {
            let mut worst = None;
            for (each, site) in site.members() {
                let Some(member) = state.get_mut(each.name) else { break };
                let at = at.descend(site, Step::Attribute(each.name.to_owned()), false);
                worst = worst.max(self.fate(&at, before.get(each.name), member));
            }
            if worst == Some(Difference::Stayed) {
                state.note.owner = before.note.owner;
            }
            return worst;
        }
        let is_all_theirs = site.extended().is_some()
            && !matches!(site.kind(), Kind::Leaf)
            && !before.children().any(Node::is_configured);
        if is_all_theirs || !at.shows(site, before, state) || at.comparison.is_usual(site, state) {
            return None;
        }
        if self.filled.covers(site, &at.path, state) || may_be_own_choice(site, state) {
            return Some(Difference::MayBeOwnChoice);
        }
        *state = before.clone();
        Some(Difference::Stayed)
    }
}

fn may_be_own_choice(site: Site, kept: &Node) -> bool {
    // A usual number may depend on other settings, so it rules out another only with a second fact.
    let is_usual_decisive = matches!(site.ty, Type::Bool) || site.table.cannot_reset();
    if site.table.usual.is_some() && is_usual_decisive && !site.may_drift() {
        return false;
    }
    site.may_drift() || guesses::by_own_choice(site, kept).is_some()
}

/// Puts the empty value in place of each that has stayed in a settled state.
pub fn empty_what_stayed(site: Site, planned: &Node, state: &mut Node) {
    if planned.is_unknown()
        && state.is_configured()
        && let Some(empty) = reset::empty(site)
    {
        *state = Node::new(convert::read(site, &empty).data, Owner::User);
        return;
    }
    match &mut state.data {
        Data::Object(members) => {
            for (name, member) in members {
                let planned = if planned.is_unknown() { planned } else { planned.get(name) };
                empty_what_stayed(site.child(name), planned, member);
            }
        }
        Data::List(elements) => {
            for (index, (planned, element)) in planned.elements().iter().zip(elements).enumerate() {
                empty_what_stayed(site.element(), planned, element);
                element.note.origin = Some(Origin::Index(index));
            }
        }
        _ => {}
    }
}
