//! The rules that a service has beyond its schema. They age, so breaking one is only a warning.

use ccforge_constraints::{Check as _, codes};

use super::Validator;
use super::rules::Members;
use super::wording::{Location, quoting, violation};
use crate::diagnostic::Diagnostic;
use crate::engine::document::Document;
use crate::engine::site::Site;
use crate::schema::{Advice, Check, Type};

impl Validator {
    /// Warns wherever the value breaks this rule of its place.
    pub(super) fn advise(
        &mut self,
        advice: &Advice,
        site: Site,
        place: &Location,
        value: &Document,
    ) {
        match site.ty {
            Type::Json(_) => self.advise(advice, site.inside(), &place.inside(), value),
            Type::List(..) | Type::Set(..) | Type::Map(..) => {
                for (place, child) in place.children(site, value) {
                    self.advise(advice, site.element(), &place, child);
                }
            }
            _ => {
                self.found.extend(problem(advice, site, place, value).map(|it| warning(place, &it)))
            }
        }
    }
}

fn problem(advice: &Advice, site: Site, place: &Location, value: &Document) -> Option<String> {
    let members = || match (site.ty, value) {
        (Type::Object(shape), Document::Object(_)) => {
            Some(Members { shape, object: value, in_json: place.pointer.is_some() })
        }
        _ => None,
    };
    match advice {
        Advice::Check(check) => violation(site, check, value).or_else(|| {
            // Many schemas hold a number in a string.
            let number @ Document::Number(_) = Document::parse(value.as_str()?)? else {
                return None;
            };
            violation(site, check, &number)
        }),
        Advice::AnyCaseEnum(allowed) => {
            let text = value.as_str()?;
            if allowed.iter().any(|each| each.eq_ignore_ascii_case(text)) {
                return None;
            }
            Some(quoting(site, value, Check::Enum(allowed).violation(value)?))
        }
        Advice::Rule(rule) => members()?.violation(rule),
        Advice::Excludes(member, others) => members()?.exclusion(member, others),
    }
}

fn warning(place: &Location, problem: &str) -> Diagnostic {
    let detail = format!(
        "{place} {problem}. The schema does not state this rule, and the service may have relaxed \
         it, so the value is sent all the same."
    );
    Diagnostic::warning("The service may refuse this", detail)
        .at(place.path.clone())
        .code(codes::configuration::BEYOND_SCHEMA)
}
