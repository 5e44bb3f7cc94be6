//! Finds the few elements of a long list that could be another's partner.
//!
//! Each value in an element leaves a mark: a hash of its place and of a form that survives the
//! service's spellings. Marks only choose what to compare, so one that misleads pairs nothing wrongly.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::engine::document::Document;
use crate::engine::likeness;
use crate::engine::node::{Data, Node, Report};

/// Up to this many pairs, all are tried.
const MOST_TRIED: usize = 256;
/// Past that, the most partners that one element is offered at a time.
pub const MOST_OFFERED: usize = 8;
/// A mark that more elements have says too little to search by alone.
const MOST_SHARING: usize = 128;

pub trait Marked {
    fn mark(&self, place: u64, marks: &mut Vec<u64>);
}

impl<T: Marked> Marked for &T {
    fn mark(&self, place: u64, marks: &mut Vec<u64>) {
        T::mark(self, place, marks);
    }
}

impl Marked for Document {
    fn mark(&self, place: u64, marks: &mut Vec<u64>) {
        match self {
            Self::Null | Self::Unknown => {}
            Self::Number(number) => mark_text(&number.as_f64().to_string(), place, marks),
            Self::Bool(_) => mark_text(&self.text(), place, marks),
            Self::String(text) => mark_text(text, place, marks),
            Self::List(elements) => elements.iter().for_each(|each| each.mark(place, marks)),
            Self::Object(members) => {
                members.iter().for_each(|(key, member)| member.mark(hash((place, key)), marks));
            }
        }
    }
}

impl Marked for Node {
    fn mark(&self, place: u64, marks: &mut Vec<u64>) {
        match (&self.data, &self.note.report) {
            (Data::Null | Data::Unknown, _) => {}
            (Data::Scalar(scalar), report) => {
                Document::scalar(scalar).mark(place, marks);
                if let Some(Report::Spelled(text)) = report {
                    mark_text(text, place, marks);
                }
            }
            (Data::List(elements), _) => {
                marks.push(hash((place, elements.len())));
                elements.iter().for_each(|each| each.mark(place, marks));
            }
            (Data::Object(members), _) => {
                members.iter().for_each(|(name, member)| member.mark(hash((place, name)), marks));
            }
        }
    }
}

fn mark_text(text: &str, place: u64, marks: &mut Vec<u64>) {
    match Document::parse_container(text) {
        Some(document) => document.mark(place, marks),
        None => likeness::forms(text, |form| marks.push(hash((place, form)))),
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn marks_of(element: &impl Marked) -> Vec<u64> {
    let mut marks = Vec::new();
    element.mark(0, &mut marks);
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// Some of our elements and some of theirs, each by its position in its list.
pub struct Index {
    ours: Vec<usize>,
    theirs: Vec<usize>,
    /// For each of `ours`, the group that holds its likely partners. Empty when all are offered.
    group_of: Vec<usize>,
    /// Positions in `theirs`.
    groups: Vec<BTreeSet<usize>>,
}

impl Index {
    pub fn new<T: Marked>(lists: [&[T]; 2], ours: Vec<usize>, theirs: Vec<usize>) -> Self {
        let (mut group_of, mut groups) = (Vec::new(), Vec::new());
        if ours.len() * theirs.len() > MOST_TRIED && ours.len().min(theirs.len()) > 1 {
            let holders = Holders::of(theirs.iter().map(|index| &lists[1][*index]));
            let mut known = HashMap::new();
            for index in &ours {
                let mut marks = marks_of(&lists[0][*index]);
                let is_blank = marks.is_empty();
                // A value that none of theirs has was changed or respelled, and tells nothing.
                marks.retain(|mark| holders.by_mark.contains_key(mark));
                group_of.push(*known.entry((is_blank, marks)).or_insert_with_key(|(_, marks)| {
                    groups.push(match is_blank {
                        true => (0..theirs.len()).collect(),
                        false => holders.likeliest(marks),
                    });
                    groups.len() - 1
                }));
            }
        }
        Self { ours, theirs, group_of, groups }
    }

    pub fn offers_all(&self) -> bool {
        self.group_of.is_empty()
    }

    /// Our elements, in an order that lets one with few possible partners choose first.
    pub fn most_particular_first(&self) -> Vec<usize> {
        let mut ranks: Vec<_> = (0..self.ours.len()).collect();
        ranks.sort_by_key(|rank| self.group_of.get(*rank).map(|group| self.groups[*group].len()));
        ranks.into_iter().map(|rank| self.ours[rank]).collect()
    }

    /// The free elements to try for one of ours. Among many equals, those that stand nearest.
    pub fn offers(&mut self, ours: usize, is_free: impl Fn(usize) -> bool) -> Vec<usize> {
        let rank = self.ours.partition_point(|each| *each < ours);
        let Some(group) = self.group_of.get(rank).map(|group| &mut self.groups[*group]) else {
            return self.theirs.iter().copied().filter(|each| is_free(*each)).collect();
        };
        let (mut after, mut before) = (group.range(rank..), group.range(..rank).rev());
        let in_turn = std::iter::from_fn(|| {
            Some([after.next(), before.next()]).filter(|pair| *pair != [None, None])
        });
        let (mut offers, mut taken) = (Vec::new(), Vec::new());
        for position in in_turn.flatten().flatten() {
            match self.theirs[*position] {
                _ if offers.len() == MOST_OFFERED => break,
                theirs if is_free(theirs) => offers.push(theirs),
                _ => taken.push(*position),
            }
        }
        for position in taken {
            group.remove(&position);
        }
        offers
    }
}

/// Which of their elements have each mark.
struct Holders {
    marks: Vec<Vec<u64>>,
    by_mark: HashMap<u64, Vec<usize>>,
}

impl Holders {
    fn of<'a, T: Marked + 'a>(elements: impl Iterator<Item = &'a T>) -> Self {
        let marks: Vec<_> = elements.map(marks_of).collect();
        let mut by_mark = HashMap::<_, Vec<_>>::new();
        for (position, marks) in marks.iter().enumerate() {
            marks.iter().for_each(|mark| by_mark.entry(*mark).or_default().push(position));
        }
        Self { marks, by_mark }
    }

    /// The elements that have all the marks. Failing that, a few that have the rarest of them.
    fn likeliest(&self, marks: &[u64]) -> BTreeSet<usize> {
        let holders = || marks.iter().map(|mark| &self.by_mark[mark]);
        let has_all = |position: &usize| {
            marks.iter().all(|mark| self.marks[*position].binary_search(mark).is_ok())
        };
        let rarest = holders().min_by_key(|holders| holders.len());
        let complete: BTreeSet<_> = rarest.into_iter().flatten().copied().filter(has_all).collect();
        if !complete.is_empty() {
            return complete;
        }
        let mut weights = BTreeMap::<usize, usize>::new();
        for holders in holders().filter(|holders| holders.len() <= MOST_SHARING) {
            for position in holders {
                *weights.entry(*position).or_default() += MOST_SHARING / holders.len();
            }
        }
        let mut ranked: Vec<_> = weights.into_iter().collect();
        ranked.sort_by_key(|(_, weight)| Reverse(*weight));
        ranked.into_iter().take(MOST_OFFERED).map(|(position, _)| position).collect()
    }
}
