//! What a constraint needs to see of a value.

use std::collections::HashMap;
use std::hash::Hash;

use serde_json::Value;

/// A value that can be checked.
pub trait Subject {
    fn view(&self) -> View<'_>;

    /// The keys of a map.
    fn keys(&self) -> impl Iterator<Item = &str>;

    /// The positions of the first two elements of a list that are known to be equal.
    fn repeat(&self) -> Option<(usize, usize)>;

    /// Nothing in the value is still to be decided.
    fn is_settled(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub enum View<'a> {
    Text(&'a str),
    Number(f64),
    /// A list or a set, with its length.
    List(usize),
    /// A map, with the number of its entries.
    Map(usize),
    /// Null, a boolean or an unknown value, on which no constraint bears.
    Other,
}

/// The positions of the first two equal items.
pub fn first_repeat<T: Eq + Hash>(
    mut items: impl Iterator<Item = (usize, T)>,
) -> Option<(usize, usize)> {
    let mut seen = HashMap::new();
    items.find_map(|(index, item)| Some((seen.insert(item, index)?, index)))
}

impl Subject for Value {
    fn view(&self) -> View<'_> {
        match self {
            Self::String(text) => View::Text(text),
            Self::Number(number) => number.as_f64().map_or(View::Other, View::Number),
            Self::Array(elements) => View::List(elements.len()),
            Self::Object(entries) => View::Map(entries.len()),
            Self::Null | Self::Bool(_) => View::Other,
        }
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    fn repeat(&self) -> Option<(usize, usize)> {
        first_repeat(self.as_array()?.iter().enumerate())
    }
}
