//! Makes unknown what the service will work out again, because what it comes from changes.

use crate::engine::compare::Comparison;
use crate::engine::node::{Data, NULL, Node};
use crate::engine::site::{Kind, Site};
use crate::engine::table::Link;
use crate::schema::{ChangesWith, PropertyPath};
use crate::value::Value;

pub struct Update<'a> {
    pub comparison: Comparison<'a>,
    pub imported: bool,
    /// Where the tags are, if the default ones change.
    pub retagged: Option<PropertyPath>,
}

impl Update<'_> {
    /// Forgets twins, derived values and read-only values that follow a change.
    pub fn forget_dependents(&self, site: Site, planned: &mut Node, prior: &Node) {
        if !site.table.has_links() || planned.is_null() || prior.is_null() {
            return;
        }
        if matches!(site.kind(), Kind::List) && !planned.is_identical(prior) {
            let origins = self.comparison.origins(site, planned, prior);
            for (index, element) in children(site, planned).into_iter().enumerate() {
                self.forget_dependents(site.element(), element, prior.at(origins.theirs(index)));
            }
        } else if let Data::Object(members) = &mut planned.data {
            for (name, member) in members {
                let declared = site.members().find(|(each, _)| each.name == name);
                let below = declared.map_or_else(|| site.element(), |(_, site)| site);
                if !is_plain(site, below) {
                    self.forget_dependents(below, member, prior.get(name));
                }
            }
        }
        // A value that is forgotten may be what another comes from.
        let mut waiting = site.table.links();
        while let Some(at) = waiting.iter().position(|link| self.fires(link, site, planned, prior))
        {
            forget(site, planned, &waiting.swap_remove(at).place);
        }
    }

    fn fires(&self, link: &Link, site: Site, planned: &Node, prior: &Node) -> bool {
        let is_retagged = |tags: PropertyPath| site.is_root() && tags.starts_with(link.source);
        self.retagged.is_some_and(is_retagged)
            || self.changes(link, link.source, site, planned, prior)
    }

    fn changes(
        &self,
        link: &Link,
        path: PropertyPath,
        site: Site,
        planned: &Node,
        prior: &Node,
    ) -> bool {
        match (path, site.kind()) {
            _ if planned.is_identical(prior) => false,
            _ if planned.is_unknown() => !prior.is_null() || planned.note.owner.is_configured(),
            ([property, rest @ ..], Kind::Object(shape)) => {
                shape.property(property).is_some_and(|each| {
                    let (planned, prior) = (planned.get(each.name), prior.get(each.name));
                    self.changes(link, rest, site.member(each), planned, prior)
                })
            }
            ([_, rest @ ..], Kind::List) => {
                let origins = self.comparison.origins(site, planned, prior);
                let kept = planned.elements().iter().enumerate();
                let kept = kept.map(|(index, each)| (each, prior.at(origins.theirs(index))));
                let gone = origins.theirs_alone().into_iter().map(|it| (&NULL, prior.at(Some(it))));
                kept.chain(gone)
                    .any(|(new, old)| self.changes(link, rest, site.element(), new, old))
            }
            // An import may have read this value as its twin, which then says the same.
            _ if prior.is_null() => !(site.is_blank(planned) || (self.imported && link.is_twin)),
            _ => planned.is_null() || !self.comparison.agrees(site, planned, prior),
        }
    }
}

fn forget(site: Site, planned: &mut Node, path: &[&str]) {
    match (path, site.kind()) {
        ([], _) if site.read_only || may_be_left_out(site, planned) => *planned = Node::unknown(),
        // What is about to appear brings its parent with it.
        _ if planned.is_null() && site.read_only => *planned = Node::unknown(),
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

fn may_be_left_out(site: Site, planned: &Node) -> bool {
    let is_fixed = site.write_only || site.is_required() || site.holds_create_only(planned);
    !(is_fixed || planned.is_null() || planned.note.owner.is_configured())
        && site.attribute().is_some()
        && !site.sends_default()
}

/// Makes unknown the read-only values that are null and of which the table says nothing, if the
/// update turns something on. It may be what makes them appear.
pub fn forget_absent_values(root: Site, planned: &mut Node, prior: &Node) {
    fn turns_on(site: Site, planned: &Node, prior: &Node) -> bool {
        let is_off =
            |it: &Node| site.is_blank(it) || matches!(it.data, Data::Scalar(Value::Bool(false)));
        let is_candidate =
            planned.note.owner.is_configured() && !site.is_unreported() && !site.holds_tags();
        is_candidate
            && ((is_off(prior) && !is_off(planned))
                || site
                    .members()
                    .any(|(it, site)| turns_on(site, planned.get(it.name), prior.get(it.name))))
    }
    fn forget_absent(site: Site, planned: &mut Node) {
        let Data::Object(members) = &mut planned.data else { return };
        for (each, site) in site.members().filter(|(_, it)| !it.table.follows() && !it.write_only) {
            match members.entry(each.name.to_owned()).or_default() {
                member if member.is_null() && site.read_only => *member = Node::unknown(),
                member => forget_absent(site, member),
            }
        }
    }
    if turns_on(root, planned, prior) {
        forget_absent(root, planned);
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
    match &mut collection.data {
        _ if is_plain(site, site.element()) => Vec::new(),
        Data::List(elements) => elements.iter_mut().collect(),
        Data::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// A collection of collections is a plain value to Terraform, with nothing computed inside it.
pub fn is_plain(parent: Site, child: Site) -> bool {
    !parent.read_only
        && [parent, child].iter().all(|it| matches!(it.kind(), Kind::List | Kind::Map))
}
