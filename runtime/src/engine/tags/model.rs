//! Reads and edits the tags in a model, whichever form they take there.

use std::collections::BTreeMap;

use super::Provided;
use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::schema::{TagForm, Tags, Type};

/// Tag values by key.
pub type TagSet = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub struct Tagging {
    pub root: Site,
    pub tags: &'static Tags,
    /// The name of the attribute that holds all tags.
    pub all_name: &'static str,
}

impl Tagging {
    /// All the tags in a document.
    pub fn read(self, model: &Document) -> TagSet {
        let mut found = TagSet::new();
        self.each(&mut model.clone(), false, &mut |_, tags| {
            found.extend(
                self.entries(tags).into_iter().map(|(key, entry)| (key, self.value_of(&entry))),
            );
        });
        found
    }

    /// Whether the document's tags are known, or `None` if it has no place for tags.
    pub fn are_known(self, model: &Document) -> Option<bool> {
        let mut known = None;
        self.each(&mut model.clone(), true, &mut |_, tags| {
            known = Some(known.unwrap_or(true) && tags.is_known())
        });
        known
    }

    /// The document without the tags whose keys pass `is_hidden`.
    pub fn without(self, model: &Document, is_hidden: impl Fn(&str) -> bool) -> Document {
        let mut model = model.clone();
        self.each(&mut model, false, &mut |_, tags| match (tags, self.tags.form) {
            (Document::Object(entries), TagForm::Map) => entries.retain(|key, _| !is_hidden(key)),
            (Document::List(pairs), TagForm::Pairs { key, .. }) => {
                pairs.retain(|pair| !pair.get(key).as_str().is_some_and(&is_hidden));
            }
            _ => {}
        });
        model
    }

    /// Adds the default tags, and puts back the hidden ones of `live`, wherever the key is free.
    pub fn restore(
        self,
        model: &mut Document,
        provided: &Provided,
        live: &Document,
        is_kept: impl Fn(&str) -> bool,
    ) {
        let mut reported = Vec::new();
        self.each(&mut live.clone(), false, &mut |_, tags| reported.push(self.entries(tags)));
        let has_kept = reported.iter().flatten().any(|(key, _)| is_kept(key));
        let mut reported = reported.into_iter();
        self.each(model, has_kept || !provided.is_empty(), &mut |site, tags| {
            let reported = reported.next().unwrap_or_default();
            let mut additions: BTreeMap<_, _> =
                reported.iter().filter(|(key, _)| is_kept(key)).cloned().collect();
            for (key, tag) in provided {
                let mut alike = reported.iter().filter(|(other, _)| other == key);
                let entry = match alike.find(|(_, entry)| self.value_of(entry) == tag.value) {
                    Some((_, same)) => same.clone(),
                    None => self.entry(site, key, &tag.value),
                };
                additions.insert(key.clone(), entry);
            }
            self.entries(tags).iter().for_each(|(key, _)| drop(additions.remove(key)));
            match (tags, self.tags.form) {
                _ if additions.is_empty() => {}
                (Document::Object(entries), _) => entries.extend(additions),
                (Document::List(pairs), _) => pairs.extend(additions.into_values()),
                (absent @ Document::Null, TagForm::Map) => *absent = Document::Object(additions),
                (absent @ Document::Null, _) => {
                    *absent = Document::List(additions.into_values().collect())
                }
                _ => {}
            }
        });
    }

    /// The key of each tag, with the map's value or the list's element.
    fn entries(self, tags: &Document) -> Vec<(String, Document)> {
        match self.tags.form {
            TagForm::Map => {
                tags.members().map(|(key, value)| (key.clone(), value.clone())).collect()
            }
            TagForm::Pairs { key, .. } => tags
                .elements()
                .iter()
                .filter_map(|pair| Some((pair.get(key).as_str()?.to_owned(), pair.clone())))
                .collect(),
        }
    }

    fn value_of(self, entry: &Document) -> String {
        let value = match self.tags.form {
            TagForm::Map => entry,
            TagForm::Pairs { value, .. } => entry.get(value),
        };
        if value.is_null() || !value.is_known() { String::new() } else { value.text() }
    }

    fn entry(self, site: Site, key: &str, value: &str) -> Document {
        let TagForm::Pairs { key: key_name, value: value_name } = self.tags.form else {
            return value.into();
        };
        // Some tags need a switch too, such as whether instances inherit them. A default tag opts out.
        let members = site.inside().element().inside().members();
        let switches = members
            .filter(|(attribute, site)| site.is_required() && matches!(attribute.ty, Type::Bool));
        let switches = switches.map(|(attribute, _)| (attribute.property, Document::Bool(false)));
        Document::object(
            [(key_name, key.into()), (value_name, value.into())].into_iter().chain(switches),
        )
    }

    /// Visits each place for tags. With `make_room`, that includes places inside absent objects
    /// which need nothing else. An unknown value on the way is visited in the tags' stead.
    fn each(
        self,
        model: &mut Document,
        make_room: bool,
        visit: &mut dyn FnMut(Site, &mut Document),
    ) {
        walk(self.root, self.tags.path, model, make_room, visit);
    }
}

fn walk(
    site: Site,
    path: &[&str],
    value: &mut Document,
    make_room: bool,
    visit: &mut dyn FnMut(Site, &mut Document),
) {
    let site = site.inside();
    let [step, rest @ ..] = path else { return visit(site, value) };
    let needs_only_step = || {
        matches!(site.kind(), Kind::Object(shape) if shape.rules.is_empty())
            && site
                .members()
                .all(|(attribute, site)| attribute.property == *step || !site.is_required())
    };
    match value {
        Document::Unknown => visit(site, value),
        Document::List(elements) if *step == "*" => {
            elements
                .iter_mut()
                .for_each(|element| walk(site.element(), rest, element, make_room, visit));
        }
        Document::Object(members) => {
            let mut member = members.remove(*step).unwrap_or_default();
            walk(site.property(step), rest, &mut member, make_room, visit);
            members.extend((!member.is_null()).then(|| ((*step).to_owned(), member)));
        }
        Document::Null if make_room && needs_only_step() => {
            let mut room = Document::Object(BTreeMap::new());
            walk(site, path, &mut room, make_room, visit);
            if !room.is_empty() {
                *value = room;
            }
        }
        _ => {}
    }
}
