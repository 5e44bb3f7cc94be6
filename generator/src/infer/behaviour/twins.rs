//! Two properties that say the same thing.
//!
//! An update leaves out the twin of what changes, so a wrong pair can lose a value. A likeness of
//! names is enough only where it can hardly be chance. Otherwise the schema must link the two.
//!
//! # Twins
//!
//! `X` is the twin of `XBase64`, `ExtendedX`, `XId` and `XArn`. So are like names between which a
//! description or a `oneOf` offers a choice, a list and the `Config` object beside it that repeats
//! it, and a write-only location and the document that reads report for it. Nothing required or
//! create-only is a twin.

use super::member::Member;
use super::table::Table;
use super::words;
use crate::model::behaviour::Kind;
use crate::model::{Branch, Shape, Type};

/// A sentence with one of these offers a choice between the properties that it names.
const CHOICES: &[&str] = &["either", "both", "instead", "exclusive", "deprecated"];

/// How a write-only property gives a document.
const LOCATIONS: &[&str] = &["S3Location", "S3Uri", "Url", "String"];

pub fn infer(site: &Member, members: &[Member], table: &mut Table) {
    if !site.is_omissible() {
        return;
    }
    for other in site.siblings(members).filter(|other| other.is_omissible()) {
        let reason = by_stem(site, other).or_else(|| by_members(site, other));
        let reason = reason.or_else(|| {
            let reason = "reads report the document that the write-only one gives";
            gives_document(site, other).then_some(reason)
        });
        if let Some(reason) = reason {
            table.put(site.guess(Kind::Twin(other.path.clone()), reason));
        }
    }
}

fn by_stem(site: &Member, other: &Member) -> Option<&'static str> {
    if site.attribute.base64_of.as_deref() == Some(other.property) {
        return Some("one is the other in base64");
    }
    if site.property.strip_prefix("Extended") == Some(other.property) && site.shape().is_some() {
        return Some("one is an extended form of the other");
    }
    if site.stem.0 != other.stem.0 || (site.attribute.write_only && other.attribute.write_only) {
        return None;
    }
    let are_texts = site.holds_text() && other.holds_text() && site.is_list() == other.is_list();
    let is_id = |site: &Member| site.ends_in(&["Id", "Ids", "Arn", "Arns"]);
    // A name beside an id is often a label of its own.
    let is_same_thing = !site.stem.0.is_empty() && !other.ends_in(&["Name", "Names"]);
    if are_texts && is_id(site) && (is_same_thing || is_reference(site)) {
        return Some("they name one thing in two forms");
    }
    let is_linked = are_alternatives(site, other) || offers(site, other);
    is_linked.then_some("they are named alike, and the schema offers a choice between them")
}

/// Its object does nothing but point at a version of another resource.
fn is_reference(site: &Member) -> bool {
    let points = |name| words::ending(name, &["Id", "Arn", "Name", "Version"]).is_some();
    !site.is_top_level()
        && site.owner.attributes.iter().any(|member| member.property.ends_with("Version"))
        && site.owner.attributes.iter().all(|member| points(&member.property))
}

fn are_alternatives(site: &Member, other: &Member) -> bool {
    let needs = |branch: &Branch, site: &Member| branch.required.contains(&site.attribute.name);
    site.owner.rules.iter().map(|rule| rule.branches()).any(|branches| {
        let has = |a, b| branches.iter().any(|branch| needs(branch, a) && !needs(branch, b));
        has(site, other) && has(other, site)
    })
}

fn offers(site: &Member, other: &Member) -> bool {
    site.sentences_with(CHOICES).iter().any(|sentence| words::names(sentence, other.property))
}

/// `other` is the newer form of `site`: an object that holds a property of the same name.
fn by_members(site: &Member, other: &Member) -> Option<&'static str> {
    let shape = other.shape().filter(|_| other.stem.1 == "Config")?;
    let repeats = |shape: &Shape| shape.property(site.property).is_some();
    let is_copy = site.is_list()
        && shape
            .property(site.property)
            .is_some_and(|it| it.ty.terraform() == site.attribute.ty.terraform())
        && shape.attributes.iter().all(|member| site.owner.property(&member.property).is_some());
    let mut inner = shape.attributes.iter().filter_map(|member| member.ty.nested_shape());
    let is_shorthand = (repeats(shape) || inner.any(|name| repeats(site.resource.shape(name))))
        && offers(site, other);
    (is_copy || is_shorthand).then_some("one repeats the other among its members")
}

/// `site` is write-only and gives a document, which reads report as `other`.
pub fn gives_document(site: &Member, other: &Member) -> bool {
    if !site.attribute.write_only || other.attribute.write_only {
        return false;
    }
    let location = site.ending(LOCATIONS).map_or(0, str::len);
    let document = &site.property[..site.property.len() - location];
    let forms: &[&str] = if location == 0 { &["String"] } else { &["", "String", "Body"] };
    !document.is_empty()
        && matches!(other.attribute.ty, Type::String(_) | Type::Json(..) | Type::Object(_))
        && other.property.strip_prefix(document).is_some_and(|form| forms.contains(&form))
}
