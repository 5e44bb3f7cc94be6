//! Compares the attributes of two versions of a resource, and the JSON documents that they hold.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Change, combinations, constraints, flags};
use crate::load::policy::Rule;
use crate::model::{Place, Presence, Resource, Shape, Type};
use crate::outputs::prose::code;

/// Compares the attributes below `shapes`.
pub(super) fn compare([old, new]: [&Resource; 2], shapes: [&Shape; 2]) -> Vec<Change> {
    let mut walk = Walk { old, new, changes: Vec::new(), documents: VecDeque::new() };
    walk.report(&Site::default(), combinations::compare(shapes[0], shapes[1]));
    walk.places(&old.places_in(shapes[0]), &new.places_in(shapes[1]), &Site::default());

    // Shapes inside JSON may refer to themselves, so each pair is compared where it is first met.
    let mut seen = BTreeSet::new();
    while let Some((site, names)) = walk.documents.pop_front() {
        if seen.insert(names) {
            let (old, new) = (old.shape(names[0]), new.shape(names[1]));
            walk.report(&site, combinations::compare(old, new));
            walk.places(&json_members(old), &json_members(new), &site);
        }
    }
    walk.changes
}

struct Walk<'a> {
    old: &'a Resource,
    new: &'a Resource,
    changes: Vec<Change>,
    /// Pairs of shapes inside JSON strings that are still to compare.
    documents: VecDeque<(Site, [&'a str; 2])>,
}

#[derive(Clone, Default)]
struct Site {
    attribute: Option<String>,
    pointer: Option<String>,
    /// Inside a JSON string, the keys that lead here.
    json_path: Option<Vec<String>>,
}

impl Site {
    fn member(&self, Place { path, pointer, .. }: &Place) -> Self {
        let mut site = self.clone();
        match &mut site.json_path {
            Some(keys) => keys.push(path.clone()),
            None => (site.attribute, site.pointer) = (Some(path.clone()), Some(pointer.clone())),
        }
        site
    }
}

type Places<'p, 'a> = BTreeMap<&'p str, &'p Place<'a>>;

impl<'a> Walk<'a> {
    fn report(&mut self, site: &Site, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes.into_iter().map(|change| Change {
            attribute: site.attribute.clone(),
            pointer: site.pointer.clone(),
            json_path: site.json_path.clone().unwrap_or_default(),
            ..change
        }));
    }

    fn places(&mut self, old: &[Place<'a>], new: &[Place<'a>], site: &Site) {
        let [old, new]: [Places; 2] =
            [old, new].map(|places| places.iter().map(|place| (&*place.path, place)).collect());
        // What comes or goes with its parent is listed under the parent.
        let parents = |place: &Place| -> Option<Option<[&Place; 2]>> {
            let parent = place.path.rsplit_once('.').filter(|_| site.json_path.is_none());
            parent.map_or(Some(None), |(path, _)| Some(Some([*old.get(path)?, *new.get(path)?])))
        };
        for (path, was) in &old {
            let (site, Some(parents)) = (site.member(was), parents(was)) else { continue };
            if let Some(now) = new.get(path) {
                self.attribute(&site, [was, now], parents);
                continue;
            }
            let renamed = new.values().find(|now| now.pointer == was.pointer);
            let after = renamed.map(|now| format!("renamed to {}", now.attribute.name));
            let removed = Rule::AttributeRemoved.with(Some(type_text(&was.attribute.ty)), after);
            let summary = renamed.map(|now| format!("now {}", code(&now.attribute.name)));
            let removed = removed.saying(summary.unwrap_or_default());
            self.report(&site, [Change { members: members(&old, path), ..removed }]);
        }
        for (path, now) in new.iter().filter(|(path, _)| !old.contains_key(*path)) {
            let (site, Some(parents)) = (site.member(now), parents(now)) else { continue };
            let added = Rule::AttributeAdded.with(None, Some(type_text(&now.attribute.ty)));
            self.report(&site, [Change { members: members(&new, path), ..added.saying("") }]);
            let was_settable = parents.is_none_or(|[old, _]| old.presence != Presence::ReadOnly);
            if now.presence == Presence::Required && was_settable {
                let required = Rule::NowRequired.between("absent", "required");
                self.report(&site, required.map(|it| it.saying("new")));
            }
            if site.json_path.is_none() && hides_parent(path, [&old, &new]) {
                self.report(&site, [Rule::SensitiveMemberAdded.found()]);
            }
        }
    }

    fn attribute(&mut self, site: &Site, places: [&Place<'a>; 2], parents: Option<[&Place; 2]>) {
        let [old, new] = places;
        let settable = old.presence != Presence::ReadOnly && new.presence != Presence::ReadOnly;
        self.report(site, flags::inherited(places, parents, settable));
        self.report(site, flags::own(old.attribute, new.attribute));
        let (old, new) = (&old.attribute.ty, &new.attribute.ty);
        if site.json_path.is_none() {
            let retyped = Rule::AttributeRetyped.between(type_text(old), type_text(new));
            let summary = || format!("was {}, now {}", type_in_words(old), type_in_words(new));
            self.report(site, retyped.map(|it| it.saying(summary())));
        }
        // Nothing checks what the service reports, so constraints on that are only prose.
        if settable {
            self.types(site, old, new);
        }
    }

    fn types(&mut self, site: &Site, old: &'a Type, new: &'a Type) {
        match (old, new) {
            (Type::Json(old, _), Type::Json(new, _)) => {
                self.types(&Site { json_path: Some(Vec::new()), ..site.clone() }, old, new);
            }
            (Type::Object(old), Type::Object(new)) if site.json_path.is_some() => {
                self.documents.push_back((site.clone(), [old, new]));
            }
            (Type::Object(old), Type::Object(new)) => {
                let (old, new) = (self.old.shape(old), self.new.shape(new));
                self.report(site, combinations::compare(old, new));
            }
            (Type::Union(_), _) | (_, Type::Union(_)) => self.unions(site, old, new),
            _ if kind(old) == kind(new) => {
                self.report(site, constraints::compare(old, new));
                if let (Type::List(_, old, _), Type::List(_, new, _)) = (old, new) {
                    self.report(site, flags::order(*old, *new));
                }
                if let (Some(old), Some(new)) = (old.element(), new.element()) {
                    self.types(site, old, new);
                }
            }
            _ => self.unions(site, old, new),
        }
    }

    /// Inside JSON, a value may be of several kinds. Losing one of them is a change of type.
    fn unions(&mut self, site: &Site, old: &'a Type, new: &'a Type) {
        if site.json_path.is_none() {
            return;
        }
        let mut unmatched: Vec<_> = alternatives(new).iter().collect();
        let mut lost = false;
        for was in alternatives(old) {
            let accepts = |now: &Type| match now {
                Type::Map(element, _) => **element == Type::Any && kind(was) == "object",
                now => *now == Type::Any,
            };
            match unmatched.iter().position(|now| kind(now) == kind(was)) {
                Some(index) => self.types(site, was, unmatched.remove(index)),
                None => lost |= !alternatives(new).iter().any(accepts),
            }
        }
        let text = |ty| {
            let kinds: BTreeSet<_> = alternatives(ty).iter().map(kind).collect();
            format!("JSON {}", Vec::from_iter(kinds).join(" or "))
        };
        if lost || !unmatched.is_empty() {
            let rule = if lost { Rule::AttributeRetyped } else { Rule::LimitWidened };
            self.report(site, [rule.with(Some(text(old)), Some(text(new)))]);
        }
    }
}

/// Whether a new attribute makes Terraform refuse an output of its parent, or of the resource.
///
/// Terraform marks a sensitive member even while it is null, but looks into no object that is null.
/// So a new object counts only if the service fills it in.
fn hides_parent(path: &str, [old, new]: [&Places; 2]) -> bool {
    fn parent(path: &str) -> &str {
        path.rsplit_once('.').map_or("", |(parent, _)| parent)
    }
    let is_sensitive = |member: &String| new[member.as_str()].attribute.sensitive;
    let shows_a_secret = new[path].attribute.sensitive
        || (new[path].presence == Presence::ReadOnly
            && members(new, path).iter().any(is_sensitive));
    // An output that holds a sensitive sibling, or is part of a sensitive whole, says so already.
    let was_hidden = || {
        old.iter().filter(|(_, place)| place.attribute.sensitive).any(|(other, _)| {
            parent(other) == parent(path) || path.starts_with(&format!("{other}."))
        })
    };
    shows_a_secret && !was_hidden()
}

/// The members of an object inside JSON, which go by their property names.
fn json_members(shape: &Shape) -> Vec<Place<'_>> {
    let places = shape.attributes.iter().map(|attribute| Place::new(attribute, None));
    places.map(|place| Place { path: place.attribute.property.clone(), ..place }).collect()
}

