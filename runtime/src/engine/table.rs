//! What a resource's facts say of one place, together with what it inherits from those above.

use crate::schema::{
    ChangesWith, Facts, Literal, Order, Place, PropertyPath, Reads, Reset, Spelling, TagKeys, Trust,
};

#[derive(Clone, Copy)]
pub struct Table {
    root: &'static Place,
    place: &'static Place,
    depth: usize,
    /// The facts of the collection that this is an element of.
    collection: &'static Facts,
    pub reset: Option<&'static Literal>,
    pub usual: Option<&'static Literal>,
    /// The unchanged write-only value goes out with every update.
    pub resends: bool,
    pub is_not_read_back: bool,
    pub is_withdrawn: bool,
}

/// A value that depends on another. Both paths start where the two part ways.
pub struct Link {
    pub place: Vec<&'static str>,
    pub source: PropertyPath,
    pub tie: Tie,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// The two say the same thing.
    Twin,
    /// The service works the value out from its source.
    Derived,
    /// The write-only value goes out when its source changes.
    GoesWith,
}

impl Table {
    pub fn new(place: &'static Place) -> Self {
        Self {
            root: place,
            place,
            depth: 0,
            collection: &Facts::NONE,
            reset: None,
            usual: None,
            resends: true,
            is_not_read_back: false,
            is_withdrawn: false,
        }
    }

    /// The table for a property of this place, or with `*` for its elements.
    pub fn below(self, step: &str) -> Self {
        let place = self.place.at(step);
        let facts = place.facts;
        Self {
            root: self.root,
            place,
            depth: self.depth + 1,
            collection: if step == "*" { self.facts() } else { &Facts::NONE },
            reset: match facts.reset {
                Some(Reset::To(value)) => Some(value),
                Some(Reset::Unknown) => None,
                None => member(self.reset, step),
            },
            usual: facts.usual.or(member(self.usual, step)),
            resends: facts.dropped_when_missing || facts.resend.unwrap_or(self.resends),
            is_not_read_back: self.is_not_read_back || facts.reads == Some(Reads::LeaveOut),
            is_withdrawn: self.is_withdrawn || facts.withdrawn,
        }
    }

    /// The facts of this very place.
    pub fn facts(self) -> &'static Facts {
        self.place.facts
    }

    /// Nothing is known of this place, nor of any below it.
    pub fn is_empty(self) -> bool {
        self.place.step.is_empty() && self.place.below.is_empty()
    }

    pub fn spellings(self) -> impl Iterator<Item = (Spelling, Trust)> + Clone {
        self.facts().spellings.iter().chain(self.collection.spellings).copied()
    }

    pub fn spelling(self, wanted: Spelling) -> Option<Trust> {
        self.spellings().filter(|(each, _)| *each == wanted).map(|(_, trust)| trust).max()
    }

    pub fn is_exact(self) -> bool {
        self.spelling(Spelling::Exact).is_some()
    }

    pub fn ordered(self) -> Option<Trust> {
        let (Order::Ordered, trust) = self.facts().order? else { return None };
        Some(trust)
    }

    pub fn unordered(self) -> Option<Trust> {
        let (Order::Unordered, trust) = self.facts().order? else { return None };
        Some(trust)
    }

    /// The properties that tell this element from the others in its list.
    pub fn key(self) -> &'static [&'static str] {
        self.collection.key
    }

    /// The property that holds this element's key, if the element is a tag.
    pub fn tag_key(self) -> Option<&'static str> {
        let TagKeys::In(property) = self.collection.holds_tags? else { return None };
        Some(property)
    }

    pub fn extended(self) -> Option<Trust> {
        self.facts().extended
    }

    pub fn refuses_empty(self) -> bool {
        self.facts().empty_refused
    }

    pub fn has_twin(self) -> bool {
        !self.facts().twins.is_empty()
    }

    /// It changes with certain other values, and with no others.
    pub fn follows(self) -> bool {
        matches!(self.facts().changes_with, Some(ChangesWith::These(_)))
    }

    /// The links whose two paths part ways here.
    pub fn links(self) -> Vec<Link> {
        let mut links = Vec::new();
        for place in self.place.below {
            self.collect_links(place, &mut Vec::new(), &mut links);
        }
        links
    }

    fn collect_links(self, place: &Place, path: &mut Vec<&'static str>, links: &mut Vec<Link>) {
        path.push(place.step);
        for (source, tie) in sources(place.facts) {
            let parts_here = source.len() >= self.depth && source.get(self.depth) != path.first();
            if parts_here && self.leads_here(&source[..self.depth]) {
                links.push(Link { place: path.clone(), source: &source[self.depth..], tie });
            }
        }
        for below in place.below {
            self.collect_links(below, path, links);
        }
        path.pop();
    }

    fn leads_here(self, path: &[&str]) -> bool {
        let reached = path.iter().fold(self.root, |place, step| place.at(step));
        std::ptr::eq(reached, self.place)
    }

    /// Whether `test` holds for the facts of this place or of any below it.
    pub fn any(self, test: impl Fn(&Facts) -> bool) -> bool {
        self.place.any(&test)
    }

    /// Whether anything here or below depends on another value.
    pub fn has_links(self) -> bool {
        self.any(|facts| sources(facts).next().is_some())
    }

    /// The service works the value out from another, when it is not configured.
    pub fn is_derived(self) -> bool {
        !self.facts().derived_from.is_empty()
    }

    /// Reads hold the value whenever the resource has one.
    pub fn is_reported(self) -> bool {
        self.facts().reads == Some(Reads::Report)
    }

    /// The service ignores a removal, and no value is known to reset it.
    pub fn cannot_reset(self) -> bool {
        matches!(self.facts().reset, Some(Reset::Unknown))
    }

    /// Something here or below stays out of an update while it is unchanged.
    pub fn holds_back(self) -> bool {
        !self.resends || self.any(|facts| facts.resend == Some(false))
    }
}

/// What a value depends on, and how.
fn sources(facts: &Facts) -> impl Iterator<Item = (PropertyPath, Tie)> + use<> {
    let followed = match facts.changes_with {
        Some(ChangesWith::These(paths)) => paths,
        Some(ChangesWith::EveryUpdate) | None => &[],
    };
    let all = [
        (facts.twins, Tie::Twin),
        (facts.derived_from, Tie::Derived),
        (followed, Tie::Derived),
        (facts.goes_with, Tie::GoesWith),
    ];
    all.into_iter().flat_map(|(paths, tie)| paths.iter().map(move |path| (*path, tie)))
}

fn member(object: Option<&'static Literal>, key: &str) -> Option<&'static Literal> {
    let Literal::Object(members) = object? else { return None };
    members.iter().find(|(each, _)| *each == key).map(|(_, value)| value)
}
