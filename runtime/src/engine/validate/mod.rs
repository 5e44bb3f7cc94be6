//! Holds a document against its schema.

mod advice;
mod checks;
pub mod rules;
mod wording;

use ccforge_constraints::codes;

use self::wording::{Location, describe, violation, why_not_json};
use super::document::Document;
use super::site::Site;
use super::{Engine, convert};
use crate::diagnostic::{Diagnostic, Step};
use crate::schema::{Check, Listing, Place, Presence, Shape, Spelling, Trust, Type};
use crate::value::Value;

impl Engine<'_> {
    /// The variable that lists the resources which may have values newer than their schemas.
    pub const NEW_VALUES: &'static str = "CCFORGE_ALLOW_NEW_VALUES";

    /// An error for each way in which a configuration breaks its schema, and a warning for each
    /// rule beyond that. Unknown values pass.
    pub fn validate(&self, config: &Value, allows_new_values: bool) -> Vec<Diagnostic> {
        self.validate_at(self.root(), config, allows_new_values)
    }

    /// The same, for the arguments of the type's list handler.
    pub fn validate_listing(
        &self,
        listing: &Listing,
        arguments: &Value,
        allows_new_values: bool,
    ) -> Vec<Diagnostic> {
        let site = Site::root(listing.arguments, &Place::NONE);
        self.validate_at(site, arguments, allows_new_values)
    }

    fn validate_at(&self, site: Site, config: &Value, allows_new_values: bool) -> Vec<Diagnostic> {
        let source =
            if allows_new_values { Source::Lenient } else { Source::Resource(self.resource.name) };
        findings(source, site, &convert::write(site, &config.into()))
    }
}

/// Every way in which a configuration breaks its schema.
pub fn configuration(site: Site, document: &Document) -> Vec<Diagnostic> {
    findings(Source::Configuration, site, document)
}

/// Whether the service's schema allows a value that the service reported.
pub fn accepts(site: Site, document: &Document) -> bool {
    findings(Source::Service, site, document).is_empty()
}

fn findings(source: Source, site: Site, document: &Document) -> Vec<Diagnostic> {
    let mut validator = Validator { source, found: Vec::new() };
    validator.place(site, &Location::default(), document);
    validator.found
}

/// Where a document is from. That decides what becomes of a new value: one that the service may
/// have come to take since its schema was written.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// A configuration that may have no new values.
    Configuration,
    /// The same, and the error says how to allow them for the resource with this name.
    Resource(&'static str),
    /// A configuration that may have them.
    Lenient,
    /// A read, which holds read-only values and may hold properties that are newer than our schema.
    Service,
}

struct Validator {
    source: Source,
    found: Vec<Diagnostic>,
}

impl Validator {
    fn fail(&mut self, summary: &str, place: &Location, problem: &str) {
        let error = Diagnostic::error(summary, format!("{place} {problem}."));
        self.found.push(error.at(place.path.clone()));
    }

    /// Fails for a value that the service may take by now.
    fn fail_unless_new(&mut self, summary: &str, place: &Location, problem: &str) {
        let variable = Engine::NEW_VALUES;
        let finding = match self.source {
            Source::Configuration | Source::Service => return self.fail(summary, place, problem),
            Source::Resource(name) => Diagnostic::error(
                summary,
                format!(
                    "{place} {problem}.\n\nIf the value is newer than this provider, run with \
                     {variable}={name} in the environment, and it is sent as it is."
                ),
            ),
            Source::Lenient => Diagnostic::warning(
                "Value that the schema does not allow",
                format!("{place} {problem}. It is sent as it is, since {variable} names the type."),
            ),
        };
        self.found.push(finding.at(place.path.clone()).code(codes::configuration::NOT_IN_SCHEMA));
    }

    /// Holds a value against its type, and a configured one against the facts of its place too.
    fn place(&mut self, site: Site, place: &Location, value: &Document) {
        self.value(site, place, value);
        if self.source != Source::Service {
            self.text_that_is_json(site, place, value);
            for advice in site.table.facts().advice {
                self.advise(advice, site, place, value);
            }
        }
    }

