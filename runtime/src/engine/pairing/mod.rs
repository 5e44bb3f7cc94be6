//! Pairs the elements of two lists by what they hold, never by where they stand.
//!
//! Short lists try every pair. In long ones an [`index`] offers each element a few likely partners,
//! so the work grows with the length and not with its square.

mod index;
mod resemblance;

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

pub use self::index::Marked;
use self::index::{Index, MOST_OFFERED};
pub use self::resemblance::{key_names, overlap, resemblance};

/// How often the elements that are still alone are indexed again.
const MOST_ROUNDS: usize = 4;
/// The most pairs that make way for one another so that one more element has a partner.
const LONGEST_CHAIN: usize = 64;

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

    /// Pairs each lone element with the lone one that is named for it.
    pub fn by_choice(mut self, choice: impl Fn(usize) -> Option<usize>) -> Self {
        for ours in self.ours_alone() {
            if let Some(theirs) = choice(ours).filter(|each| self.ours_of.get(*each) == Some(&None))
            {
                self.join(ours, theirs);
            }
        }
        self
    }

    /// Gives each lone element the first lone one that has the same key and fits.
    pub fn by_key<K: Hash + Eq>(
        mut self,
        our_key: impl Fn(usize) -> K,
        their_key: impl Fn(usize) -> K,
        fits: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut free = HashMap::<K, VecDeque<usize>>::new();
        for theirs in self.theirs_alone() {
            free.entry(their_key(theirs)).or_default().push_back(theirs);
        }
        for ours in self.ours_alone() {
            let Some(same) = free.get_mut(&our_key(ours)) else { continue };
            let found = same.iter().take(MOST_OFFERED).position(|theirs| fits(ours, *theirs));
            if let Some(theirs) = found.and_then(|position| same.remove(position)) {
                self.join(ours, theirs);
            }
        }
        self
    }

    /// Gives each lone element the first lone one that fits.
    pub fn first_fit<T: Marked>(
        self,
        lists: [&[T]; 2],
        fits: impl Fn(usize, usize) -> bool,
    ) -> Self {
        self.in_rounds(lists, |pairs, mut index| {
            for ours in index.most_particular_first() {
                let offers = index.offers(ours, |theirs| pairs.ours_of[theirs].is_none());
                if let Some(theirs) = offers.into_iter().find(|theirs| fits(ours, *theirs)) {
                    pairs.join(ours, theirs);
                }
            }
        })
    }

    /// Pairs as many elements as can be paired. First fit is not enough: a partial element such as
    /// `{key = "a"}` fits several, and may take the only partner of another.
    pub fn maximum<T: Marked>(self, lists: [&[T]; 2], fits: impl Fn(usize, usize) -> bool) -> Self {
        let mut pairs = self.first_fit(lists, &fits);
        let alone = pairs.ours_alone();
        if alone.is_empty() || alone.len() == lists[0].len() || !pairs.ours_of.contains(&None) {
            return pairs;
        }
        let [ours, theirs] = lists.map(|list| (0..list.len()).collect());
        let mut search = Search {
            index: Index::new(lists, ours, theirs),
            fits: &fits,
            seen: vec![false; lists[1].len()],
            trail: Vec::new(),
        };
        for ours in alone {
            // What led nowhere will lead nowhere again, until a pair changes.
            if search.reroute(&mut pairs, ours, LONGEST_CHAIN) {
                search.trail.iter().for_each(|theirs| search.seen[*theirs] = false);
            }
            search.trail.clear();
        }
        pairs
    }

    /// Pairs the lone elements that have a score, the highest first.
    pub fn closest<T: Marked>(
        self,
        lists: [&[T]; 2],
        score: impl Fn(usize, usize) -> Option<usize>,
    ) -> Self {
        self.in_rounds(lists, |pairs, mut index| {
            let mut scored = Vec::new();
            for ours in index.most_particular_first() {
                let offers = index.offers(ours, |_| true).into_iter();
                scored
                    .extend(offers.filter_map(|theirs| Some((score(ours, theirs)?, ours, theirs))));
            }
            scored.sort_by_key(|(score, ours, theirs)| (Reverse(*score), ours.abs_diff(*theirs)));
            for (_, ours, theirs) in scored {
                if pairs.theirs_of[ours].is_none() && pairs.ours_of[theirs].is_none() {
                    pairs.join(ours, theirs);
                }
            }
        })
    }

    /// Runs a pass over the lone elements, and again while it pairs some without having tried all.
    fn in_rounds<T: Marked>(mut self, lists: [&[T]; 2], pass: impl Fn(&mut Self, Index)) -> Self {
        for _ in 0..MOST_ROUNDS {
            let (ours, theirs) = (self.ours_alone(), self.theirs_alone());
            if ours.is_empty() || theirs.is_empty() {
                break;
            }
            let (before, index) = (ours.len(), Index::new(lists, ours, theirs));
            let is_last = index.offers_all();
            pass(&mut self, index);
            if is_last || self.ours_alone().len() == before {
                break;
            }
        }
        self
    }
}

/// Kuhn's search for an augmenting path.
struct Search<'f, F> {
    index: Index,
    fits: &'f F,
    seen: Vec<bool>,
    /// What the search for the current element has seen.
    trail: Vec<usize>,
}

impl<F: Fn(usize, usize) -> bool> Search<'_, F> {
    fn reroute(&mut self, pairs: &mut Pairs, ours: usize, depth: usize) -> bool {
        self.index.offers(ours, |_| true).into_iter().any(|theirs| {
            if depth == 0 || self.seen[theirs] || !(self.fits)(ours, theirs) {
                return false;
            }
            self.seen[theirs] = true;
            self.trail.push(theirs);
            let holder = pairs.ours_of[theirs];
            let freed = holder.is_none_or(|holder| self.reroute(pairs, holder, depth - 1));
            if freed {
                pairs.join(ours, theirs);
            }
            freed
        })
    }
}

fn alone(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|index| partners[*index].is_none()).collect()
}

/// Puts additions among a list's elements, each before the first that stands later in the other
/// list. An element comes with its position there, if it has one, and additions come in that order.
pub fn interleave<T>(
    elements: Vec<(Option<usize>, T)>,
    additions: Vec<(Option<usize>, T)>,
) -> Vec<(Option<usize>, T)> {
    let (mut merged, mut additions) = (Vec::new(), additions.into_iter().peekable());
    for element in elements {
        merged.extend(std::iter::from_fn(|| additions.next_if(|(at, _)| *at < element.0)));
        merged.push(element);
    }
    merged.extend(additions);
    merged
}
