//! Whether two elements that differ are one element, changed.

use super::Pairs;
use crate::engine::node::{Data, Node};
use crate::engine::site::{Kind, Site};

/// How likely it is that two objects are one element before and after a change. They are when
/// their keys agree, or, without keys, when at least half of our values do.
pub fn resemblance(site: Site, ours: &Node, theirs: &Node) -> Option<usize> {
    const KEY_WEIGHT: usize = 1000;
    let (shared, total) = overlap(ours, theirs);
    let keys: Vec<bool> = key_names(site)
        .into_iter()
        .map(|name| (ours.get(name), theirs.get(name)))
        .filter(|(ours, theirs)| !ours.is_null() && ours.is_known() && !theirs.is_null())
        .map(|(ours, theirs)| ours.is_identical(theirs))
        .collect();
    if !keys.is_empty() && !keys.contains(&false) {
        return Some(KEY_WEIGHT + shared);
    }
    // Mistaking such an element for a new one would replace the resource, so any likeness will do.
    let at_stake = !site.is_create_only() && site.holds_create_only(theirs);
    let renamed = !keys.is_empty() && !keys.contains(&true);
    (shared > 0 && (at_stake || (!renamed && shared * 2 >= total))).then_some(shared)
}

/// The attributes that tell the elements of a list apart.
pub fn key_names(site: Site) -> Vec<&'static str> {
    let Kind::Object(shape) = site.kind() else { return Vec::new() };
    site.table.key().iter().filter_map(|each| Some(shape.property(each)?.name)).collect()
}

/// How many of our scalars they share, and how many we have.
pub fn overlap(ours: &Node, theirs: &Node) -> (usize, usize) {
    let add = |sum: (usize, usize), part: (usize, usize)| (sum.0 + part.0, sum.1 + part.1);
    match &ours.data {
        Data::Null | Data::Unknown => (0, 0),
        Data::Scalar(_) => (ours.is_identical(theirs).into(), 1),
        Data::Object(members) => {
            members.iter().map(|(name, member)| overlap(member, theirs.get(name))).fold((0, 0), add)
        }
        Data::List(elements) => {
            let others = theirs.elements();
            let shared = |a: usize, b: usize| overlap(&elements[a], &others[b]).0;
            let pairs = Pairs::none(elements.len(), others.len())
                .closest([elements, others], |a, b| Some(shared(a, b)).filter(|count| *count > 0));
            let each = elements.iter().enumerate();
            each.map(|(index, each)| overlap(each, theirs.at(pairs.theirs(index))))
                .fold((0, 0), add)
        }
    }
}
