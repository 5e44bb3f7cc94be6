//! The JSON Patch that turns the model as read into the target model.

use std::collections::VecDeque;
use std::fmt;

use json_patch::jsonptr::PointerBuf;

use super::protected::protected_part;
use crate::engine::document::Document;
use crate::engine::pairing::Pairs;
use crate::engine::site::{Kind, Site};
use crate::schema::{Trust, Type};

/// It displays as JSON text, with each number as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch(Document);

impl Patch {
    /// The number of operations, which is never zero.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.elements().len()
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `None` when there is nothing to send.
///
/// With `edits_in_place`, a list that holds protected values is edited behind `test` operations,
/// which fail if its order has changed since the read. Any other list is replaced whole.
pub fn between(
    site: Site,
    live: &Document,
    target: &Document,
    edits_in_place: bool,
) -> Option<Patch> {
    let mut writer = Writer { edits_in_place, guards: Vec::new(), operations: Vec::new() };
    writer.value(site, &PointerBuf::new(), live, target);
    let Writer { guards, operations, .. } = writer;
    (!operations.is_empty()).then(|| Patch(Document::List([guards, operations].concat())))
}

/// A patch that changes nothing, and so makes the handler see a model without its write-only values.
/// Cloud Control refuses an empty one.
pub fn without_effect(root: Site, live: &Document) -> Option<Patch> {
    let members = || live.members().filter(|(_, value)| !value.is_hollow());
    let is_writable = |(key, value): &(&String, &Document)| {
        let site = root.property(key);
        site.attribute().is_some() && !site.write_only && protected_part(site, value).is_null()
    };
    let writable = members().filter(is_writable).min_by_key(|(_, it)| it.children().count());
    let name = if writable.is_some() { "replace" } else { "test" };
    let (key, value) = writable.or(members().next())?;
    let path = PointerBuf::new().with_trailing_token(key.as_str());
    Some(Patch(Document::List(vec![operation(name, &path, Some(("value", value.clone())))])))
}

fn operation(name: &str, path: &PointerBuf, rest: Option<(&str, Document)>) -> Document {
    let members = [("op", name.into()), ("path", path.as_str().into())].into_iter().chain(rest);
    Document::Object(members.map(|(key, member)| (key.to_owned(), member)).collect())
}

struct Writer {
    edits_in_place: bool,
    guards: Vec<Document>,
    operations: Vec<Document>,
}

impl Writer {
    fn value(&mut self, site: Site, path: &PointerBuf, live: &Document, target: &Document) {
        let site = site.inside();
        let is_resent = site.write_only && site.table.resends && !site.is_inert;
        if site.is_protected() || (live == target && (!is_resent || target.is_null())) {
            return;
        }
        match (live, target, site.kind()) {
            (_, Document::Null, _) => self.remove(path.clone()),
            // The service takes no other operation on a write-only path.
            _ if live.is_null() || site.write_only => self.add(path.clone(), target),
            (Document::Object(before), Document::Object(after), Kind::Object(_) | Kind::Map) => {
                let added = after.keys().filter(|key| !before.contains_key(*key));
                for key in before.keys().chain(added) {
                    let path = path.with_trailing_token(key.as_str());
                    self.member(site, key, path, before.get(key), after.get(key));
                }
            }
            (Document::List(_), Document::List(_), Kind::List) => {
                self.list(site, path, live, target)
            }
            _ => self.replace(site, path, target),
        }
    }

    fn member(
        &mut self,
        parent: Site,
        key: &str,
        path: PointerBuf,
        live: Option<&Document>,
        target: Option<&Document>,
    ) {
        const NULL: &Document = &Document::Null;
        let site = parent.property(key);
        // In free-form JSON null is a value. Anywhere else a model that holds one fails validation.
        let is_free = matches!(site.ty, Type::Any);
        let is_declared = site.attribute().is_some() || matches!(parent.kind(), Kind::Map);
        if is_free && target == Some(NULL) && live != target {
            self.add(path, NULL);
        } else if is_declared && (live, target) == (Some(NULL), None) && !site.is_protected() {
            self.remove(path);
        } else {
            self.value(site, &path, live.unwrap_or(NULL), target.unwrap_or(NULL));
        }
    }

