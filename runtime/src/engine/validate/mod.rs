//! Holds a document against its schema.

mod checks;
pub mod rules;

use ccforge_constraints::Check as _;

use super::document::Document;
use super::site::Site;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::{Check, Presence, Shape, Type};

/// The longest string that an error repeats.
const LONGEST_QUOTE: usize = 120;

/// Every way in which a configuration breaks its schema.
pub fn configuration(site: Site, document: &Document) -> Vec<Diagnostic> {
    let mut validator = Validator { source: Source::Configuration, errors: Vec::new() };
    validator.value(site, &Place::default(), document);
    validator.errors
}

/// Whether the service's schema allows a value that the service reported.
pub fn accepts(site: Site, document: &Document) -> bool {
    let mut validator = Validator { source: Source::Service, errors: Vec::new() };
    validator.value(site, &Place::default(), document);
    validator.errors.is_empty()
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Configuration,
    /// A read, which holds read-only values and may hold properties that are newer than our schema.
    Service,
}

/// An attribute, and for a JSON string the pointer into it.
#[derive(Clone, Default)]
struct Place {
    path: Path,
    pointer: Option<String>,
}

impl Place {
    fn join(&self, step: Step, token: impl std::fmt::Display) -> Self {
        match &self.pointer {
            Some(pointer) => {
                Self { path: self.path.clone(), pointer: Some(format!("{pointer}/{token}")) }
            }
            None => Self { path: self.path.join(step), pointer: None },
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.pointer.as_deref() {
            _ if self.path.0.is_empty() => f.write_str("The configuration"),
            None => self.path.fmt(f),
            Some("") => write!(f, "The JSON in {}", self.path),
            Some(pointer) => write!(f, "{pointer} in the JSON of {}", self.path),
        }
    }
}

struct Validator {
    source: Source,
    errors: Vec<Diagnostic>,
}

impl Validator {
    fn fail(&mut self, summary: &str, place: &Place, problem: &str) {
        self.errors
            .push(Diagnostic::error(summary, format!("{place} {problem}.")).at(place.path.clone()));
    }

    fn value(&mut self, site: Site, place: &Place, value: &Document) {
        match site.ty {
            _ if *value == Document::Unknown => {}
            Type::Any => {}
            Type::Json(_) => self.json(site, place, value),
            ty if !value.is_of(ty) => {
                self.fail("Invalid value", place, &format!("must be {}", describe(ty)))
            }
            Type::Union(choices) => self.union(site, choices, place, value),
            Type::Bool => {}
            Type::Integer(checks) | Type::Number(checks) | Type::String(checks) => {
                self.checks(site, checks, place, value)
            }
            Type::List(_, _, checks) | Type::Set(_, checks) | Type::Map(_, checks) => {
                self.checks(site, checks, place, value);
                for (index, element) in value.elements().iter().enumerate() {
                    self.value(site.element(), &place.join(site.step(index), index), element);
                }
                for (key, entry) in value.members() {
                    self.value(site.element(), &place.join(Step::Key(key.clone()), key), entry);
                }
            }
            Type::Object(shape) => self.object(site, shape, place, value),
        }
    }

    fn json(&mut self, site: Site, place: &Place, value: &Document) {
        // Text that did not parse arrives here as the string that it is.
        let unparsed = value.as_str().filter(|_| place.pointer.is_none() && !value.is_of(site.ty));
        match unparsed.and_then(|text| serde_json::from_str::<serde_json::Value>(text).err()) {
            Some(error) => self.fail(
                "Invalid JSON",
                place,
                &format!("is not JSON ({error}). Build it with jsonencode()"),
            ),
            None => {
                let inside = Place {
                    path: place.path.clone(),
                    pointer: Some(place.pointer.clone().unwrap_or_default()),
                };
                self.value(site.inside(), &inside, value);
            }
        }
    }

    /// Reports the errors of the choice that comes closest.
    fn union(&mut self, site: Site, choices: &[Type], place: &Place, value: &Document) {
        let attempts = choices.iter().filter(|choice| value.is_of(**choice)).map(|choice| {
            let mut attempt = Validator { source: self.source, errors: Vec::new() };
            attempt.value(site.with_type(*choice), place, value);
            attempt.errors
        });
        let closest = attempts.min_by_key(Vec::len).unwrap_or_default();
        self.errors.extend(closest);
    }

    fn checks(&mut self, site: Site, checks: &[Check], place: &Place, value: &Document) {
        for problem in checks.iter().filter_map(|check| check.violation(value)) {
            let quotable =
                matches!(value, Document::String(_) | Document::Number(_)) && !site.is_secret();
            match Some(value.to_string()).filter(|quote| quotable && quote.len() <= LONGEST_QUOTE) {
                Some(quote) => {
                    self.fail("Invalid value", place, &format!("is {quote}, but {problem}"))
                }
                None => self.fail("Invalid value", place, &problem),
            }
        }
    }

    fn object(&mut self, site: Site, shape: &'static Shape, place: &Place, object: &Document) {
        let configured = self.source == Source::Configuration;
        for (attribute, site) in site.members() {
            let member = object.get(attribute.property);
            if member.is_null() && attribute.presence != Presence::Required {
                continue;
            }
            let place = place.join(Step::Attribute(attribute.name.to_owned()), attribute.property);
            match attribute.presence {
                Presence::ReadOnly if configured && *member != Document::Unknown => {
                    self.fail(
                        "Read-only attribute",
                        &place,
                        "is set by the service. Remove it from the configuration",
                    );
                }
                Presence::ReadOnly => {}
                _ if member.is_null() && !configured && site.write_only => {}
                _ if member.is_null() => {
                    self.fail("Missing required attribute", &place, "is required")
                }
                _ => self.value(site, &place, member),
            }
        }
        for (key, _) in
            object.members().filter(|(key, _)| configured && shape.property(key).is_none())
        {
            let known: Vec<_> =
                shape.attributes.iter().map(|attribute| attribute.property).collect();
            self.fail(
                "Unknown property",
                place,
                &format!("has the key {key:?}, but takes only {}", known.join(", ")),
            );
        }
        let members = rules::Members { shape, object, in_json: place.pointer.is_some() };
        for problem in shape.rules.iter().filter_map(|rule| members.violation(rule)) {
            self.fail("Invalid combination of attributes", place, &problem);
        }
    }
}

fn describe(ty: Type) -> String {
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
