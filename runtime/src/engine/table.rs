//! What a resource's table of behaviours says of one place.

use crate::behaviour::{Basis, Behaviour, Kind, Path, Spelling};
use crate::schema::Literal;

/// How far a behaviour can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It may excuse what the service reports, but never an edit.
    Guess,
    Fact,
}

#[derive(Clone, Copy)]
pub struct Table {
    /// The entries at this place and below it.
    entries: &'static [Behaviour],
    depth: usize,
    /// The entries of the collection that this is an element of.
    collection: &'static [Behaviour],
    pub reset: Option<&'static Literal>,
    pub usual: Option<&'static Literal>,
    /// The unchanged write-only value goes out with every update.
    pub resends: bool,
    pub is_not_read_back: bool,
    pub is_withdrawn: bool,
}

/// A value that the service works out from another. Both paths start where the two part ways.
pub struct Link {
    pub place: Path,
    pub source: Path,
    pub is_twin: bool,
}

impl Table {
    pub fn new(entries: &'static [Behaviour]) -> Self {
        Self {
            entries,
            depth: 0,
            collection: &[],
            reset: None,
            usual: None,
            resends: true,
            is_not_read_back: false,
            is_withdrawn: false,
        }
    }

    /// The table for a property of this place, or with `*` for its elements.
    pub fn below(self, step: &str) -> Self {
        let is_below = |entry: &&Behaviour| entry.path.get(self.depth) == Some(&step);
        let start = self.entries.iter().take_while(|entry| !is_below(entry)).count();
        let count = self.entries[start..].iter().take_while(is_below).count();
        let mut table = Self {
            entries: &self.entries[start..start + count],
            depth: self.depth + 1,
            collection: if step == "*" { self.here() } else { &[] },
            reset: member(self.reset, step),
            usual: member(self.usual, step),
            ..self
        };
        for entry in table.here() {
            match &entry.kind {
                Kind::Reset(value) => table.reset = value.as_ref(),
                Kind::Usual(value) => table.usual = Some(value),
                Kind::Resend(resends) => table.resends = *resends,
                Kind::NotReadBack => table.is_not_read_back = true,
                Kind::Withdrawn => table.is_withdrawn = true,
                _ => {}
            }
        }
        table
    }

    /// The entries at this place and below it.
    pub fn entries(self) -> &'static [Behaviour] {
        self.entries
    }

    fn here(self) -> &'static [Behaviour] {
        &self.entries
            [..self.entries.iter().take_while(|each| each.path.len() == self.depth).count()]
    }

    fn find(self, wanted: impl Fn(Kind) -> bool) -> Option<Trust> {
        self.here().iter().filter(|entry| wanted(entry.kind)).map(trust).max()
    }

    pub fn spellings(self) -> impl Iterator<Item = (Spelling, Trust)> + Clone {
        self.here().iter().chain(self.collection).filter_map(|entry| match entry.kind {
            Kind::Spelling(spelling) => Some((spelling, trust(entry))),
            _ => None,
        })
    }

    pub fn spelling(self, wanted: Spelling) -> Option<Trust> {
        self.spellings().filter(|(each, _)| *each == wanted).map(|(_, trust)| trust).max()
    }

    pub fn is_exact(self) -> bool {
        self.spelling(Spelling::Exact).is_some()
    }

    pub fn ordered(self) -> Option<Trust> {
        self.find(|kind| matches!(kind, Kind::Ordered))
    }

    pub fn unordered(self) -> Option<Trust> {
        self.find(|kind| matches!(kind, Kind::Unordered))
    }

    /// The properties that tell this element from the others in its list.
    pub fn key(self) -> Option<Path> {
        self.collection.iter().find_map(|entry| match entry.kind {
            Kind::Key(properties) => Some(properties),
            _ => None,
        })
    }

    pub fn extended(self) -> Option<Trust> {
        self.find(|kind| matches!(kind, Kind::Extended))
    }

    pub fn holds_tags(self) -> bool {
        self.find(|kind| matches!(kind, Kind::HoldsTags)).is_some()
    }

    pub fn refuses_empty(self) -> bool {
        self.find(|kind| matches!(kind, Kind::EmptyRefused)).is_some()
    }

    pub fn has_twin(self) -> bool {
        self.find(|kind| matches!(kind, Kind::Twin(_))).is_some()
    }

    pub fn follows(self) -> bool {
        self.find(|kind| matches!(kind, Kind::Follows(_))).is_some()
    }

    /// The links whose two paths part ways here.
    pub fn links(self) -> impl Iterator<Item = Link> {
        self.entries.iter().flat_map(move |entry| {
            let is_twin = matches!(entry.kind, Kind::Twin(_));
            sources(entry).iter().filter_map(move |source| {
                let shared = entry.path.iter().zip(*source).take_while(|(a, b)| a == b).count();
                let (place, source) = (&entry.path[shared..], &source[shared..]);
                (shared == self.depth && !place.is_empty()).then_some(Link {
                    place,
                    source,
                    is_twin,
                })
            })
        })
    }

    /// Whether anything here or below is worked out from another value.
    pub fn has_links(self) -> bool {
        self.entries.iter().any(|entry| !sources(entry).is_empty())
    }

    /// The service ignores a removal, and no value is known to reset it.
    pub fn cannot_reset(self) -> bool {
        self.find(|kind| matches!(kind, Kind::Reset(None))).is_some()
    }

    /// Something here or below stays out of an update while it is unchanged.
    pub fn holds_back(self) -> bool {
        !self.resends || self.entries.iter().any(|each| matches!(each.kind, Kind::Resend(false)))
    }
}

fn sources(entry: &'static Behaviour) -> &'static [Path] {
    match &entry.kind {
        Kind::Twin(other) => std::slice::from_ref(other),
        Kind::DerivedFrom(sources) | Kind::Follows(sources) => sources,
        _ => &[],
    }
}

fn trust(entry: &Behaviour) -> Trust {
    if entry.basis == Basis::Guessed { Trust::Guess } else { Trust::Fact }
}

fn member(object: Option<&'static Literal>, key: &str) -> Option<&'static Literal> {
    let Literal::Object(members) = object? else { return None };
    members.iter().find(|(each, _)| *each == key).map(|(_, value)| value)
}
