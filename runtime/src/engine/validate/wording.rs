//! How a finding names its place and its problem, without repeating a secret.

use ccforge_constraints::Check as _;
use serde::de::IgnoredAny;

use crate::diagnostic::{Path, Step};
use crate::engine::document::Document;
use crate::engine::site::Site;
use crate::schema::{Check, Type};

/// The longest string that an error repeats.
const LONGEST_QUOTE: usize = 120;

/// An attribute, and for a JSON string the pointer into it.
#[derive(Clone, Default)]
pub struct Location {
    pub path: Path,
    pub pointer: Option<String>,
}

impl Location {
    /// The top of the document in a JSON string.
    pub fn inside(&self) -> Self {
        Self { path: self.path.clone(), pointer: Some(self.pointer.clone().unwrap_or_default()) }
    }

    /// Each element or entry of a collection, with its place. The keys of a secret stay unnamed.
    pub fn children<'a>(&self, site: Site, value: &'a Document) -> Vec<(Self, &'a Document)> {
        let mut children = Vec::new();
        for (index, element) in value.elements().iter().enumerate() {
            children.push((self.join(site.step(index), index), element));
        }
        for (key, entry) in value.members() {
            let place = if site.sensitive {
                self.join(Step::Element, "*")
            } else {
                self.join(Step::Key(key.clone()), key)
            };
            children.push((place, entry));
        }
        children
    }

    pub fn join(&self, step: Step, token: impl std::fmt::Display) -> Self {
        match &self.pointer {
            Some(pointer) => {
                Self { path: self.path.clone(), pointer: Some(format!("{pointer}/{token}")) }
            }
            None => Self { path: self.path.join(step), pointer: None },
        }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.pointer.as_deref() {
            _ if self.path.0.is_empty() => f.write_str("The configuration"),
            None => self.path.fmt(f),
            Some("") => write!(f, "The JSON in {}", self.path),
            Some(pointer) => write!(f, "{pointer} in the JSON of {}", self.path),
        }
    }
}

/// What is wrong with a value, worded to follow its name. Terraform does not say which values are
/// marked sensitive, so a free text is never repeated.
pub fn violation(site: Site, check: &Check, value: &Document) -> Option<String> {
    let problem = check.violation(value)?;
    Some(match (check, value) {
        (Check::KeyPattern(_) | Check::AnyOf(_), Document::Object(_)) if site.sensitive => {
            "has keys that its schema does not allow".to_owned()
        }
        (Check::Enum(_), _) | (_, Document::Number(_)) => quoting(site, value, problem),
        _ => problem,
    })
}

pub fn quoting(site: Site, value: &Document, problem: String) -> String {
    let quote = value.to_string();
    if site.is_secret() || quote.len() > LONGEST_QUOTE {
        return problem;
    }
    format!("is {quote}, but {problem}")
}

pub fn why_not_json(text: &str) -> Option<String> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    if text.starts_with('\u{feff}') {
        return Some("starts with a byte-order mark, which JSON may not have".to_owned());
    }
    Some(format!("is not JSON ({error}). Build it with jsonencode()"))
}

pub fn describe(ty: Type) -> String {
    match ty {
        Type::Bool => "true or false".to_owned(),
        Type::Integer(_) => "a whole number".to_owned(),
        Type::Number(_) => "a number".to_owned(),
        Type::String(_) => "a string".to_owned(),
        Type::List(..) | Type::Set(..) => "a list".to_owned(),
        Type::Map(..) | Type::Object(_) => "an object".to_owned(),
        Type::Any => "any JSON value".to_owned(),
        Type::Json(inner) => describe(*inner),
        Type::Union(choices) => {
            choices.iter().map(|choice| describe(*choice)).collect::<Vec<_>>().join(" or ")
        }
    }
}
