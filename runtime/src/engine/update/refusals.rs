//! What an update gives up, a step at a time, when the service refuses it.
//!
//! Only values that the user never configured can go, and none goes before a refusal. Unless the
//! user allows more, they are values that are nobody's data.

use std::collections::BTreeSet;

use super::blame;

/// The most times that one update is sent again.
const MOST_RETRIES: usize = 8;
/// A refusal that names more sound values than this is quoting the model.
const MOST_BLAMED: usize = 4;

/// What the refusals of an update have taught so far.
#[derive(Clone, Debug, Default)]
pub struct Refusals {
    count: usize,
    /// Every list is replaced whole, and configured JSON goes out as it was written.
    pub(in crate::engine) is_plain: bool,
    pub(in crate::engine) left_out: BTreeSet<Part>,
}

/// The values at one place in the model that are in one condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// Property names, with `*` for the elements of a collection.
    pub path: Vec<String>,
    pub condition: Condition,
    /// Nothing is lost when it is left out.
    pub is_spare: bool,
    /// It is a property that our copy of the schema lacks.
    pub is_undeclared: bool,
}

impl Part {
    pub fn new(path: Vec<String>, condition: Condition) -> Self {
        Self { path, condition, is_spare: true, is_undeclared: false }
    }

    /// What the service's own schema lacks is in no model that it takes, and so is no setting.
    pub fn is_spare_after(&self, refusal: &str) -> bool {
        self.is_spare || (self.is_undeclared && refusal.contains("extraneous key"))
    }

    fn is_inside(&self, other: &Self) -> bool {
        self.path.len() > other.path.len() && self.path.starts_with(&other.path)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// It is configured, protected or a part of someone's list, and never goes.
    Kept,
    Hollow,
    /// It breaks our copy of the schema, which may only be out of date.
    Invalid,
    Sound,
    /// An entry with this key, which the service added to a configured collection.
    Added(String),
    /// It says the same as a configured value that is sent beside it.
    Twin,
    /// Sent in place of a removal.
    Reset,
}

impl Refusals {
    pub const NONE: Self = Self { count: 0, is_plain: false, left_out: BTreeSet::new() };

    /// What to try after one more refusal, from the least loss to the most. `parts` are those of the
    /// model that was refused.
    pub(in crate::engine) fn steps(
        &self,
        refusal: &str,
        parts: &BTreeSet<Part>,
        may_go: &dyn Fn(&Part) -> bool,
    ) -> Vec<Self> {
        if self.count == MOST_RETRIES {
            return Vec::new();
        }
        let without = |parts: Vec<&Part>| {
            let going = parts.into_iter().filter(|part| may_go(part));
            let left_out = self.left_out.iter().chain(going).cloned().collect();
            Self { count: self.count + 1, is_plain: self.is_plain, left_out }
        };
        let named = named(refusal, parts);
        let (unsound, mut sound): (Vec<&Part>, Vec<&Part>) = named
            .iter()
            .partition(|part| matches!(part.condition, Condition::Hollow | Condition::Invalid));
        // A refusal names a parent to say where the fault is.
        sound.retain(|part| !named.iter().any(|it| it.is_inside(part)));
        if sound.iter().filter(|part| part.condition == Condition::Sound).count() > MOST_BLAMED {
            sound.clear();
        }
        let all = |wanted| parts.iter().filter(|part| part.condition == wanted).collect();
        vec![
            without(innermost(unsound)),
            Self { is_plain: true, ..without(Vec::new()) },
            without(sound),
            without(all(Condition::Twin)),
            without(innermost(all(Condition::Invalid))),
            without(all(Condition::Reset)),
        ]
    }
}

/// A parent may be invalid only for what is inside it.
fn innermost(parts: Vec<&Part>) -> Vec<&Part> {
    parts.iter().copied().filter(|part| !parts.iter().any(|it| it.is_inside(part))).collect()
}

/// The unconfigured parts that a refusal names. Of those with one name, it means the ones whose
/// parents it spells best.
fn named<'a>(refusal: &str, parts: &'a BTreeSet<Part>) -> BTreeSet<&'a Part> {
    let mut named = BTreeSet::new();
    for mention in blame::mentions(refusal) {
        let depth = |part: &Part| match &part.condition {
            Condition::Added(key) => usize::from(mention.spells(key)),
            _ => mention.depth_in(&part.path),
        };
        let deepest = parts.iter().map(depth).max().unwrap_or(0).max(1);
        named.extend(parts.iter().filter(|part| depth(part) == deepest).filter(|part| {
            match part.condition {
                Condition::Kept => false,
                Condition::Hollow | Condition::Invalid => true,
                _ => mention.is_pointed,
            }
        }));
    }
    named
}
