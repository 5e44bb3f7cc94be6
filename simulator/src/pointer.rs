//! The pointers of a schema's property lists, in which `*` stands for every element of an array.

use std::fmt;

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer(Vec<String>);

impl Pointer {
    /// Parses `/properties/A/*/B`. Anything else points nowhere.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self(text.strip_prefix("/properties/")?.split('/').map(str::to_owned).collect()))
    }

    pub fn list(pointers: &Value) -> Vec<Self> {
        pointers
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|pointer| Self::parse(pointer.as_str()?))
            .collect()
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
            Some(
                parent
                    .as_object_mut()?
                    .entry(name)
                    .or_insert_with(|| Value::Object(Default::default())),
            )
        });
        if let Some(slot) = slot {
            *slot = value;
        }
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
