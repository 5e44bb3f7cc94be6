//! What takes the place of a synthesised string.

use ccforge_constraints::Check as _;
use serde_json::Value;

use crate::model::Type;
use crate::outputs::example::hints::{self, ACCOUNT, BUCKET_URI, REGION};
use crate::outputs::example::references::phrase::{Form, Phrase, is_in};
use crate::outputs::example::references::{Mention, References, Target, is_enumerated};

/// Words in a name that mean another account or region than the provider's.
const FOREIGN: &str = "admin allowed authorized consumer destination linked master member peer \
    principal receiver replica shared source subscriber target team";

pub enum Need<'a> {
    Resource(Target<'a>),
    /// A place in a bucket: the bucket's name, and what follows it.
    BucketUri(Target<'a>, String),
    Variable,
    Account,
    /// The region, and what follows it in the name of a zone.
    Region(String),
    /// A plainer value than the synthesised one.
    Label(Value),
}

/// What is clear before any value is made.
pub fn by_name<'a>(references: &References<'a>, mention: Mention) -> Option<Need<'a>> {
    let attribute = mention.attribute;
    if is_enumerated(&attribute.ty) || !holds_strings(&attribute.ty) {
        return None;
    }
    if let Some(target) = references.taken_by(mention).into_iter().next() {
        return Some(Need::Resource(target));
    }
    let is_arn = Phrase::of_property(&attribute.property, "").form == Form::Arn;
    (is_arn || attribute.sensitive).then_some(Need::Variable)
}

/// What the synthesised text shows to be needed.
pub fn by_value<'a>(references: &References<'a>, mention: Mention, text: &str) -> Option<Need<'a>> {
    let attribute = mention.attribute;
    if is_enumerated(&attribute.ty) {
        return None;
    }
    let phrase = Phrase::of_property(&attribute.property, "");
    let is_foreign = || phrase.words.iter().any(|word| is_in(FOREIGN, word.trim_end_matches('s')));
    if let Some(path) = text.strip_prefix(BUCKET_URI) {
        let bucket = references.name_of("bucket");
        return Some(bucket.map_or(Need::Variable, |name| Need::BucketUri(name, path.into())));
    }
    if text == ACCOUNT && ["account", "catalog", "owner", "registry"].contains(&phrase.last()) {
        return Some(if is_foreign() { Need::Variable } else { Need::Account });
    }
    if let Some(zone) = text.strip_prefix(REGION).filter(|zone| zone.len() < 2) {
        return Some(if is_foreign() { Need::Variable } else { Need::Region(zone.into()) });
    }
    let is_id = matches!(phrase.form, Form::Id | Form::Identifier);
    let is_invented = text.contains("example") || text.contains(|c: char| c.is_ascii_digit());
    if !(text.is_empty() || hints::is_made_up(text) || (is_id && is_invented)) {
        return None;
    }
    // The user makes these up, so the example may too.
    let is_label = phrase.is_own_name(mention) || phrase.last() == "statement";
    let is_padded =
        !is_id && !text.is_empty() && !text.contains(['-', ':']) && !text.contains(ACCOUNT);
    let label = Value::from("example");
    let passes =
        matches!(&attribute.ty, Type::String(checks) if checks.iter().all(|it| it.passes(&label)));
    Some(if (is_label || is_padded) && passes { Need::Label(label) } else { Need::Variable })
}

/// A string, or a list or set of them.
pub fn holds_strings(ty: &Type) -> bool {
    match ty {
        Type::List(element, ..) | Type::Set(element, _) => matches!(**element, Type::String(_)),
        _ => matches!(ty, Type::String(_)),
    }
}
