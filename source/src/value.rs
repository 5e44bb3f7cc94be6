//! What can be known of a value without running Terraform: the literals that it may be.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::syntax::Key;

/// How sure it is that a literal is meant to arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    /// It does not, as things are set. It is followed only to learn what reads its members.
    Unused,
    /// It is one of several that a key or a condition picks from, and may be for another use.
    Doubtful,
    Sure,
}

pub enum Literal {
    Unknown,
    Scalar(Arc<Json>),
    /// The text of the file at this path.
    File(PathBuf),
    Tuple(Vec<Value>),
    /// A list or a set with these elements, in no known order.
    Many(Value),
    /// Also a map.
    Object(Object),
}

#[derive(Default)]
pub struct Object {
    pub members: BTreeMap<Arc<str>, Value>,
    /// The members whose names are unknown.
    pub others: Value,
}

pub struct Node {
    pub literal: Literal,
    is_used_whole: Cell<bool>,
}

#[derive(Clone)]
pub struct Candidate {
    pub node: Rc<Node>,
    pub certainty: Certainty,
    /// Where it was made a member of the object that holds it.
    pub key: Option<Arc<Key>>,
}

/// Any of its candidates. With none, it is an error, such as a member that is not there.
#[derive(Clone, Default)]
pub struct Value(Vec<Candidate>);

impl From<Literal> for Value {
    fn from(literal: Literal) -> Self {
        let node = Rc::new(Node { literal, is_used_whole: Cell::new(false) });
        Self(vec![Candidate { node, certainty: Certainty::Sure, key: None }])
    }
}

impl From<Candidate> for Value {
    fn from(candidate: Candidate) -> Self {
        Self(vec![candidate])
    }
}

/// Any of the values. Each candidate is kept once, or locals that use each other twice would double.
impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = values.into_iter();
        let mut candidates = values.next().unwrap_or_default().0;
        values.for_each(|value| candidates.extend(value.0));
        if candidates.len() > 1 {
            let mut seen = HashSet::new();
            candidates.retain(|it| {
                let node = if it.is_unknown() { None } else { Some(Rc::as_ptr(&it.node)) };
                seen.insert((node, it.certainty, it.key.as_ref().map(Arc::as_ptr)))
            });
        }
        Self(candidates)
    }
}

impl Candidate {
    pub fn literal(&self) -> &Literal {
        &self.node.literal
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.literal(), Literal::Unknown)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.literal(), Literal::Scalar(scalar) if scalar.is_null())
    }

    /// The text by which it picks a member or an element.
    fn as_name(&self) -> Option<Cow<'_, str>> {
        let Literal::Scalar(scalar) = self.literal() else { return None };
        match &**scalar {
            Json::Null => None,
            Json::String(text) => Some(text.into()),
            other => Some(other.to_string().into()),
        }
    }

    /// The keys and the elements of a collection. It does not count as reading them.
    pub fn entries(&self) -> Vec<(Value, Value)> {
        let unnamed = |elements: &Value| -> Vec<_> {
            elements.0.iter().map(|it| (Value::unknown(), Value::from(it.clone()))).collect()
        };
        let entries = match self.literal() {
            Literal::Unknown => vec![(Value::unknown(), Value::unknown())],
            Literal::Scalar(_) | Literal::File(_) => Vec::new(),
            Literal::Tuple(items) => {
                items.iter().enumerate().map(|(at, it)| (Value::scalar(at), it.clone())).collect()
            }
            Literal::Many(elements) => unnamed(elements),
            Literal::Object(Object { members, others }) => {
                let named = members.iter().map(|(name, it)| (Value::scalar(&**name), it.clone()));
                named.chain(unnamed(others)).collect()
            }
        };
        entries.into_iter().map(|(key, it)| (key, it.at_most(self.certainty))).collect()
    }

    fn get(&self, name: &str) -> Value {
        let found = match self.literal() {
            Literal::Unknown => Value::unknown(),
            Literal::Scalar(_) | Literal::File(_) => Value::default(),
            Literal::Tuple(items) => {
                name.parse().ok().and_then(|at: usize| items.get(at)).cloned().unwrap_or_default()
            }
            Literal::Many(elements) => elements.clone().picked(),
            Literal::Object(Object { members, others }) => {
                members.get(name).cloned().unwrap_or_default().or(others.clone().picked())
            }
        };
        found.read().at_most(self.certainty)
    }
}

impl Value {
    pub fn unknown() -> Self {
        Literal::Unknown.into()
    }

    pub fn scalar(scalar: impl Into<Json>) -> Self {
        Literal::Scalar(Arc::new(scalar.into())).into()
    }

    pub fn many(elements: Self) -> Self {
        Literal::Many(elements).into()
    }