    fn list(&mut self, site: Site, path: &PointerBuf, live: &Document, target: &Document) {
        let (before, after) = (live.elements(), target.elements());
        let same = Pairs::none(after.len(), before.len());
        let same = same.by_key(|a| &after[a], |b| &before[b], |_, _| true);
        let is_ordered = site.unordered() != Some(Trust::Fact);
        if same.is_complete() && !is_ordered {
            return;
        }
        if !self.edits_in_place || protected_part(site, live).is_null() {
            return self.replace(site, path, target);
        }
        let pairs =
            same.closest([after, before], |a, b| likeness(site.element(), &after[a], &before[b]));
        let moves = is_ordered && !pairs.keeps_order();
        for (index, old) in before.iter().enumerate() {
            let (path, new) = (path.with_trailing_token(index), pairs.ours(index));
            if moves || new.is_none_or(|new| after[new] != *old) {
                self.guard(site.element(), &path, old);
            }
            if let Some(new) = new {
                self.value(site.element(), &path, old, &after[new]);
            }
        }
        for index in pairs.theirs_alone().into_iter().rev() {
            self.remove(path.with_trailing_token(index));
        }
        if is_ordered {
            return self.arrange(path, before.len(), after, &pairs);
        }
        for index in pairs.ours_alone() {
            self.add(path.with_trailing_token("-"), &after[index]);
        }
    }

    /// Puts each element of the target in its place, once those that go have gone.
    fn arrange(&mut self, path: &PointerBuf, length: usize, target: &[Document], pairs: &Pairs) {
        let at = |index: usize| path.with_trailing_token(index);
        // The elements that have yet to reach their place, in the order in which they stand.
        let mut standing: VecDeque<_> = (0..length).filter_map(|it| pairs.ours(it)).collect();
        for (index, wanted) in target.iter().enumerate() {
            if pairs.theirs(index).is_none() {
                self.add(at(index), wanted);
                continue;
            }
            let offset = standing.iter().take_while(|each| **each != index).count();
            standing.remove(offset);
            if offset > 0 {
                let from = Some(("from", at(index + offset).as_str().into()));
                self.operations.push(operation("move", &at(index), from));
            }
        }
    }

    /// Tests the scalars of an element, so that the patch cannot land on another one.
    fn guard(&mut self, site: Site, path: &PointerBuf, live: &Document) {
        match live {
            _ if site.is_protected() || site.write_only => {}
            Document::Object(members) => members.iter().for_each(|(key, member)| {
                let path = path.with_trailing_token(key.as_str());
                self.guard(site.inside().property(key), &path, member);
            }),
            Document::List(_) | Document::Null => {}
            scalar => self.guards.push(operation("test", path, Some(("value", scalar.clone())))),
        }
    }

    fn replace(&mut self, site: Site, path: &PointerBuf, value: &Document) {
        if holds_write_only(site, value) {
            return self.add(path.clone(), value);
        }
        self.operations.push(operation("replace", path, Some(("value", value.clone()))));
    }

    fn add(&mut self, path: PointerBuf, value: &Document) {
        self.operations.push(operation("add", &path, Some(("value", value.clone()))));
    }

    fn remove(&mut self, path: PointerBuf) {
        self.operations.push(operation("remove", &path, None));
    }
}

/// How many members two elements share. `None` unless they can be one element, changed, for which
/// they need the same protected values.
fn likeness(site: Site, target: &Document, live: &Document) -> Option<usize> {
    let protected = protected_part(site, live);
    let shared = target.members().filter(|(key, member)| live.get(key) == *member).count();
    if protected != protected_part(site, target) || (shared == 0 && protected.is_null()) {
        return None;
    }
    Some(shared)
}

/// Only a member's value counts: at a list's index, `add` would insert and not replace.
fn holds_write_only(site: Site, value: &Document) -> bool {
    fn search(site: Site, value: &Document) -> bool {
        let site = site.inside();
        site.write_only
            || value.members().any(|(key, member)| search(site.property(key), member))
            || value.elements().iter().any(|element| search(site.element(), element))
    }
    site.attribute().is_some() && search(site, value)
}
