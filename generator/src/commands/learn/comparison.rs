//! Holds what a write sent against what the service then reported.

use ccforge_simulator::is_placeholder;
use serde_json::Value;

use super::sighting::{
    Seen, below, document, is_empty, is_part, is_same, is_slight, plain, scalars,
};
use super::writes::Write;
use super::{particular, spelling};
use crate::model::behaviour::{Path, pointer};
use crate::model::{Attribute, Presence, Resource, Type};

/// Only what every read shows counts, since a later one may hold somebody else's change.
pub fn sightings(resource: &Resource, write: &Write) -> Vec<(Path, Seen)> {
    if !write.event.succeeded() {
        return Vec::new();
    }
    let mut of_reads = write.reads.iter().map(|&read| {
        let mut comparison = Comparison { resource, write, seen: Vec::new() };
        let before = write.before.unwrap_or(&Value::Null);
        let at = At { sent: &write.sent, read, before, configured: &write.configured };
        comparison.value(&Type::Object(resource.root.clone()), at, &[]);
        comparison.seen
    });
    let mut seen = of_reads.next().unwrap_or_default();
    for later in of_reads {
        seen.retain(|one| one.1 == Seen::Held || later.contains(one));
    }
    seen
}

/// One place in each model. Null stands for nothing.
#[derive(Clone, Copy)]
struct At<'a> {
    sent: &'a Value,
    read: &'a Value,
    before: &'a Value,
    configured: &'a Value,
}

impl At<'_> {
    fn member(self, name: &str) -> Self {
        let all = [self.sent, self.read, self.before, self.configured];
        let [sent, read, before, configured] = all.map(|it| &it[name]);
        Self { sent, read, before, configured }
    }
}

struct Comparison<'a> {
    resource: &'a Resource,
    write: &'a Write<'a>,
    seen: Vec<(Path, Seen)>,
}

