//! Makes what the service reported fit to be sent back. Reads often break their own schema, with
//! `""` for a description or `[]` for tags, and the service then refuses every update.

use super::protected::{is_protected, protected_part};
use super::refusals::{Condition, Sieve};
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::engine::validate::{self, rules};
use crate::schema::Spelling;
use crate::schema::{Attribute, Shape};

/// The value with as little changed or removed as lets it pass. Null when it has to go as a whole.
pub fn mend(site: Site, live: &Document, sieve: &mut Sieve) -> Document {
    let inner = site.inside();
    if live.is_null() || is_protected(site, live) {
        return live.clone();
    }
    let is_element = sieve.path.last().is_some_and(|step| step == "*");
    let mut below = |step: &str, site: Site, live: &Document| {
        sieve.path.push(step.to_owned());
        let mended = mend(site, live, sieve);
        sieve.path.pop();
        mended
    };
    let mended = match (live, inner.kind()) {
        (Document::Object(members), Kind::Object(shape)) => {
            let all = members.iter().map(|(key, it)| (key, below(key, inner.property(key), it)));
            let mut object = Document::object(all);
            resolve_conflicts(inner, shape, &mut object, |_| false);
            object
        }
        (Document::Object(entries), Kind::Map) => {
            Document::object(entries.iter().map(|(key, it)| (key, below("*", inner.element(), it))))
        }
        (Document::List(elements), Kind::List) => {
            let all = elements.iter().map(|each| below("*", inner.element(), each));
            Document::List(all.filter(|each| !each.is_null()).collect())
        }
        _ if is_json_text(site, live) && !sieve.refusals.is_plain => live.clone(),
        _ if live.is_of(site.ty) => live
            .as_str()
            .and_then(|text| site.schema_spelling(text))
            .map_or_else(|| live.clone(), Document::from),
        _ => match convert::write(site, &convert::read(site, live)) {
            Document::Null => live.clone(),
            converted => converted,
        },
    };
    if site.is_required() {
        return mended;
    }
    // An empty value is no setting. Any other may only be newer than our schema, since services
    // raise their limits, so it goes only after a refusal.
    let is_useless = (mended.is_empty() && !validate::accepts(site, &mended))
        || (site.table.refuses_empty() && mended.is_hollow());
    let goes = is_useless
        || sieve.drops(|| match condition(site, &mended) {
            Condition::Sound if is_element || site.holds_tags() => Condition::Kept,
            _ if !protected_part(site, &mended).is_null() => Condition::Kept,
            condition => condition,
        });
    if goes { Document::Null } else { mended }
}

pub fn condition(site: Site, value: &Document) -> Condition {
    match value {
        _ if value.is_hollow() => Condition::Hollow,
        _ if validate::accepts(site, value) => Condition::Sound,
        _ => Condition::Invalid,
    }
}

/// An object in the text form that the service is known to report.
pub fn is_json_text(site: Site, live: &Document) -> bool {
    site.table.spelling(Spelling::JsonText).is_some()
        && live.as_str().and_then(Document::parse_container).is_some()
}

/// Takes out the members that the service added and that cannot stand beside the others.
pub fn resolve_conflicts(
    site: Site,
    shape: &'static Shape,
    object: &mut Document,
    is_ours: impl Fn(&Attribute) -> bool,
) {
    let expendable = |each: &'static Attribute| {
        !is_ours(each) && !site.member(each).is_protected() && !site.member(each).is_required()
    };
    let mut surplus = rules::surplus(shape, object, expendable);
    // A service that takes a string either plain or in base64 reports both, and refuses both.
    for encoded in shape.attributes {
        let Some(plain) = encoded.base64_of.and_then(|name| shape.property(name)) else { continue };
        if [plain, encoded].iter().all(|each| !object.get(each.property).is_null()) {
            let twin = if expendable(encoded) && is_ours(plain) { encoded } else { plain };
            surplus.extend(Some(twin).filter(|twin| !site.member(twin).is_protected()));
        }
    }
    if let Document::Object(members) = object {
        surplus.iter().for_each(|attribute| drop(members.remove(attribute.property)));
    }
}