    pub fn object<'n>(members: impl IntoIterator<Item = (&'n str, Self)>) -> Self {
        let members = members.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Literal::Object(Object { members, others: Self::default() }).into()
    }

    pub fn candidates(&self) -> &[Candidate] {
        &self.0
    }

    /// The candidates that it can really be.
    pub fn live(&self) -> impl Iterator<Item = &Candidate> {
        self.0.iter().filter(|it| it.certainty > Certainty::Unused)
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Candidate, &Object)> {
        self.0.iter().filter_map(|candidate| match candidate.literal() {
            Literal::Object(object) => Some((candidate, object)),
            _ => None,
        })
    }

    pub fn is_used_whole(&self) -> bool {
        self.0.iter().any(|it| it.node.is_used_whole.get())
    }

    pub fn is_live(&self) -> bool {
        self.live().next().is_some()
    }

    /// Whether it is sure to be one of some known literals, and so no error.
    pub fn is_settled(&self) -> bool {
        self.is_live() && self.live().all(|it| it.certainty == Certainty::Sure && !it.is_unknown())
    }

    /// The answer on which all that it can be agree.
    pub fn agreed<'v, T: PartialEq>(
        &'v self,
        answer: impl Fn(&'v Candidate) -> Option<T>,
    ) -> Option<T> {
        let mut answers = self.live().map(answer);
        let first = answers.next()??;
        if answers.all(|other| other.as_ref() == Some(&first)) { Some(first) } else { None }
    }

    pub fn as_scalar(&self) -> Option<&Json> {
        self.agreed(|candidate| match candidate.literal() {
            Literal::Scalar(scalar) => Some(&**scalar),
            _ => None,
        })
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_name()?.parse().ok()
    }

    pub fn as_name(&self) -> Option<Cow<'_, str>> {
        self.agreed(Candidate::as_name)
    }

    pub fn or(self, other: Self) -> Self {
        if other.0.is_empty() { self } else { [self, other].into_iter().collect() }
    }

    pub fn without(mut self, is_dropped: impl Fn(&Candidate) -> bool) -> Self {
        self.0.retain(|it| !is_dropped(it));
        self
    }

    pub fn at_most(mut self, certainty: Certainty) -> Self {
        self.0.iter_mut().for_each(|it| it.certainty = it.certainty.min(certainty));
        self
    }

    /// One of these, where nothing tells which.
    pub fn picked(self) -> Self {
        if self.0.len() > 1 { self.at_most(Certainty::Doubtful) } else { self }
    }

    /// Makes it the value of the member that is written at `key`.
    pub fn under(mut self, key: &Arc<Key>) -> Self {
        if self.0.is_empty() {
            self = Self::unknown();
        }
        self.0.iter_mut().for_each(|it| it.key = Some(key.clone()));
        self
    }

    /// Takes a member out of its object, which counts as reading it.
    pub fn read(mut self) -> Self {
        self.0.iter_mut().filter_map(|it| it.key.take()).for_each(|key| key.mark_read());
        self
    }

    /// The same, for a look that does not count.
    pub fn unkeyed(mut self) -> Self {
        self.0.iter_mut().for_each(|it| it.key = None);
        self
    }

    /// Counts every member at any depth as read, since the value goes where it cannot be followed.
    pub fn use_whole(&self) {
        let mut pending = vec![self];
        while let Some(value) = pending.pop() {
            for candidate in &value.0 {
                candidate.key.iter().for_each(|key| key.mark_read());
                if candidate.node.is_used_whole.replace(true) {
                    continue;
                }
                match candidate.literal() {
                    Literal::Tuple(items) => pending.extend(items),
                    Literal::Many(elements) => pending.push(elements),
                    Literal::Object(it) => pending.extend(it.members.values().chain([&it.others])),
                    Literal::Unknown | Literal::Scalar(_) | Literal::File(_) => {}
                }
            }
        }
    }

    pub fn entries(&self) -> Vec<(Self, Self)> {
        self.0.iter().flat_map(Candidate::entries).collect()
    }

    /// Every element of a list, a set or a map.
    pub fn elements(&self) -> Self {
        self.entries().into_iter().map(|(_, element)| element.read()).collect()
    }

    /// The member with this name, or the element at this position.
    pub fn get(&self, name: &str) -> Self {
        self.0.iter().map(|candidate| candidate.get(name)).collect()
    }

    pub fn index(&self, key: &Self) -> Self {
        let by = |key: &Candidate| {
            let found = match key.as_name() {
                Some(name) => self.get(&name),
                None => self.elements().picked(),
            };
            found.at_most(key.certainty)
        };
        key.0.iter().map(by).collect()
    }
}

impl Object {
    /// Adds to what the member may be, or to the others if its name is unknown.
    pub fn add(&mut self, name: Option<&str>, value: Value) {
        let member = match name {
            Some(name) => self.members.entry(name.into()).or_default(),
            None => &mut self.others,
        };
        member.0.extend(value.0);
    }

    /// Keeps each candidate of each member once.
    pub fn finish(mut self) -> Value {
        for member in self.members.values_mut().chain([&mut self.others]) {
            *member = std::iter::once(std::mem::take(member)).collect();
        }
        Literal::Object(self).into()
    }
}