/// The paths of the attributes below one.
fn members(places: &Places, path: &str) -> Vec<String> {
    let prefix = format!("{path}.");
    let below = places.range(&*prefix..).map(|(path, _)| *path);
    below.take_while(|path| path.starts_with(&prefix)).map(Into::into).collect()
}

fn alternatives(ty: &Type) -> &[Type] {
    match ty {
        Type::Union(types) => types,
        _ => std::slice::from_ref(ty),
    }
}

/// Types of one kind have constraints that can be compared.
fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Integer(_) | Type::Number(_) => "number",
        Type::String(_) => "string",
        Type::List(..) | Type::Set(..) => "list",
        Type::Map(..) => "map",
        Type::Object(_) => "object",
        Type::Json(..) => "JSON",
        Type::Any | Type::Union(_) => "any",
    }
}

/// The type in Terraform, with JSON told apart from other strings.
fn type_text(ty: &Type) -> String {
    match ty.leaf() {
        Type::Json(..) => ty.terraform().replace("string", "JSON string"),
        _ => ty.terraform(),
    }
}

/// The same in words, such as "a list of strings".
fn type_in_words(ty: &Type) -> String {
    fn noun(ty: &Type, ending: &str) -> String {
        let name = match ty {
            Type::Set(..) => "set",
            Type::Json(..) => "JSON string",
            Type::Any | Type::Union(_) => "value",
            _ => kind(ty),
        };
        let elements = ty.element().map(|element| format!(" of {}", noun(element, "s")));
        format!("{name}{ending}{}", elements.unwrap_or_default())
    }
    format!("{} {}", if matches!(ty, Type::Object(_)) { "an" } else { "a" }, noun(ty, ""))
}
