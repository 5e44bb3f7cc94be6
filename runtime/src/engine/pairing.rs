//! Pairs the elements of two lists by what they hold, never by where they stand.

use super::node::{Data, Node};
use super::site::Site;

/// A one-to-one pairing of our elements with theirs, built up in passes from strict to loose.
pub struct Pairs {
    theirs_of: Vec<Option<usize>>,
    ours_of: Vec<Option<usize>>,
}

impl Pairs {
    pub fn none(ours: usize, theirs: usize) -> Self {
        Self { theirs_of: vec![None; ours], ours_of: vec![None; theirs] }
    }

    /// The partner of our element.
    pub fn theirs(&self, ours: usize) -> Option<usize> {
        self.theirs_of[ours]
    }

    /// The partner of their element.
    pub fn ours(&self, theirs: usize) -> Option<usize> {
        self.ours_of[theirs]
    }

    pub fn ours_alone(&self) -> Vec<usize> {
        alone(&self.theirs_of)
    }

    pub fn theirs_alone(&self) -> Vec<usize> {
        alone(&self.ours_of)
    }

    pub fn is_complete(&self) -> bool {
        self.theirs_of.iter().chain(&self.ours_of).all(Option::is_some)
    }

    /// The paired elements stand in the same order on both sides.
    pub fn keeps_order(&self) -> bool {
        self.theirs_of.iter().flatten().is_sorted()
    }

    pub fn join(&mut self, ours: usize, theirs: usize) {
        self.theirs_of[ours] = Some(theirs);
        self.ours_of[theirs] = Some(ours);
    }

    /// Gives each lone element the first lone one that fits.
    pub fn first_fit(mut self, fits: impl Fn(usize, usize) -> bool) -> Self {
        let mut free = self.theirs_alone();
        for ours in self.ours_alone() {
            if let Some(position) = free.iter().position(|theirs| fits(ours, *theirs)) {
                self.join(ours, free.remove(position));
            }
        }
        self
    }

    /// Pairs as many elements as can be paired. First fit is not enough: a partial element such as
    /// `{key = "a"}` fits several, and may take the only partner of another.
    pub fn maximum(self, fits: impl Fn(usize, usize) -> bool) -> Self {
        let mut pairs = self.first_fit(&fits);
        for ours in pairs.ours_alone() {
            if pairs.ours_of.contains(&None) {
                pairs.reroute(ours, &fits, &mut vec![false; pairs.ours_of.len()]);
            }
        }
        pairs
    }

    /// Kuhn's augmenting path.
    fn reroute(
        &mut self,
        ours: usize,
        fits: &impl Fn(usize, usize) -> bool,
        seen: &mut [bool],
    ) -> bool {
        (0..seen.len()).any(|theirs| {
            if seen[theirs] || !fits(ours, theirs) {
                return false;
            }
            seen[theirs] = true;
            let freed = self.ours_of[theirs].is_none_or(|holder| self.reroute(holder, fits, seen));
            if freed {
                self.join(ours, theirs);
            }
            freed
        })
    }

    /// Pairs the lone elements that have a score, the highest first.
    pub fn closest(mut self, score: impl Fn(usize, usize) -> Option<usize>) -> Self {
        let free = self.theirs_alone();
        let mut candidates = Vec::new();
        for ours in self.ours_alone() {
            candidates.extend(
                free.iter().filter_map(|theirs| Some((score(ours, *theirs)?, ours, *theirs))),
            );
        }
        candidates.sort_by_key(|(score, ours, theirs)| {
            (std::cmp::Reverse(*score), ours.abs_diff(*theirs))
        });
        for (_, ours, theirs) in candidates {
            if self.theirs_of[ours].is_none() && self.ours_of[theirs].is_none() {
                self.join(ours, theirs);
            }
        }
        self
    }
}

fn alone(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|index| partners[*index].is_none()).collect()
}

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

/// The attributes that tell the elements of a list apart, judged by their names.
pub fn key_names(site: Site) -> Vec<&'static str> {
    let named = |test: &dyn Fn(&str, Site) -> bool| -> Vec<&'static str> {
        site.members()
            .filter(|(attribute, site)| test(attribute.name, *site))
            .map(|(found, _)| found.name)
            .collect()
    };
    let plain = named(&|name, _| ["key", "tag_key", "name", "id"].contains(&name));
    if !plain.is_empty() {
        return plain;
    }
    named(&|name, site| {
        site.is_required() && ["_key", "_name", "_id"].iter().any(|end| name.ends_with(end))
    })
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
        Data::List(elements) => elements
            .iter()
            .map(|element| {
                let best = theirs.elements().iter().map(|other| overlap(element, other)).max();
                best.unwrap_or_else(|| overlap(element, theirs.at(None)))
            })
            .fold((0, 0), add),
    }
}
