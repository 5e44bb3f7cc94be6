//! A Terraform value together with what private state remembers about each part of it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub data: Data,
    pub note: Note,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Null,
    Unknown,
    /// A boolean, a number or a string.
    Scalar(Value),
    List(Vec<Node>),
    Object(BTreeMap<String, Node>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// Private state has it beside the note, and only where it does not go without saying.
    #[serde(skip)]
    pub owner: Owner,
    #[serde(skip_serializing_if = "is_default")]
    pub report: Option<Report>,
    /// The keys or fingerprints of entries that the service put in a configured collection.
    #[serde(skip_serializing_if = "is_default")]
    pub extras: BTreeSet<String>,
    /// The same for entries that a failed update was to add, which are never the service's own.
    #[serde(skip_serializing_if = "is_default")]
    pub attempted: BTreeSet<String>,
    /// On an adopted string, the fingerprint of the text that the configuration had. Another text
    /// is then known to be an edit.
    #[serde(skip_serializing_if = "is_default")]
    pub written: Option<String>,
    /// Reads have held a value here, though the latest does not.
    #[serde(skip_serializing_if = "is_default")]
    pub was_read: bool,
    /// Only in a plan: the write-only value goes out, because one that it goes with changes.
    #[serde(skip_serializing_if = "is_default")]
    pub is_due: bool,
    /// Only in a plan, on the objects of a list that changes.
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

/// Which element in state a planned element is. An apply must not guess this again: it could guess
/// otherwise than the plan did, and keep a value that the plan removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    New,
    Index(usize),
}

/// Who decided a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    /// Nobody configured it, as far as we know.
    #[default]
    Service,
    /// It is the attribute's default or its reset, and drift from it is planned back.
    Default,
    User,
    /// Configured, but state still holds the spelling that an import found.
    Adopted,
}

impl Owner {
    pub fn is_configured(self) -> bool {
        matches!(self, Self::User | Self::Adopted)
    }
}

/// How the service reports a value, where that differs from what state holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Omitted,
    Spelled(String),
    /// The fingerprint of a spelling that is too long or too private to keep.
    Fingerprint(String),
    /// The service puts this list in an order of its own.
    Reordered,
}

pub static NULL: Node = Node {
    data: Data::Null,
    note: Note {
        owner: Owner::Service,
        report: None,
        extras: BTreeSet::new(),
        attempted: BTreeSet::new(),
        written: None,
        was_read: false,
        is_due: false,
        origin: None,
    },
};

impl Node {
    pub fn new(data: Data, owner: Owner) -> Self {
        Self { data, note: Note { owner, ..Note::default() } }
    }

    /// A value that the service will decide.
    pub fn unknown() -> Self {
        Self::new(Data::Unknown, Owner::Service)
    }

    /// Other data under the same note.
    pub fn holding(&self, data: Data) -> Self {
        Self { data, note: self.note.clone() }
    }

    pub fn reported(mut self, report: Option<Report>) -> Self {
        self.note.report = report;
        self
    }

    pub fn get(&self, name: &str) -> &Node {
        match &self.data {
            Data::Object(members) => members.get(name).unwrap_or(&NULL),
            _ => &NULL,
        }
    }

    /// The element at `index`, which is null where there is none.
    pub fn at(&self, index: Option<usize>) -> &Node {
        index.and_then(|index| self.elements().get(index)).unwrap_or(&NULL)
    }