    fn value(&mut self, site: Site, place: &Location, value: &Document) {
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
                for (place, child) in place.children(site, value) {
                    self.place(site.element(), &place, child);
                }
            }
            Type::Object(shape) => self.object(site, shape, place, value),
        }
    }

    fn json(&mut self, site: Site, place: &Location, value: &Document) {
        // Text that did not parse arrives here as the string that it is.
        let is_unparsed = place.pointer.is_none() && !value.is_of(site.ty);
        if is_unparsed && let Some(problem) = value.as_str().and_then(why_not_json) {
            self.fail("Invalid JSON", place, &problem);
        } else {
            self.value(site.inside(), &place.inside(), value);
        }
    }

    /// The type takes any text, and yet the service is known to want JSON. An empty text clears it.
    fn text_that_is_json(&mut self, site: Site, place: &Location, value: &Document) {
        let is_firm = |spelling| site.table.spelling(spelling) == Some(Trust::Fact);
        if (is_firm(Spelling::Json) || is_firm(Spelling::Policy))
            && place.pointer.is_none()
            && value.is_of(site.ty)
            && !value.is_empty()
            && let Some(problem) = value.as_str().and_then(why_not_json)
        {
            self.fail_unless_new("Invalid JSON", place, &problem);
        }
    }

    /// Reports the errors of the choice that comes closest.
    fn union(&mut self, site: Site, choices: &[Type], place: &Location, value: &Document) {
        let attempts = choices.iter().filter(|choice| value.is_of(**choice)).map(|choice| {
            let mut attempt = Validator { found: Vec::new(), ..*self };
            attempt.value(site.with_type(*choice), place, value);
            attempt.found
        });
        let closest = attempts.min_by_key(Vec::len).unwrap_or_default();
        self.found.extend(closest);
    }

    fn checks(&mut self, site: Site, checks: &[Check], place: &Location, value: &Document) {
        for check in checks {
            let Some(problem) = violation(site, check, value) else { continue };
            if may_widen(check) {
                self.fail_unless_new("Invalid value", place, &problem);
            } else {
                self.fail("Invalid value", place, &problem);
            }
        }
    }

    fn object(&mut self, site: Site, shape: &'static Shape, place: &Location, object: &Document) {
        let configured = self.source != Source::Service;
        for (attribute, site) in site.members() {
            let member = object.get(attribute.property);
            if member.is_null() && attribute.presence != Presence::Required {
                continue;
            }
            let place = place.join(Step::Attribute(attribute.name.to_owned()), attribute.property);
            match attribute.presence {
                Presence::ReadOnly if configured && *member != Document::Unknown => {
                    let problem = "is set by the service. Remove it from the configuration";
                    self.fail("Read-only attribute", &place, problem);
                }
                Presence::ReadOnly => {}
                _ if member.is_null() && !configured && site.write_only => {}
                _ if member.is_null() => {
                    self.fail("Missing required attribute", &place, "is required")
                }
                _ => self.place(site, &place, member),
            }
        }
        for (key, _) in
            object.members().filter(|(key, _)| configured && shape.property(key).is_none())
        {
            let known: Vec<_> =
                shape.attributes.iter().map(|attribute| attribute.property).collect();
            let key =
                if site.sensitive { "another key".into() } else { format!("the key {key:?}") };
            let problem = format!("has {key}, but takes only {}", known.join(", "));
            self.fail("Unknown property", place, &problem);
        }
        let members = rules::Members { shape, object, in_json: place.pointer.is_some() };
        for problem in shape.rules.iter().filter_map(|rule| members.violation(rule)) {
            self.fail("Invalid combination of attributes", place, &problem);
        }
    }
}

/// Whether the check lists values or gives their form, which services add to.
fn may_widen(check: &Check) -> bool {
    match check {
        Check::Enum(_) | Check::NumberEnum(_) | Check::Pattern(_) | Check::KeyPattern(_) => true,
        Check::AnyOf(groups) => groups.iter().any(|group| group.iter().any(may_widen)),
        _ => false,
    }
}
