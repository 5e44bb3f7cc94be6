//! Makes unknown what the service will work out again, because what it comes from changes.

use crate::engine::compare::Comparison;
use crate::engine::node::{Data, NULL, Node};
use crate::engine::site::{Kind, Site};
use crate::engine::table::{Link, Tie};
use crate::schema::{ChangesWith, PropertyPath};

pub struct Update<'a> {
    pub comparison: Comparison<'a>,
    pub is_trusting: bool,
    /// Where the tags are, if the default ones change.
    pub retagged: Option<PropertyPath>,
}

impl Update<'_> {
    /// Forgets twins, derived values and read-only values that follow a change, and marks the
    /// write-only values that go out with it.
    pub fn follow_links(&self, site: Site, planned: &mut Node, prior: &Node) {
        if !site.table.has_links() || planned.is_null() || prior.is_null() {
            return;
        }
        if matches!(site.kind(), Kind::List) && !planned.is_identical(prior) {
            let origins = self.comparison.origins(site, planned, prior);
            for (index, element) in children(site, planned).into_iter().enumerate() {
                self.follow_links(site.element(), element, prior.at(origins.theirs(index)));
            }
        } else if let Data::Object(members) = &mut planned.data
            && !site.is_plain()
        {
            for (name, member) in members {
                self.follow_links(site.child(name), member, prior.get(name));
            }
        }
        // A value that is forgotten may be what another comes from.
        let mut waiting = site.table.links();
        while let Some(at) = waiting.iter().position(|link| self.fires(link, site, planned, prior))
        {
            let Link { place, tie, .. } = waiting.swap_remove(at);
            match tie {
                Tie::Twin | Tie::Derived => forget(site, planned, &place),
                Tie::GoesWith => mark_due(site, planned, &place),
            }
        }
    }

    fn fires(&self, link: &Link, site: Site, planned: &Node, prior: &Node) -> bool {
        let is_retagged = |tags: PropertyPath| site.is_root() && tags.starts_with(link.source);
        self.retagged.is_some_and(is_retagged)
            || self.changes(link.tie, link.source, site, planned, prior)
    }

    fn changes(&self, tie: Tie, path: &[&str], site: Site, planned: &Node, prior: &Node) -> bool {
        match (path, site.kind()) {
            _ if planned.is_identical(prior) => false,
            _ if planned.is_unknown() => {
                !prior.is_null() || planned.is_configured() || site.table.has_twin()
            }
            ([property, rest @ ..], Kind::Object(shape)) => {
                shape.property(property).is_some_and(|each| {
                    let (planned, prior) = (planned.get(each.name), prior.get(each.name));
                    self.changes(tie, rest, site.member(each), planned, prior)
                })
            }
            ([_, rest @ ..], Kind::List) => {
                let origins = self.comparison.origins(site, planned, prior);
                let kept = planned.elements().iter().enumerate();
                let kept = kept.map(|(index, each)| (each, prior.at(origins.theirs(index))));
                let gone = origins.theirs_alone().into_iter().map(|it| (&NULL, prior.at(Some(it))));
                kept.chain(gone).any(|(new, old)| self.changes(tie, rest, site.element(), new, old))
            }
            // An import may have read this value as its twin, which then says the same.
            _ if prior.is_null() && self.is_trusting && tie == Tie::Twin => false,
            _ if prior.is_null() => !site.is_blank(planned),
            _ => planned.is_null() || !self.comparison.agrees(site, planned, prior),
        }
    }
}

fn forget(site: Site, planned: &mut Node, path: &[&str]) {
    match (path, site.kind()) {
        ([], _) if site.read_only || may_be_left_out(site, planned) => *planned = Node::unknown(),
        // What is about to appear brings its parent with it.
        _ if planned.is_null() && leads_to_read_only(site, planned, path) => {
            *planned = Node::unknown()
        }
        ([property, rest @ ..], Kind::Object(shape)) => {
            if let (Data::Object(members), Some(each)) =
                (&mut planned.data, shape.property(property))
            {
                forget(site.member(each), members.entry(each.name.to_owned()).or_default(), rest);
            }
        }
        ([_, rest @ ..], Kind::List | Kind::Map) if !rest.is_empty() => {
            children(site, planned).into_iter().for_each(|each| forget(site.element(), each, rest));
        }
        _ => {}
    }
}

fn leads_to_read_only(site: Site, planned: &Node, path: &[&str]) -> bool {
    let end = path.iter().fold(site, |site, property| site.property(property));
    end.read_only && (site.read_only || may_be_left_out(site, planned))
}

fn may_be_left_out(site: Site, planned: &Node) -> bool {
    let is_fixed = site.write_only
        || site.is_required()
        || site.is_create_only()
        || site.holds_create_only(planned)
        || site.sends_default();
    site.attribute().is_some() && !is_fixed && !planned.is_configured()
}

fn mark_due(site: Site, planned: &mut Node, path: &[&str]) {
    let [step, rest @ ..] = path else {
        planned.note.is_due = !planned.is_null();
        return;
    };
    for (below, child) in site.children_of(planned) {
        if below.attribute().is_none_or(|attribute| attribute.property == *step) {
            mark_due(below, child, rest);
        }
    }
}

/// Makes unknown the read-only values that are null and of which no fact speaks, if the update
/// turns something on. It may be what makes them appear.
pub fn forget_absent_values(root: Site, planned: &mut Node, prior: &Node) {
    if turns_on(root, planned, prior) {
        forget_absent(root, planned);
    }
}

fn turns_on(site: Site, planned: &Node, prior: &Node) -> bool {
    if !planned.is_configured() || site.is_unreported() || site.holds_tags() {
        return false;
    }
    let is_off = |it: &Node| site.is_blank(it) || it.is_off();
    let hides_members = planned.is_unknown() && matches!(site.kind(), Kind::Object(_));
    hides_members
        || (is_off(prior) && !is_off(planned))
        || site.members().any(|(it, site)| turns_on(site, planned.get(it.name), prior.get(it.name)))
}

fn forget_absent(site: Site, planned: &mut Node) {
    let is_open = |site: Site| !site.table.follows() && !site.write_only;
    for (each, site) in site.members().filter(|(_, site)| is_open(*site)) {
        let Some(member) = planned.get_mut(each.name) else { return };
        let holds_one = || site.members().any(|(_, inner)| inner.read_only && is_open(inner));
        if !member.is_null() {
            forget_absent(site, member);
        } else if site.read_only || (may_be_left_out(site, member) && holds_one()) {
            *member = Node::unknown();
        }
    }
}

/// Makes the read-only values that every update changes unknown.
pub fn forget_changing_values(site: Site, planned: &mut Node) {
    match (&mut planned.data, site.kind()) {
        (Data::Object(members), Kind::Object(_)) => {
            for (attribute, site) in site.members() {
                if matches!(site.table.facts().changes_with, Some(ChangesWith::EveryUpdate)) {
                    members.insert(attribute.name.to_owned(), Node::unknown());
                } else if let Some(member) = members.get_mut(attribute.name) {
                    forget_changing_values(site, member);
                }
            }
        }
        _ => children(site, planned)
            .into_iter()
            .for_each(|each| forget_changing_values(site.element(), each)),
    }
}

/// The entries of a collection, where a plan may leave parts of them unknown.
fn children(site: Site, collection: &mut Node) -> Vec<&mut Node> {
    if site.is_plain() { Vec::new() } else { collection.children_mut() }
}
