//! Gives the model's checks the meaning that they have in the provider.

use ccforge_constraints::Constraint;

use super::Check;

impl ccforge_constraints::Check for Check {
    type Text = String;
    type Group = Vec<Self>;

    fn constraint(&self) -> Constraint<'_, Self> {
        match self {
            Self::Enum(allowed) => Constraint::Enum(allowed),
            Self::NumberEnum(allowed) => Constraint::NumberEnum(allowed),
            Self::Pattern(source) => Constraint::Pattern(source),
            Self::KeyPattern(source) => Constraint::KeyPattern(source),
            Self::MinSize(limit) => Constraint::MinSize(*limit),
            Self::MaxSize(limit) => Constraint::MaxSize(*limit),
            Self::Minimum(limit) => Constraint::Minimum(*limit),
            Self::Maximum(limit) => Constraint::Maximum(*limit),
            Self::Above(limit) => Constraint::Above(*limit),
            Self::Below(limit) => Constraint::Below(*limit),
            Self::MultipleOf(step) => Constraint::MultipleOf(*step),
            Self::Unique => Constraint::Unique,
            Self::AnyOf(groups) => Constraint::AnyOf(groups),
        }
    }
}
