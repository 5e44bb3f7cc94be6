//! The JSON Patch that turns the model as read into the target model.

use std::collections::VecDeque;
use std::fmt;

use json_patch::jsonptr::PointerBuf;

use super::protected::protected_part;
use crate::engine::document::Document;
use crate::engine::pairing::Pairs;
use crate::engine::site::{Kind, Site};
use crate::schema::Trust;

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
        let is_resent = site.write_only && site.table.resends && !site.table.is_withdrawn;
        if site.is_protected() || (live == target && (!is_resent || target.is_null())) {
            return;
        }
        match (live, target, site.kind()) {
            (_, Document::Null, _) => self.remove(path.clone()),
            // The service takes no other operation on a write-only path.
            _ if live.is_null() || site.write_only => self.add(path.clone(), target),
            (Document::Object(before), Document::Object(after), Kind::Object(_) | Kind::Map) => {
                for key in
                    before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)))
                {
                    let (site, path) = (site.property(key), path.with_trailing_token(key.as_str()));
                    match (before.get(key), after.get(key)) {
                        // A read should hold no nulls, and a model that does fails validation.
                        (Some(Document::Null), None)
                            if site.attribute().is_some() && !site.is_protected() =>
                        {
                            self.remove(path)
                        }
                        _ => self.value(site, &path, live.get(key), target.get(key)),
                    }
                }
            }
            (Document::List(before), Document::List(after), Kind::List) => {
                let pairs = Pairs::none(after.len(), before.len()).by_key(
                    |a| &after[a],
                    |b| &before[b],
                    |_, _| true,
                );
                if pairs.is_complete() && site.unordered() == Some(Trust::Fact) {
                    return;
                }
                if self.edits_in_place && !protected_part(site, live).is_null() {
                    self.elements(site, path, before, after, pairs);
                } else {
                    self.replace(site, path, target);
                }
            }
            _ => self.replace(site, path, target),
        }
    }

    fn elements(
        &mut self,
        site: Site,
        path: &PointerBuf,
        live: &[Document],
        target: &[Document],
        pairs: Pairs,
    ) {
        let element = site.element();
        let at = |index: usize| path.with_trailing_token(index);
        // Elements with the same protected values are one element, changed.
        let pairs = pairs.closest([target, live], |a, b| {
            let protected = protected_part(element, &live[b]);
            let shared =
                target[a].members().filter(|(key, member)| live[b].get(key) == *member).count();
            (protected == protected_part(element, &target[a])
                && (shared > 0 || !protected.is_null()))
            .then_some(shared)
        });
        let is_ordered = site.unordered() != Some(Trust::Fact);
        let moves = is_ordered && !pairs.keeps_order();
        for (index, before) in live.iter().enumerate() {
            let after = pairs.ours(index).map(|partner| &target[partner]);
            if after != Some(before) || moves {
                self.guard(element, &at(index), before);
            }
            if let Some(after) = after {
                self.value(element, &at(index), before, after);
            }
        }
        for index in pairs.theirs_alone().into_iter().rev() {
            self.remove(at(index));
        }
        // The elements that have yet to reach their place, in the order in which they stand.
        let mut standing: VecDeque<_> = (0..live.len()).filter_map(|it| pairs.ours(it)).collect();
        for (index, wanted) in target.iter().enumerate() {
            match pairs.theirs(index) {
                None if is_ordered => self.add(at(index), wanted),
                None => self.add(path.with_trailing_token("-"), wanted),
                Some(_) if moves => {
                    let offset = standing.iter().take_while(|each| **each != index).count();
                    standing.remove(offset);
                    if offset > 0 {
                        let from = Some(("from", at(index + offset).as_str().into()));
                        self.operations.push(operation("move", &at(index), from));
                    }
                }
                Some(_) => {}
            }
        }
    }

    /// Tests the scalars of an element, so that the patch cannot land on another one.
    fn guard(&mut self, site: Site, path: &PointerBuf, live: &Document) {
        match live {
            _ if site.is_protected() || site.write_only => {}
            Document::Object(members) => members.iter().for_each(|(key, member)| {
                self.guard(
                    site.inside().property(key),
                    &path.with_trailing_token(key.as_str()),
                    member,
                );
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
