//! Limits of a service that its schema lacks. Breaking one is only a warning, since they age.

use std::fmt;

/// Members go by attribute name. On a collection, it holds for each element.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    Enum(Vec<String>),
    AnyCaseEnum(Vec<String>),
    NumberEnum(Vec<f64>),
    Minimum(f64),
    Maximum(f64),
    Pattern(String),
    Required(Vec<String>),
    AtLeastOne(Vec<String>),
    ExactlyOne(Vec<String>),
    /// When the first member is set, so are the others.
    Needs(String, Vec<String>),
    /// When the first member is set, none of the others is.
    Excludes(String, Vec<String>),
}

impl Advice {
    /// Whether a later one takes the place of an earlier one.
    pub fn displaces(&self, earlier: &Self) -> bool {
        use Advice::*;
        match (self, earlier) {
            (
                Enum(_) | AnyCaseEnum(_) | NumberEnum(_),
                Enum(_) | AnyCaseEnum(_) | NumberEnum(_),
            ) => true,
            (Required(new), Required(old))
            | (AtLeastOne(new), AtLeastOne(old))
            | (ExactlyOne(new), ExactlyOne(old)) => {
                old.iter().all(|it| new.contains(it)) || new.is_empty()
            }
            (Needs(new, _), Needs(old, _)) | (Excludes(new, _), Excludes(old, _)) => new == old,
            (Minimum(_), Minimum(_)) | (Maximum(_), Maximum(_)) | (Pattern(_), Pattern(_)) => true,
            _ => false,
        }
    }

    /// It asks for nothing, and so only takes an earlier one away.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Enum(all)
            | Self::AnyCaseEnum(all)
            | Self::Required(all)
            | Self::AtLeastOne(all)
            | Self::ExactlyOne(all)
            | Self::Needs(_, all)
            | Self::Excludes(_, all) => all.is_empty(),
            Self::NumberEnum(all) => all.is_empty(),
            Self::Pattern(pattern) => pattern.is_empty(),
            Self::Minimum(_) | Self::Maximum(_) => false,
        }
    }

    /// What the service takes, as words that can follow "takes". `quote` marks names and values.
    pub fn wording(&self, quote: impl Fn(&str) -> String) -> String {
        let list = |all: &[String]| all.iter().map(|it| quote(it)).collect::<Vec<_>>().join(", ");
        match self {
            Self::Enum(all) => format!("one of {}", list(all)),
            Self::AnyCaseEnum(all) => format!("one of {}, in any letter case", list(all)),
            Self::NumberEnum(all) => {
                format!("one of {}", list(&Vec::from_iter(all.iter().map(f64::to_string))))
            }
            Self::Minimum(limit) => format!("at least {limit}"),
            Self::Maximum(limit) => format!("at most {limit}"),
            Self::Pattern(pattern) => format!("a text that matches {}", quote(pattern)),
            Self::Required(all) => format!("it only with {}", list(all)),
            Self::AtLeastOne(all) => format!("at least one of {}", list(all)),
            Self::ExactlyOne(all) => format!("exactly one of {}", list(all)),
            Self::Needs(member, all) => format!("{} only with {}", quote(member), list(all)),
            Self::Excludes(member, all) => format!("{} only without {}", quote(member), list(all)),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.wording(str::to_owned))
    }
}
