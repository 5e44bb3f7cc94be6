//! Shows our checks and values to `ccforge_constraints`, which says what they mean.

use ccforge_constraints::{Constraint, Subject, View, first_repeat};

use crate::engine::document::Document;
use crate::schema::Check;

impl ccforge_constraints::Check for Check {
    type Text = &'static str;
    type Group = &'static [Self];

    fn constraint(&self) -> Constraint<'_, Self> {
        match *self {
            Self::Enum(allowed) => Constraint::Enum(allowed),
            Self::NumberEnum(allowed) => Constraint::NumberEnum(allowed),
            Self::Pattern(source) => Constraint::Pattern(source),
            Self::KeyPattern(source) => Constraint::KeyPattern(source),
            Self::MinSize(limit) => Constraint::MinSize(limit),
            Self::MaxSize(limit) => Constraint::MaxSize(limit),
            Self::Minimum(limit) => Constraint::Minimum(limit),
            Self::Maximum(limit) => Constraint::Maximum(limit),
            Self::Above(limit) => Constraint::Above(limit),
            Self::Below(limit) => Constraint::Below(limit),
            Self::MultipleOf(step) => Constraint::MultipleOf(step),
            Self::Unique => Constraint::Unique,
            Self::AnyOf(groups) => Constraint::AnyOf(groups),
        }
    }
}

impl Subject for Document {
    fn view(&self) -> View<'_> {
        match self {
            Self::String(text) => View::Text(text),
            Self::Number(number) => View::Number(number.as_f64()),
            Self::List(elements) => View::List(elements.len()),
            Self::Object(entries) => View::Map(entries.len()),
            Self::Null | Self::Unknown | Self::Bool(_) => View::Other,
        }
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.members().map(|(key, _)| key.as_str())
    }

    fn repeat(&self) -> Option<(usize, usize)> {
        let known = self.elements().iter().enumerate().filter(|(_, element)| element.is_known());
        first_repeat(known)
    }

    fn is_settled(&self) -> bool {
        self.is_known()
    }
}
