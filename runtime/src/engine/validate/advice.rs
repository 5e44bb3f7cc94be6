//! The rules that a service has beyond its schema. They age, so breaking one is only a warning.

use ccforge_constraints::{Check as _, codes};

use super::rules::Members;
use super::wording::{Location, quoting, violation};
use crate::diagnostic::Diagnostic;
use crate::engine::document::Document;
use crate::engine::site::Site;
use crate::schema::{Advice, Check, Type};

/// A warning for each rule of this place that the value breaks.
pub fn warnings(site: Site, place: &Location, value: &Document) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for advice in site.table.facts().advice {
        apply(advice, site, place, value, &mut found);
    }
    found
}

fn apply(
    advice: &Advice,
    site: Site,
    place: &Location,
    value: &Document,
    found: &mut Vec<Diagnostic>,
) {
    match site.ty {
        Type::Json(_) => apply(advice, site.inside(), &place.inside(), value, found),
        Type::List(..) | Type::Set(..) | Type::Map(..) => {
            for (place, child) in place.children(site, value) {
                apply(advice, site.element(), &place, child, found);
            }
        }
        _ => found.extend(problem(advice, site, place, value).map(|it| warning(place, &it))),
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
