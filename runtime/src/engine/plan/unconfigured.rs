//! Plans an attribute that the configuration leaves out.

use super::notice::Notice;
use super::ownership::release;
use super::{Cursor, Parent, Planner};
use crate::engine::node::{Data, NULL, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::{convert, reset};

impl Planner {
    pub(super) fn left_out(
        &mut self,
        at: &Cursor,
        parent: Parent,
        is_displaced: bool,
        prior: &Node,
    ) -> Node {
        let is_kept = match parent {
            Parent::New => false,
            Parent::Edited => at.site.table.follows(),
            Parent::Kept => true,
        };
        let planned = if at.undecided || is_displaced {
            Node::unknown()
        } else if at.site.read_only {
            if is_kept { prior.clone() } else { Node::unknown() }
        } else if parent == Parent::New {
            initial(at)
        } else if at.comparison.agrees(at.site, &NULL, prior) {
            release(at, prior)
        } else if prior.is_configured() {
            self.deleted(at, prior)
        } else {
            self.undone(at, prior)
        };
        if at.plain { Node::default() } else { planned }
    }

    /// Plans a value whose line was deleted.
    fn deleted(&mut self, at: &Cursor, prior: &Node) -> Node {
        let site = at.site;
        if site.inside_create_only {
            self.changed(at);
            return initial(at);
        }
        // An object stays for the sake of a create-only member, so its required ones stay too.
        let is_fixed = site.is_create_only() || site.is_required();
        if !is_fixed && !site.holds_create_only(prior) {
            if site.table.cannot_reset() && site.default().is_none() {
                self.notice(at, Notice::RemovalIgnored);
            }
            return self.undone(at, prior);
        }
        if !is_fixed && matches!(site.kind(), Kind::Object(_)) {
            return self.object(at, &NULL, prior);
        }
        self.notice(at, Notice::Stays);
        prior.disowned()
    }

    /// Plans a value back to its default or its reset, or else leaves it to the service.
    fn undone(&mut self, at: &Cursor, prior: &Node) -> Node {
        self.changed(at);
        if let Some(default) = convert::default(at.site) {
            return plan_default(at, &default, prior);
        }
        match shown_reset(at.site, prior) {
            // It takes the place of all that was there.
            Some(reset) => plan_default(at, &reset, &NULL),
            None => initial(at),
        }
    }
}

/// State would keep a write-only reset and send it for ever, so that one is sent and not shown.
fn shown_reset(site: Site, prior: &Node) -> Option<Node> {
    let reset = site.fallback().unwrap_or_else(|| reset::undoing(site, prior));
    let reset = convert::read(site, &reset);
    if reset.is_null() || site.any(&reset, &|part, _| part.write_only) {
        return None;
    }
    Some(reset)
}

/// The plan for an unconfigured attribute that has no value yet.
fn initial(at: &Cursor) -> Node {
    match convert::default(at.site) {
        Some(default) => plan_default(at, &default, &NULL),
        None if at.site.write_only => Node::new(Data::Null, Owner::Service),
        None => Node::unknown(),
    }
}

/// Plans a default as if it were configured. A planner of its own keeps it from forcing replacement.
fn plan_default(at: &Cursor, default: &Node, prior: &Node) -> Node {
    let at = Cursor { owner: Owner::Default, verbatim: true, ..at.clone() };
    Planner::default().value(&at, default, prior)
}
