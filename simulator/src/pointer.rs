//! The pointers of a schema's property lists, in which `*` stands for every element of an array.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::elements;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pointer(Vec<String>);

impl Pointer {
    /// Parses `/properties/A/*/B`. Anything else points nowhere.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self(text.strip_prefix("/properties/")?.split('/').map(str::to_owned).collect()))
    }

    pub fn list(pointers: &Value) -> Vec<Self> {
        elements(pointers).filter_map(|pointer| Self::parse(pointer.as_str()?)).collect()
    }

    pub fn segments(&self) -> &[String] {
        &self.0
    }

    pub fn leaf(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.iter().any(|segment| segment == "*")
    }

    /// Whether a JSON pointer into a model is at or below this one.
    pub fn covers(&self, path: &str) -> bool {
        let mut steps = path.split('/').skip(1);
        self.0
            .iter()
            .all(|segment| steps.next().is_some_and(|step| segment == "*" || segment == step))
    }

    pub fn values<'a>(&self, model: &'a Value) -> Vec<&'a Value> {
        select(model, &self.0)
    }

    pub fn value<'a>(&self, model: &'a Value) -> Option<&'a Value> {
        self.values(model).into_iter().next()
    }

    pub fn has_parent(&self, model: &Value) -> bool {
        !select(model, self.parent()).is_empty()
    }

    /// The objects that hold the member, or could.
    pub fn parents<'a>(&self, model: &'a mut Value) -> Vec<&'a mut serde_json::Map<String, Value>> {
        let mut found = vec![model];
        for segment in self.parent() {
            found = (found.into_iter())
                .flat_map(|value| match value {
                    Value::Array(items) if segment == "*" => items.iter_mut().collect(),
                    Value::Object(members) => Vec::from_iter(members.get_mut(segment)),
                    _ => Vec::new(),
                })
                .collect();
        }
        found.into_iter().filter_map(Value::as_object_mut).collect()
    }

    pub fn remove(&self, model: &mut Value) {
        for parent in self.parents(model) {
            parent.remove(self.leaf());
        }
    }

    /// Sets the member, and makes the objects above it.
    pub fn set(&self, model: &mut Value, value: Value) {
        let slot = self.0.iter().try_fold(model, |parent, name| {
            Some(parent.as_object_mut()?.entry(name).or_insert(json!({})))
        });
        if let Some(slot) = slot {
            *slot = value;
        }
    }

    /// The JSON pointers to what it means in a model, whether that is there or only its parent is.
    /// Here `*` also stands for every entry of a map.
    pub fn places(&self, model: &Value) -> Vec<String> {
        self.0.iter().fold(vec![String::new()], |paths, segment| {
            let below = |path: &String| match (model.pointer(path), segment.as_str()) {
                (Some(Value::Array(items)), "*") => {
                    (0..items.len()).map(|index| format!("{path}/{index}")).collect()
                }
                (Some(Value::Object(map)), "*") => map.keys().map(|key| child(path, key)).collect(),
                (Some(Value::Object(_)), _) => vec![format!("{path}/{segment}")],
                (Some(Value::Array(_)), _) if segment.parse::<usize>().is_ok() => {
                    vec![format!("{path}/{segment}")]
                }
                _ => Vec::new(),
            };
            paths.iter().flat_map(below).collect()
        })
    }

    /// Those of its places that hold a value.
    pub fn found<'a>(&self, model: &'a Value) -> Vec<(String, &'a Value)> {
        let places = self.places(model).into_iter();
        places.filter_map(|path| model.pointer(&path).map(|value| (path, value))).collect()
    }

    /// This pointer within the same elements as `path`, a place of `other`, as far as the two
    /// start alike.
    pub fn beside(&self, other: &Self, path: &str) -> Self {
        let shared = self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count();
        let start = path.split('/').skip(1).take(shared).map(str::to_owned);
        Self(start.chain(self.0[shared..].iter().cloned()).collect())
    }

    /// The whole of the first collection that it enters and `other` does not.
    pub fn apart_from(&self, other: &Self) -> Self {
        let shared = self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count();
        let own = self.0[shared..].iter().take_while(|segment| *segment != "*").count();
        Self(self.0[..shared + own].to_vec())
    }

    pub fn holder(&self) -> Option<Self> {
        (self.0.len() > 1).then(|| Self(self.parent().to_vec()))
    }

    fn parent(&self) -> &[String] {
        &self.0[..self.0.len() - 1]
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "/properties/{}", self.0.join("/"))
    }
}

impl TryFrom<String> for Pointer {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("`{text}` does not start with /properties/"))
    }
}

impl From<Pointer> for String {
    fn from(pointer: Pointer) -> Self {
        pointer.to_string()
    }
}

pub fn any_covers(pointers: &[Pointer], path: &str) -> bool {
    pointers.iter().any(|pointer| pointer.covers(path))
}

/// The JSON pointer to a member of the object at `path`.
pub fn child(path: &str, name: &str) -> String {
    format!("{path}/{}", name.replace('~', "~0").replace('/', "~1"))
}

fn select<'a>(value: &'a Value, segments: &[String]) -> Vec<&'a Value> {
    let Some((first, rest)) = segments.split_first() else { return vec![value] };
    match value {
        Value::Array(items) if first == "*" => {
            items.iter().flat_map(|item| select(item, rest)).collect()
        }
        other => other.get(first).map_or_else(Vec::new, |member| select(member, rest)),
    }
}