    pub fn elements(&self) -> &[Node] {
        match &self.data {
            Data::List(elements) => elements,
            _ => &[],
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (&String, &Node)> {
        match &self.data {
            Data::Object(members) => Some(members),
            _ => None,
        }
        .into_iter()
        .flatten()
    }

    /// The elements of a list, or the entries of a map with their keys.
    pub fn entries(&self) -> impl Iterator<Item = (Option<&str>, &Node)> {
        let elements = self.elements().iter().map(|element| (None, element));
        elements.chain(self.members().map(|(key, entry)| (Some(key.as_str()), entry)))
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.elements().iter().chain(self.members().map(|(_, member)| member))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::Scalar(scalar) => scalar.as_str(),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown) && self.children().all(Node::is_known)
    }

    /// Null, `""`, `[]`, or an object or map with nothing set.
    pub fn is_empty(&self) -> bool {
        match &self.data {
            Data::Null => true,
            Data::Unknown => false,
            Data::Scalar(scalar) => scalar.as_str() == Some(""),
            Data::List(elements) => elements.is_empty(),
            Data::Object(members) => members.values().all(Node::is_null),
        }
    }

    /// `false` or zero, which many reads leave out as they do an empty value.
    pub fn is_off(&self) -> bool {
        match &self.data {
            Data::Scalar(Value::Bool(flag)) => !flag,
            Data::Scalar(Value::Number(number)) => number.as_i64() == Some(0),
            _ => false,
        }
    }

    pub fn is_configured(&self) -> bool {
        self.note.owner.is_configured()
    }

    pub fn is_omitted(&self) -> bool {
        self.note.report == Some(Report::Omitted)
    }

    /// The two hold the same data in the same order, whatever their notes say.
    pub fn is_identical(&self, other: &Node) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Scalar(ours), Data::Scalar(theirs)) => ours == theirs,
            (Data::List(ours), Data::List(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| a.is_identical(b))
            }
            (Data::Object(ours), Data::Object(theirs)) => {
                ours.iter().all(|(name, member)| member.is_identical(other.get(name)))
                    && theirs
                        .iter()
                        .all(|(name, member)| member.is_null() || ours.contains_key(name))
            }
            _ => false,
        }
    }

    /// A hash that identical values share.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match &self.data {
            Data::Scalar(Value::String(text)) => text.hash(&mut hasher),
            Data::Scalar(Value::Number(number)) => number.hash(&mut hasher),
            Data::Scalar(Value::Bool(flag)) => flag.hash(&mut hasher),
            _ => {}
        }
        self.elements().iter().for_each(|element| element.digest().hash(&mut hasher));
        for (name, member) in self.members().filter(|(_, member)| !member.is_null()) {
            (name, member.digest()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The elements of a list, or the members or entries of anything else.
    pub fn children_mut(&mut self) -> Vec<&mut Node> {
        match &mut self.data {
            Data::List(elements) => elements.iter_mut().collect(),
            Data::Object(members) => members.values_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// The member or entry with this name, which is added as null. Other values have none.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Node> {
        let Data::Object(members) = &mut self.data else { return None };
        Some(members.entry(name.to_owned()).or_default())
    }

    /// Applies `change` to this node and then to everything below it.
    pub fn visit(&mut self, change: &impl Fn(&mut Node)) {
        change(self);
        self.children_mut().into_iter().for_each(|child| child.visit(change));
    }

    /// The same data, all of it left to the service.
    pub fn disowned(&self) -> Node {
        let mut node = self.clone();
        node.visit(&|part| part.note.owner = Owner::Service);
        node
    }
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl From<&Value> for Node {
    fn from(value: &Value) -> Self {
        let data = match value {
            Value::Null => Data::Null,
            Value::Unknown => Data::Unknown,
            Value::List(elements) => Data::List(elements.iter().map(Node::from).collect()),
            Value::Object(members) => Data::Object(
                members.iter().map(|(name, member)| (name.clone(), member.into())).collect(),
            ),
            scalar => Data::Scalar(scalar.clone()),
        };
        Self::new(data, Owner::Service)
    }
}

impl From<&Node> for Value {
    fn from(node: &Node) -> Self {
        match &node.data {
            Data::Null => Value::Null,
            Data::Unknown => Value::Unknown,
            Data::Scalar(scalar) => scalar.clone(),
            Data::List(elements) => Value::List(elements.iter().map(Value::from).collect()),
            Data::Object(members) => Value::Object(
                members.iter().map(|(name, member)| (name.clone(), member.into())).collect(),
            ),
        }
    }
}
