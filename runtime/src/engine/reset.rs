//! What is sent in place of a removal that the service would ignore.

use super::document::Document;
use super::node::Node;
use super::site::{Kind, Site};
use super::validate;
use crate::schema::Type;

/// What undoes a configured value. Null if nothing is known.
pub fn undoing(site: Site, prior: &Node) -> Document {
    if !prior.is_configured() || site.is_protected() {
        return Document::Null;
    }
    if let Some(value) = site.table.reset {
        return (*value).into();
    }
    let members =
        site.members().map(|(each, site)| (each.property, undoing(site, prior.get(each.name))));
    let object = Document::object(members);
    if !object.is_empty() && validate::accepts(site, &object) { object } else { Document::Null }
}

/// The empty value that may clear an attribute. An empty object or policy would say something.
pub fn empty(site: Site) -> Option<Document> {
    let empty = match (site.ty, site.kind()) {
        (Type::String(_), _) => Document::from(""),
        (_, Kind::List) => Document::List(Vec::new()),
        (_, Kind::Map) => Document::Object(Default::default()),
        _ => return None,
    };
    if site.is_required() || site.table.refuses_empty() || !validate::accepts(site, &empty) {
        return None;
    }
    Some(empty)
}
