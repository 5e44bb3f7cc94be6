//! What a service does beyond its schema. Each fact is one field of the runtime's `Facts`.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::advice::Advice;
use super::origin::Origin;
use crate::support::pointer::escape;

/// Property names from the model's root. `*` stands for every element of a list, set or map.
pub type Path = Vec<String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub path: Path,
    pub kind: Kind,
    pub basis: Basis,
    /// Why it is so: a clause in lower case, without a full stop.
    pub reason: Cow<'static, str>,
    /// Who observed or documents it, for credit.
    pub source: Option<String>,
    /// The override that states it.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Which texts are the same value. A place may have several. On a collection of strings, it
    /// holds for each of them.
    Spelling(Spelling),
    /// The order of the list has meaning, whatever its type says.
    Ordered,
    /// The service does not keep the order of the list.
    Unordered,
    /// The properties that tell the list's elements apart.
    Key(Vec<String>),
    /// The service adds entries of its own to the list, the map or the JSON document.
    Extended,
    /// The list or map holds tags, among which the service may put `aws:` ones. A list has the
    /// property of its elements that holds their keys.
    HoldsTags(Option<String>),
    /// Reads leave it out, though the schema does not call it write-only.
    NotReadBack,
    /// Reads hold it whenever the resource has a value.
    Reported,
    /// What the service usually fills in. It is never planned, and never sent unasked.
    Usual(Value),
    /// The service ignores a removal. Sending this value resets it, where one is known.
    Reset(Option<Value>),
    /// The service or another resource changes it, so it is never planned back to its reset.
    ManagedElsewhere,
    /// The other property says the same thing. Each of the two has an entry that names the other.
    /// Where the paths start alike, a `*` in that part means the same element.
    Twin(Path),
    /// When not configured, the service fills it in from these, so it goes stale when one changes.
    DerivedFrom(Vec<Path>),
    /// Whether the unchanged write-only value, with all below it, goes out with every update.
    /// Without an entry it does.
    Resend(bool),
    /// The write-only value goes out whenever one of these changes.
    GoesWith(Vec<Path>),
    /// The handler drops the write-only value when an update lacks it.
    DroppedWhenMissing,
    /// An empty value from a read must be taken out before an update.
    EmptyRefused,
    /// The read-only value changes with these, and with nothing else.
    Follows(Vec<Path>),
    /// Any update may change the read-only value.
    FollowsEveryUpdate,
    /// It is required, and yet no read has it and no patch may carry it.
    BlocksUpdates,
    /// Only the delete handler would use it, and a delete carries nothing but the identifier.
    DeleteOnly(KeepsData),
    /// The schema has dropped the property, which is kept so that configurations still plan. It is
    /// never sent.
    Withdrawn,
    Advice(Advice),
}

/// Which values of a delete-only property ask to keep data.
#[derive(Clone, Debug, PartialEq)]
pub enum KeepsData {
    Never,
    WhenSet,
    When(Vec<Value>),
}

/// The pointer that schemas and overrides use for a path.
pub fn pointer(path: &[String]) -> String {
    path.iter().fold("/properties".to_owned(), |pointer, step| pointer + "/" + &escape(step))
}

/// A short phrase with all that the kind holds, so that two kinds differ if their phrases do.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pointers =
            |paths: &[Path]| paths.iter().map(|path| pointer(path)).collect::<Vec<_>>().join(", ");
        match self {
            Self::Spelling(spelling) => write!(f, "spelling {spelling}"),
            Self::Ordered => f.write_str("ordered"),
            Self::Unordered => f.write_str("unordered"),
            Self::Key(properties) => write!(f, "keyed by {}", properties.join(", ")),
            Self::Extended => f.write_str("extended by the service"),
            Self::HoldsTags(_) => f.write_str("holds tags"),
            Self::NotReadBack => f.write_str("not read back"),
            Self::Usual(value) => write!(f, "usually {value}"),
            Self::Reset(Some(value)) => write!(f, "reset to {value} when removed"),
            Self::Reset(None) => f.write_str("removal ignored"),
            Self::Twin(path) => write!(f, "twin of {}", pointer(path)),
            Self::DerivedFrom(paths) => write!(f, "derived from {}", pointers(paths)),
            Self::Resend(true) => f.write_str("resent with every update"),
            Self::Resend(false) => f.write_str("sent only when it changes"),
            Self::EmptyRefused => f.write_str("refused when empty"),
            Self::Follows(paths) if paths.is_empty() => f.write_str("follows nothing"),
            Self::Follows(paths) => write!(f, "follows {}", pointers(paths)),
            Self::Reported => f.write_str("reported by reads"),
            Self::ManagedElsewhere => f.write_str("managed elsewhere"),
            Self::GoesWith(paths) => write!(f, "sent with a change of {}", pointers(paths)),
            Self::DroppedWhenMissing => f.write_str("dropped when an update lacks it"),
            Self::FollowsEveryUpdate => f.write_str("follows every update"),
            Self::BlocksUpdates => f.write_str("blocks updates"),
            Self::DeleteOnly(KeepsData::Never) => f.write_str("only for the delete"),
            Self::DeleteOnly(KeepsData::WhenSet) => f.write_str("asks the delete to keep data"),
            Self::DeleteOnly(KeepsData::When(values)) => {
                write!(f, "asks the delete to keep data with {}", Value::from(&values[..]))
            }
            Self::Advice(advice) => write!(f, "warns unless the service gets {advice}"),
            Self::Withdrawn => f.write_str("withdrawn"),
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Spelling {
    /// The service stores the text as it is, so no other text is the same.
    Exact,
    /// JSON, whatever its spacing and the order of its keys.
    Json,
    /// An IAM policy.
    Policy,
    Timestamp,
    /// An ARN, or the id or name that it ends in.
    ArnOrId,
    AnyCase,
    /// `8.0` and `8.0.39`.
    VersionPrefix,
    /// `LATEST`, and the version that the service reports for it.
    Latest,
    TrailingDot,
    TrailingSlash,
    /// A public key, whatever its comment and line end.
    SshKey,
    /// `rate(60 minutes)` and `rate(1 hour)`.
    Rate,
    /// An object, which the service reports as JSON text.
    JsonText,
}

/// How a behaviour is known.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The schema says so, in a keyword or in a description.
    Schema,
    /// Guessed from names and shapes.
    Guessed,
    /// An override says that it was seen on AWS.
    Observed,
    /// An override says that AWS documents it.
    Documented,
    /// An override that a model wrote, untried against AWS.
    ModelLabelled,
    /// A project's own override that gives no basis.
    Stated,
}

impl Basis {
    /// A guess may excuse what the service reports, but never an edit.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Guessed | Self::ModelLabelled)
    }
}

/// As overrides spell it.
impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        heck::AsKebabCase(format!("{self:?}")).fmt(f)
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Schema => "from the schema",
            Self::Guessed => "guessed",
            Self::Observed => "observed",
            Self::Documented => "documented",
            Self::ModelLabelled => "model-labelled",
            Self::Stated => "stated",
        })
    }
}
