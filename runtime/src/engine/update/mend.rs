//! Makes what the service reported fit to be sent back. Reads often break their own schema, with
//! `""` for a description or `[]` for tags, and the service then refuses every update.

use super::protected::{is_protected, protected_part};
use super::refusals::Condition;
use super::sieve::Sieve;
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::engine::validate::{self, rules};
use crate::schema::{Attribute, Shape, Spelling, Type};

/// The value with as little changed or removed as lets it pass. Null when it has to go as a whole.
pub fn mend(site: Site, live: &Document, sieve: &mut Sieve) -> Document {
    if live.is_null() || is_protected(site, live) {
        return live.clone();
    }
    let mended = mend_parts(site, live, sieve);
    if site.is_required() {
        return mended;
    }
    // An empty value is no setting. Any other may only be newer than our schema, since services
    // raise their limits, so it goes only after a refusal.
    let is_refused = mended.is_empty() && !validate::accepts(site, &mended);
    if is_refused || (site.table.refuses_empty() && mended.is_hollow()) {
        return Document::Null;
    }
    let is_entry = sieve.path.last().is_some_and(|step| step == "*");
    if sieve.drops_read(site, &mended, || condition(site, &mended, is_entry)) {
        return Document::Null;
    }
    mended
}

fn mend_parts(site: Site, live: &Document, sieve: &mut Sieve) -> Document {
    let inner = site.inside();
    let is_plain = sieve.refusals.is_plain;
    let mut below = |step: &str, site: Site, live: &Document| {
        sieve.path.push(step.to_owned());
        let mended = mend(site, live, sieve);
        sieve.path.pop();
        mended
    };
    match (live, inner.kind()) {
        (Document::Object(members), Kind::Object(shape)) => {
            let all = members.iter().map(|(key, it)| (key, below(key, inner.property(key), it)));
            let mut object = Document::object(all);
            resolve_conflicts(inner, shape, &mut object, |_| false);
            object
        }
        // In free-form JSON nothing is wrong, and null is a value.
        (Document::Object(_), Kind::Map) if matches!(inner.element().ty, Type::Any) => live.clone(),
        (Document::Object(entries), Kind::Map) => {
            Document::object(entries.iter().map(|(key, it)| (key, below("*", inner.element(), it))))
        }
        (Document::List(elements), Kind::List) => {
            let all = elements.iter().map(|each| below("*", inner.element(), each));
            Document::List(all.filter(|each| !each.is_null()).collect())
        }
        _ if is_json_text(site, live) && !is_plain => live.clone(),
        _ => mend_leaf(site, live),
    }
}

/// Gives a value its schema's type, and an enum value its schema's letter case.
fn mend_leaf(site: Site, live: &Document) -> Document {
    if live.is_of(site.ty) {
        let respelled = live.as_str().and_then(|text| site.schema_spelling(text));
        return respelled.map_or_else(|| live.clone(), Document::from);
    }
    match convert::write(site, &convert::read(site, live)) {
        Document::Null => live.clone(),
        converted => converted,
    }
}

fn condition(site: Site, value: &Document, is_entry: bool) -> Condition {
    if !protected_part(site, value).is_null() {
        Condition::Kept
    } else if value.is_hollow() {
        Condition::Hollow
    } else if !validate::accepts(site, value) {
        Condition::Invalid
    } else if is_entry || site.holds_tags() {
        Condition::Kept
    } else {
        Condition::Sound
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
        let has_both = [plain, encoded].iter().all(|each| !object.get(each.property).is_null());
        let twin = if expendable(encoded) && is_ours(plain) { encoded } else { plain };
        if has_both && !site.member(twin).is_protected() {
            surplus.push(twin);
        }
    }
    surplus.iter().for_each(|attribute| object.set(attribute.property, Document::Null));
}
