//! The JSON Patch that turns the model as read into the target model.

use json_patch::jsonptr::PointerBuf;
use json_patch::{
    AddOperation, MoveOperation, Patch, PatchOperation, RemoveOperation, ReplaceOperation,
    TestOperation,
};

use super::Attempt;
use super::protected::protected_part;
use crate::engine::document::to_json;
use crate::engine::pairing::Pairs;
use crate::engine::site::{Kind, Site};
use crate::schema::Order;
use crate::value::Value;

/// `None` when there is nothing to send.
pub fn between(site: Site, live: &Value, target: &Value, attempt: Attempt) -> Option<Patch> {
    let mut writer = Writer {
        edits_in_place: attempt == Attempt::First,
        guards: Vec::new(),
        operations: Vec::new(),
    };
    writer.value(site, &PointerBuf::new(), live, target);
    (!writer.operations.is_empty()).then(|| Patch([writer.guards, writer.operations].concat()))
}

struct Writer {
    edits_in_place: bool,
    guards: Vec<PatchOperation>,
    operations: Vec<PatchOperation>,
}

impl Writer {
    fn value(&mut self, site: Site, path: &PointerBuf, live: &Value, target: &Value) {
        let site = site.inside();
        if site.is_protected() || (live == target && (!site.write_only || target.is_null())) {
            return;
        }
        match (live, target, site.kind()) {
            (_, Value::Null, _) => self.remove(path.clone()),
            // The service takes no other operation on a write-only path.
            _ if live.is_null() || site.write_only => self.add(path.clone(), target),
            (Value::Object(before), Value::Object(after), Kind::Object(_) | Kind::Map) => {
                for key in
                    before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)))
                {
                    let (site, path) = (site.property(key), path.with_trailing_token(key.as_str()));
                    match (before.get(key), after.get(key)) {
                        // A read should hold no nulls, and a model that does fails validation.
                        (Some(Value::Null), None)
                            if site.attribute().is_some() && !site.is_protected() =>
                        {
                            self.remove(path)
                        }
                        _ => self.value(site, &path, live.get(key), target.get(key)),
                    }
                }
            }
            (Value::List(before), Value::List(after), Kind::List(order)) => {
                let pairs =
                    Pairs::none(after.len(), before.len()).first_fit(|a, b| after[a] == before[b]);
                if pairs.is_complete() && order != Order::Ordered {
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
        live: &[Value],
        target: &[Value],
        pairs: Pairs,
    ) {
        let element = site.element();
        let at = |index: usize| path.with_trailing_token(index);
        // Elements with the same protected values are one element, changed.
        let pairs = pairs.closest(|a, b| {
            let protected = protected_part(element, &live[b]);
            let shared =
                target[a].members().filter(|(key, member)| live[b].get(key) == *member).count();
            (protected == protected_part(element, &target[a])
                && (shared > 0 || !protected.is_null()))
            .then_some(shared)
        });
        let is_ordered = matches!(site.kind(), Kind::List(Order::Ordered));
        for (index, before) in live.iter().enumerate() {
            let after = pairs.ours(index).map(|partner| &target[partner]);
            if after != Some(before) || (is_ordered && !pairs.keeps_order()) {
                self.guard(element, &at(index), before);
            }
            if let Some(after) = after {
                self.value(element, &at(index), before, after);
            }
        }
        for index in pairs.theirs_alone().into_iter().rev() {
            self.remove(at(index));
        }
        let mut standing: Vec<usize> =
            (0..live.len()).filter_map(|index| pairs.ours(index)).collect();
        for (index, wanted) in target.iter().enumerate() {
            match standing.iter().position(|each| *each == index) {
                None if !is_ordered => self.add(path.with_trailing_token("-"), wanted),
                None => {
                    self.add(at(index), wanted);
                    standing.insert(index, index);
                }
                Some(position) if is_ordered && position != index => {
                    self.operations.push(PatchOperation::Move(MoveOperation {
                        from: at(position),
                        path: at(index),
                    }));
                    standing[index..=position].rotate_right(1);
                }
                Some(_) => {}
            }
        }
    }

    /// Tests the scalars of an element, so that the patch cannot land on another one.
    fn guard(&mut self, site: Site, path: &PointerBuf, live: &Value) {
        match live {
            _ if site.is_protected() || site.write_only => {}
            Value::Object(members) => members.iter().for_each(|(key, member)| {
                self.guard(
                    site.inside().property(key),
                    &path.with_trailing_token(key.as_str()),
                    member,
                );
            }),
            Value::List(_) | Value::Null => {}
            scalar => self.guards.push(PatchOperation::Test(TestOperation {
                path: path.clone(),
                value: to_json(scalar),
            })),
        }
    }

    fn replace(&mut self, site: Site, path: &PointerBuf, value: &Value) {
        if holds_write_only(site, value) {
            return self.add(path.clone(), value);
        }
        self.operations.push(PatchOperation::Replace(ReplaceOperation {
            path: path.clone(),
            value: to_json(value),
        }));
    }

    fn add(&mut self, path: PointerBuf, value: &Value) {
        self.operations.push(PatchOperation::Add(AddOperation { path, value: to_json(value) }));
    }

    fn remove(&mut self, path: PointerBuf) {
        self.operations.push(PatchOperation::Remove(RemoveOperation { path }));
    }
}

/// Only a member's value counts: at a list's index, `add` would insert and not replace.
fn holds_write_only(site: Site, value: &Value) -> bool {
    fn search(site: Site, value: &Value) -> bool {
        let site = site.inside();
        site.write_only
            || value.members().any(|(key, member)| search(site.property(key), member))
            || value.elements().iter().any(|element| search(site.element(), element))
    }
    site.attribute().is_some() && search(site, value)
}
