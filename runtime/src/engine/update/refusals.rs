//! What an update gives up, a step at a time, when the service refuses it.
//!
//! Only values that the user never configured can go, and none goes before a refusal.

use std::collections::BTreeSet;

use ccforge_constraints::codes;

use super::blame;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::site::Site;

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
    left_out: BTreeSet<Part>,
}

/// The values at one place in the model that are in one condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// Property names, with `*` for the elements of a collection.
    path: Vec<String>,
    condition: Condition,
}

impl Part {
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
    /// Sent in place of a removal.
    Reset,
}

impl Refusals {
    /// What to try after one more refusal, from the least loss to the most. `parts` are those of the
    /// model that was refused.
    pub(in crate::engine) fn steps(&self, refusal: &str, parts: &BTreeSet<Part>) -> Vec<Self> {
        if self.count == MOST_RETRIES {
            return Vec::new();
        }
        let without = |parts: Vec<&Part>| Self {
            count: self.count + 1,
            is_plain: self.is_plain,
            left_out: self.left_out.iter().chain(parts).cloned().collect(),
        };
        let named = named(refusal, parts);
        let (mut sound, unsound): (Vec<_>, Vec<_>) = named.iter().partition(|part| {
            matches!(part.condition, Condition::Sound | Condition::Added(_) | Condition::Reset)
        });
        // A refusal names a parent to say where the fault is.
        sound.retain(|part: &&Part| !named.iter().any(|it| it.is_inside(part)));
        let is_setting = |part: &&&Part| part.condition == Condition::Sound;
        if sound.iter().filter(is_setting).count() > MOST_BLAMED {
            sound.clear();
        }
        let all = |wanted| parts.iter().filter(|part| part.condition == wanted).collect();
        vec![
            without(innermost(unsound)),
            Self { is_plain: true, ..without(Vec::new()) },
            without(sound),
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

/// Follows the building of one model, and says which of its parts are to go.
pub struct Sieve<'r> {
    pub refusals: &'r Refusals,
    pub path: Vec<String>,
    /// Every part that the model has, if that is asked for.
    pub parts: Option<BTreeSet<Part>>,
    left_out: BTreeSet<Part>,
}

impl<'r> Sieve<'r> {
    pub fn new(refusals: &'r Refusals) -> Self {
        Self { refusals, path: Vec::new(), parts: None, left_out: BTreeSet::new() }
    }

    /// The same, and it lists the parts.
    pub fn listing(refusals: &'r Refusals) -> Self {
        Self { parts: Some(BTreeSet::new()), ..Self::new(refusals) }
    }

    /// Whether the value here is to go.
    pub fn drops(&mut self, condition: impl FnOnce() -> Condition) -> bool {
        if self.parts.is_none() && self.refusals.left_out.is_empty() {
            return false;
        }
        let part = Part { path: self.path.clone(), condition: condition() };
        let goes = self.refusals.left_out.contains(&part);
        if goes {
            self.left_out.insert(part);
        } else if let Some(parts) = &mut self.parts {
            parts.insert(part);
        }
        goes
    }

    pub fn warning(&self, root: Site) -> Option<Diagnostic> {
        let line = |part: &Part| {
            let path = attribute_path(root, &part.path);
            match &part.condition {
                Condition::Added(key) => format!("- {path}, the entry {key:?}"),
                Condition::Hollow => format!("- {path}, which was empty"),
                Condition::Reset => format!("- {path}, the value that would have reset it"),
                _ => format!("- {path}"),
            }
        };
        let lines: Vec<_> = self.left_out.iter().map(line).collect();
        let detail = format!(
            "The service refused the update while it held these values, none of which is \
             configured. It was sent again without them:\n{}",
            lines.join("\n")
        );
        let warning = Diagnostic::warning("Values left out of the update", detail);
        (!lines.is_empty()).then(|| warning.code(codes::plans::VALUES_LEFT_OUT))
    }
}

/// Terraform's names for a path of properties. Inside JSON and past the schema there are no others.
pub fn attribute_path(root: Site, properties: &[String]) -> Path {
    let mut site = Some(root);
    let step = |property: &String| {
        site = site.filter(|site| !site.is_json()).map(|site| site.property(property));
        match site.and_then(Site::attribute) {
            _ if property == "*" => Step::Element,
            Some(attribute) => Step::Attribute(attribute.name.to_owned()),
            None => Step::Attribute(property.clone()),
        }
    };
    Path(properties.iter().map(step).collect())
}