impl Comparison<'_> {
    /// What is true of each element is stated of their collection.
    fn note(&mut self, path: &[String], seen: Seen) {
        let elements = path.iter().rev().take_while(|step| *step == "*").count();
        if elements == 0 || matches!(seen, Seen::Respelled(_) | Seen::Differs) {
            self.seen.push((path[..path.len() - elements].to_vec(), seen));
        }
    }

    fn value(&mut self, ty: &Type, at: At, path: &[String]) {
        match (document(ty), at.sent, at.read) {
            (Type::Object(name), Value::Object(_), Value::Object(_)) => {
                for attribute in &self.resource.shape(name).attributes {
                    let name = &attribute.property;
                    self.attribute(attribute, at.member(name), &below(path, name));
                }
            }
            (Type::List(ty, ..) | Type::Set(ty, _), Value::Array(sent), Value::Array(read)) => {
                self.elements(ty, sent, read, at.before, path);
            }
            (Type::Map(element, _), Value::Object(sent), Value::Object(read))
                if at.sent.get("Statement").is_none() =>
            {
                for name in read.keys() {
                    if sent.contains_key(name) {
                        self.value(element, at.member(name), &below(path, "*"));
                    } else if name.starts_with("aws:") {
                        self.note(path, Seen::SystemTags);
                    } else if at.before.get(name).is_none() && !sent.is_empty() {
                        self.note(path, Seen::Extended);
                    }
                }
            }
            _ if is_same(at.sent, at.read) => {}
            _ if [at.sent, at.read].iter().any(|it| it.as_str().is_some_and(is_placeholder)) => {}
            _ => {
                let documents = spelling::parsed(at.sent).zip(spelling::parsed(at.read));
                let seen = match spelling::between(at.sent, at.read) {
                    Some(spelling) => Seen::Respelled(spelling),
                    None if at.read != at.before
                        && documents.is_some_and(|(sent, read)| is_part(&sent, &read, is_same)) =>
                    {
                        Seen::Extended
                    }
                    None => Seen::Differs,
                };
                self.note(path, seen);
            }
        }
    }

    fn attribute(&mut self, attribute: &Attribute, at: At, path: &[String]) {
        if attribute.presence == Presence::ReadOnly || attribute.write_only {
            return;
        }
        let is_default =
            |value| attribute.default.as_ref().is_some_and(|it| is_same(it.value(), value));
        if at.sent.is_null() {
            return self.unsent(attribute, at, is_default(at.read), path);
        }
        let has_changed = !at.before.is_null() && !is_same(at.before, at.sent);
        let took_effect = is_same(at.sent, at.read) || (is_empty(at.sent) && is_empty(at.read));
        if has_changed && took_effect {
            self.note(path, Seen::Overwritten(at.sent.clone()));
        }
        if !at.read.is_null() {
            if !is_empty(at.read) && !is_empty(at.sent) {
                self.note(path, Seen::Held);
            }
            self.value(&attribute.ty, at, path);
        } else if !is_slight(at.sent)
            && !is_default(at.sent)
            && self.can_be_read(&attribute.ty, at.sent)
        {
            self.note(path, Seen::Unread);
        }
    }

    fn unsent(&mut self, attribute: &Attribute, at: At, is_default: bool, path: &[String]) {
        let is_update = self.write.before.is_some();
        if is_update {
            if is_empty(at.configured) || is_empty(at.before) {
                return;
            }
            if is_same(at.before, at.read) {
                if !is_default && !is_slight(at.read) {
                    self.note(path, Seen::Kept(at.read.clone()));
                }
                return;
            }
            self.note(path, Seen::Removed);
        }
        let place = pointer(path);
        if self.resource.identifier.iter().any(|part| part.pointer == place) {
            let text = plain(at.read);
            let is_account = text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit());
            let is_fixed = is_account || is_default || particular::is_listed(&attribute.ty, &text);
            if !is_update {
                let is_fixed = is_fixed || text.eq_ignore_ascii_case("default");
                self.note(path, if is_fixed { Seen::Defaulted } else { Seen::Generated });
            }
        } else if is_default || is_empty(at.read) {
            self.note(path, Seen::LeftAlone);
        } else if has_system_tag(at.read) {
            self.note(path, Seen::FilledWithOwn);
        } else {
            let value = particular::settable_part(self.resource, &attribute.ty, at.read);
            let is_general = !is_empty(&value)
                && particular::is_general(self.resource, &attribute.ty, &value, self.write);
            self.note(path, if is_general { Seen::Filled(value) } else { Seen::FilledWithOwn });
        }
    }

    fn elements(
        &mut self,
        ty: &Type,
        sent: &[Value],
        read: &[Value],
        before: &Value,
        path: &[String],
    ) {
        let partners = partners(sent, read);
        let unpaired = (0..read.len()).filter(|index| !partners.contains(&Some(*index)));
        let (tags, added): (Vec<_>, Vec<_>) =
            unpaired.map(|index| &read[index]).partition(|element| has_system_tag(element));
        if !tags.is_empty() {
            self.note(path, Seen::SystemTags);
        }
        let is_old = |element: &&Value| before.as_array().is_some_and(|old| old.contains(element));
        // Entries where none were sent, and those that an update failed to remove, are no additions.
        if partners.contains(&None)
            || (sent.is_empty() && !added.is_empty())
            || added.iter().any(is_old)
        {
            self.note(path, Seen::Differs);
        } else if !added.is_empty() {
            self.note(path, Seen::Extended);
        }
        if !partners.iter().flatten().is_sorted() {
            self.note(path, Seen::Reordered);
        }
        for (sent, partner) in sent.iter().zip(partners) {
            if let Some(index) = partner {
                let nothing = &Value::Null;
                let at = At { sent, read: &read[index], before: nothing, configured: nothing };
                self.value(ty, at, &below(path, "*"));
            }
        }
    }

    /// An object of write-only values leaves nothing to read.
    fn can_be_read(&self, ty: &Type, value: &Value) -> bool {
        match (document(ty), value) {
            (Type::Object(name), Value::Object(members)) => members.iter().any(|(key, member)| {
                let attribute = self.resource.shape(name).property(key);
                attribute.is_some_and(|it| !it.write_only && self.can_be_read(&it.ty, member))
            }),
            (ty, Value::Array(items)) => {
                items.iter().any(|item| self.can_be_read(ty.element().unwrap_or(&Type::Any), item))
            }
            _ => !is_slight(value),
        }
    }
}

/// The index in `read` of each element that was sent. The likest pairs go first, and among equals
/// those that keep the order.
fn partners(sent: &[Value], read: &[Value]) -> Vec<Option<usize>> {
    let mut pairs = Vec::new();
    for (from, one) in sent.iter().enumerate() {
        for (to, other) in read.iter().enumerate() {
            let shared = likeness(one, other);
            if shared > 0 || is_empty(one) {
                pairs.push((one != other, std::cmp::Reverse(shared), from, to));
            }
        }
    }
    pairs.sort();
    let (mut partners, mut is_taken) = (vec![None; sent.len()], vec![false; read.len()]);
    for (.., from, to) in pairs {
        if partners[from].is_none() && !is_taken[to] {
            (partners[from], is_taken[to]) = (Some(to), true);
        }
    }
    partners
}

/// How many values of the first the second has too.
fn likeness(one: &Value, other: &Value) -> usize {
    match (one, other) {
        (Value::Object(members), Value::Object(_)) => {
            members.iter().map(|(name, member)| likeness(member, &other[name])).sum()
        }
        (Value::Array(items), Value::Array(others)) => {
            let best = |item| others.iter().map(|other| likeness(item, other)).max();
            items.iter().filter_map(best).sum()
        }
        _ => usize::from(is_same(one, other) || spelling::between(one, other).is_some()),
    }
}

fn has_system_tag(value: &Value) -> bool {
    let keys = value.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    let mut texts = keys.chain(scalars(value).into_iter().filter_map(Value::as_str));
    texts.any(|text| text.starts_with("aws:"))
}
