//! What a service does beyond its schema. The generator decides it, and the engine acts on it.
//!
//! A behaviour belongs to one place in one type, and not to a shape, which places may share.

use crate::schema::Literal;

/// Property names from the model's root. `*` stands for every element of a list, set or map.
pub type Path = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Behaviour {
    pub path: Path,
    pub kind: Kind,
    pub basis: Basis,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Which texts are the same value. A place may have several. On a collection of strings, it
    /// holds for each of them.
    Spelling(Spelling),
    /// The order of the list has meaning, whatever its type says.
    Ordered,
    /// The service does not keep the order of the list.
    Unordered,
    /// The properties that tell the list's elements apart.
    Key(&'static [&'static str]),
    /// The service adds entries of its own to the list or map, or members to the JSON in a string.
    Extended,
    /// The list or map holds tags, among which the service may put `aws:` ones.
    HoldsTags,
    /// Reads leave it out, though the schema does not call it write-only.
    NotReadBack,
    /// What the service usually fills in. It is never planned, and never sent unasked.
    Usual(Literal),
    /// The service ignores a removal. Sending this value resets it, where one is known.
    Reset(Option<Literal>),
    /// The other property says the same thing. Each of the two has an entry that names the other.
    /// Where the paths start alike, a `*` in that part means the same element.
    Twin(Path),
    /// When not configured, the service fills it in from these, so it goes stale when one changes.
    DerivedFrom(&'static [Path]),
    /// Whether the unchanged write-only value, with all below it, goes out with every update.
    /// Without an entry it does.
    Resend(bool),
    /// An empty value from a read must be taken out before an update.
    EmptyRefused,
    /// The read-only value changes with these, and with nothing else. This wins over the
    /// attribute's `changes_on_update`.
    Follows(&'static [Path]),
    /// The service no longer has the property. It stays in state as configured, is never sent, and
    /// never forces replacement.
    Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The schema says so, in a keyword or in a description.
    Schema,
    /// Guessed from names and shapes. It may excuse what the service reports, but never an edit.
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
