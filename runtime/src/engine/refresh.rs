//! Brings state up to date with a read, keeping the user's spelling wherever the two agree.

use std::collections::BTreeSet;

use super::compare::{self, Comparison, Mode};
use super::node::{Data, NULL, Node, Owner};
use super::site::{Kind, Site};
use super::{convert, pairing, validate};

pub fn refresh(comparison: Comparison, site: Site, state: &Node, live: &Node) -> Node {
    let mut fresh = value(comparison, site, state, live);
    let had_value = state.is_configured() && !state.is_omitted() && !state.is_empty();
    fresh.note.was_read = fresh.is_null() && (had_value || state.note.was_read);
    fresh
}

/// What state holds for a value that only the service has spoken of.
pub fn adopt(site: Site, live: &Node) -> Node {
    let kept = |key: Option<&str>, entry: &Node| {
        Some(adopt(site.element(), entry))
            .filter(|kept| !kept.is_null() && !site.is_system_tag(key, entry))
    };
    let data = match (&live.data, site.kind()) {
        _ if site.write_only => Data::Null,
        (Data::Object(_), Kind::Object(_)) => {
            Data::Object(site.map_members(|name, site| adopt(site, live.get(name))))
        }
        (Data::Object(entries), _) => {
            let kept =
                entries.iter().filter_map(|(key, it)| Some((key.clone(), kept(Some(key), it)?)));
            Data::Object(kept.collect())
        }
        (Data::List(elements), _) => {
            Data::List(elements.iter().filter_map(|element| kept(None, element)).collect())
        }
        _ => scalar(site, live),
    };
    let adopted = Node::new(data, Owner::Service);
    // Configuration generated from state must validate, so an empty value that cannot is absent.
    let is_placeholder =
        adopted.is_empty() && !adopted.is_null() && site.attribute().is_some() && !site.read_only;
    if is_placeholder
        && !site.holds_write_only()
        && !validate::accepts(site, &convert::write(site, &adopted))
    {
        return Node::default();
    }
    adopted
}

fn scalar(site: Site, live: &Node) -> Data {
    let respelled = live.as_str().and_then(|text| site.schema_spelling(text));
    respelled.map_or_else(|| live.data.clone(), |text| Data::Scalar(text.into()))
}

/// Holds each unconfigured value that a read shows as its reset to that reset.
pub fn hold_to_resets(comparison: Comparison, site: Site, state: &mut Node) {
    let has_reset = site.table.reset.is_some();
    if site.read_only || !(has_reset || site.table.any(|facts| facts.reset.is_some())) {
        return;
    }
    if has_reset && state.note.owner == Owner::Service && site.default().is_none() {
        hold_to_fallback(comparison, site, state);
    }
    for (site, child) in site.children_of(state) {
        hold_to_resets(comparison, site, child);
    }
}

/// If the value is the attribute's default or reset, gives that the parts that it states. Members
/// that the service filled in beside them stay the service's.
pub fn hold_to_fallback(comparison: Comparison, site: Site, state: &mut Node) {
    if let Some(fallback) = convert::fallback(site)
        && comparison.is_fallback(site, state)
    {
        hold(comparison.with_mode(Mode::Edit), site, &fallback, state);
    }
}

fn hold(comparison: Comparison, site: Site, default: &Node, state: &mut Node) {
    if default.is_null() {
        return;
    }
    state.note.owner = Owner::Default;
    let pairs = comparison.matches(site, default, state);
    match &mut state.data {
        Data::Object(members) => {
            for (name, member) in members {
                hold(comparison, site.child(name), default.get(name), member);
            }
        }
        Data::List(elements) => {
            for (index, element) in elements.iter_mut().enumerate() {
                hold(comparison, site.element(), default.at(pairs.ours(index)), element);
            }
        }
        _ => {}
    }
}

