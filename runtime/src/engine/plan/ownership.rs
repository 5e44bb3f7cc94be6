//! Passes values between the service and the user, where the values themselves need no change.

use super::Cursor;
use crate::engine::document::Document;
use crate::engine::node::{Data, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::validate::rules;
use crate::engine::{convert, refresh};
use crate::schema::{Attribute, Type};

/// The prior value, marked as owned wherever the configuration sets it.
pub(super) fn claim(at: &Cursor, config: &Node, prior: &Node) -> Node {
    let below = |site| Cursor { site, ..at.clone() };
    let mut as_written = true;
    let data = match (&prior.data, at.site.kind()) {
        _ if at.site.read_only => return prior.clone(),
        _ if config.is_null() => return release(at, prior),
        (Data::Object(_), Kind::Object(_)) => {
            let comparison = at.comparison.within(at.site, config);
            Data::Object(at.site.map_members(|name, site| {
                claim(&Cursor { comparison, ..below(site) }, config.get(name), prior.get(name))
            }))
        }
        (Data::Object(entries), _) => {
            let at = below(at.site.element());
            let claimed =
                entries.iter().map(|(key, it)| (key.clone(), claim(&at, config.get(key), it)));
            Data::Object(claimed.collect())
        }
        (Data::List(elements), _) => {
            let pairs = at.comparison.matches(at.site, config, prior);
            as_written = pairs.keeps_order();
            let at = below(at.site.element());
            let claimed = |(index, each)| claim(&at, config.at(pairs.ours(index)), each);
            Data::List(elements.iter().enumerate().map(claimed).collect())
        }
        (data, _) => {
            as_written = config.is_identical(prior);
            data.clone()
        }
    };
    let mut claimed = prior.holding(data);
    claimed.note.owner =
        if as_written || prior.note.owner == Owner::User { at.owner } else { Owner::Adopted };
    // A create-only value stays with the guess, because its edit would replace the resource.
    let is_editable =
        config.as_str().is_some() && !at.site.is_secret() && !at.site.is_create_only();
    claimed.note.written =
        (claimed.note.owner == Owner::Adopted && is_editable).then(|| at.site.fingerprint(config));
    claimed
}

/// The prior value of an attribute that is not configured, or no longer, and needs no change.
pub(super) fn release(at: &Cursor, prior: &Node) -> Node {
    if !prior.note.owner.is_configured() {
        return prior.clone();
    }
    let mut released = prior.disowned();
    refresh::hold_to_fallback(at.comparison, at.site, &mut released);
    released
}

/// The members that the service chose, and that cannot stay beside a newly configured one.
pub(super) fn displaced(site: Site, config: &Node, prior: &Node) -> Vec<&'static Attribute> {
    let Kind::Object(shape) = site.kind() else { return Vec::new() };
    let is_set = |node: &Node, attribute: &Attribute| !node.get(attribute.name).is_null();
    if prior.is_null()
        || !shape.attributes.iter().any(|each| is_set(config, each) && !is_set(prior, each))
    {
        return Vec::new();
    }
    let expendable = |each: &'static Attribute| {
        !is_set(config, each)
            && prior.get(each.name).note.owner == Owner::Service
            && !site.member(each).is_protected()
    };
    // Many schemas write a choice, such as allow or block, as optional objects and no rule.
    let is_choice = !site.is_root()
        && shape.attributes.iter().all(|each| matches!(each.ty, Type::Object(_) | Type::Json(_)));
    let chosen: Vec<_> = shape.attributes.iter().filter(|each| is_set(prior, each)).collect();
    if is_choice && chosen.len() == 1 && expendable(chosen[0]) {
        return chosen;
    }
    let settable = site.members().filter(|(_, member)| !member.read_only);
    let remaining = settable.map(|(each, member)| {
        let is_prior = expendable(each) || (member.is_create_only() && !is_set(config, each));
        let source = if is_prior { prior } else { config };
        (each.property, convert::write(member, source.get(each.name)))
    });
    rules::surplus(shape, &Document::object(remaining), expendable)
}