fn value(comparison: Comparison, site: Site, state: &Node, live: &Node) -> Node {
    if site.write_only {
        return state.clone();
    }
    if state.is_null() {
        let adopted = adopt(site, live);
        return if site.is_blank(&adopted) && !site.read_only {
            state.clone()
        } else {
            state.holding(adopted.data)
        };
    }
    if live.is_null() && !site.read_only && comparison.agrees(site, state, live) {
        return state.clone();
    }
    let is_leaf = matches!(site.kind(), Kind::Leaf);
    if !is_leaf && comparison.is_transformed(site, state, live) && !state.is_identical(live) {
        return state.clone();
    }
    let mut fresh = match site.kind() {
        Kind::Leaf => return leaf(comparison, site, state, live),
        Kind::Object(_) => {
            let within = comparison.within(site, state);
            let member = |name: &str, site| refresh(within, site, state.get(name), live.get(name));
            state.holding(Data::Object(site.map_members(member)))
        }
        Kind::Map => map(comparison, site, state, live),
        Kind::List => list(comparison, site, state, live),
    };
    let is_unseen =
        |site: Site, part: &Node| (site.is_unreported() || part.is_omitted()) && !part.is_null();
    if live.is_null() && !site.any(&fresh, &is_unseen) {
        fresh.data = Data::Null;
    }
    if !live.is_null() && fresh.is_omitted() {
        fresh.note.report = None;
    }
    fresh
}

fn leaf(comparison: Comparison, site: Site, state: &Node, live: &Node) -> Node {
    // A service that leaves a value out may just as well report it empty.
    if state.is_omitted() && live.is_empty() && !site.read_only {
        return state.clone();
    }
    let unchanged = if site.read_only {
        site.is_json() && comparison.agrees(site.as_settable(), state, live)
    } else {
        comparison.agrees(site, state, live)
    };
    if unchanged && !state.is_identical(live) {
        return state.clone().reported(compare::spelling(site, live));
    }
    state.holding(scalar(site, live)).reported(None)
}

fn map(comparison: Comparison, site: Site, state: &Node, live: &Node) -> Node {
    let known = state.members().filter_map(|(key, entry)| {
        let fresh = value(comparison, site.element(), entry, live.get(key));
        (entry.is_null() || !fresh.is_null()).then(|| (key.clone(), fresh))
    });
    let unknown = live.members().filter(|(key, _)| state.get(key).is_null());
    let newcomers = unknown
        .filter(|(key, entry)| !compare::is_hidden(site, state, Some(key), entry))
        .map(|(key, entry)| (key.clone(), newcomer(site, state, entry)));
    let mut fresh = state.holding(Data::Object(known.chain(newcomers).collect()));
    fresh.note.extras.retain(|key| !live.get(key).is_null() && state.get(key).is_null());
    fresh
}

fn list(comparison: Comparison, site: Site, state: &Node, live: &Node) -> Node {
    let element = site.element();
    // Read-only elements all agree with each other, so they pair as settable ones would.
    let pairs = comparison.pairs(site.as_settable(), state, live);
    let mut order: Vec<usize> = (0..state.elements().len()).collect();
    let is_ordered = comparison.order_matters(site, state, live);
    if is_ordered && !pairs.keeps_order() {
        order.sort_by_key(|index| pairs.theirs(*index));
    }
    let mut elements = Vec::new();
    for index in order {
        let (known, partner) = (&state.elements()[index], pairs.theirs(index));
        if partner.is_some() || (!site.read_only && comparison.agrees(element, known, &NULL)) {
            elements.push((partner, value(comparison, element, known, live.at(partner))));
        }
    }
    let (mut seen_extras, mut newcomers) = (BTreeSet::new(), Vec::new());
    for index in pairs.theirs_alone() {
        let entry = &live.elements()[index];
        if compare::is_hidden(site, state, None, entry) {
            seen_extras.extend(compare::noted_id(site, state, None, entry));
        } else {
            newcomers.push((Some(index), newcomer(site, state, entry)));
        }
    }
    if is_ordered {
        elements = pairing::interleave(elements, newcomers);
    } else {
        elements.extend(newcomers);
    }
    let mut fresh =
        state.holding(Data::List(elements.into_iter().map(|(_, element)| element).collect()));
    fresh.note.extras.retain(|extra| seen_extras.contains(extra));
    fresh
}

/// An entry added behind Terraform's back. The collection's owner answers for it, so that a read
/// which still shows it after its removal is not taken for the service's own addition.
fn newcomer(site: Site, collection: &Node, live: &Node) -> Node {
    Node::new(adopt(site.element(), live).data, collection.note.owner)
}
