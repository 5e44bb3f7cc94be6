//! What a service does beyond its schema. The generator decides it, and the runtime acts on it.
//!
//! Places may share a shape, but each has facts of its own. So facts stand in a tree beside the
//! shapes, which holds only the places of which something is known.

use super::{Check, Literal, Order, Rule};

/// Property names from the model's root. `*` stands for every element of a list, set or map.
pub type PropertyPath = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Place {
    /// A property's name, or `*` for the elements of a collection. Empty at the root.
    pub step: &'static str,
    pub facts: &'static Facts,
    /// Sorted by step.
    pub below: &'static [Place],
}

impl Place {
    pub const NONE: Self = Self { step: "", facts: &Facts::NONE, below: &[] };

    /// The place one step down, which is [`Place::NONE`] where nothing is known.
    pub fn at(&self, step: &str) -> &'static Place {
        let below = self.below;
        below.binary_search_by_key(&step, |place| place.step).map_or(&Self::NONE, |at| &below[at])
    }

    /// Whether `test` holds here or anywhere below.
    pub fn any(&self, test: &impl Fn(&Facts) -> bool) -> bool {
        test(self.facts) || self.below.iter().any(|place| place.any(test))
    }
}

#[derive(Clone, Copy)]
pub struct Facts {
    /// Which texts are the same value. On a collection of strings, they hold for each element.
    pub spellings: &'static [(Spelling, Trust)],
    /// Whether the order of the list has meaning, whatever its type says.
    pub order: Option<(Order, Trust)>,
    /// The properties that tell the list's elements apart.
    pub key: &'static [&'static str],
    /// The service adds entries of its own to the list or map, or members to the JSON in a string.
    pub extended: Option<Trust>,
    /// The list or map holds tags, among which the service may put `aws:` ones.
    pub holds_tags: Option<TagKeys>,
    /// What reads do with the value, beyond what `write_only` says.
    pub reads: Option<Reads>,
    /// What the service usually fills in. It is never planned, and never sent unasked.
    pub usual: Option<&'static Literal>,
    /// The service ignores a removal.
    pub reset: Option<Reset>,
    /// The service or another resource changes the value, so it is never planned back unasked.
    pub managed_elsewhere: bool,
    /// The other properties that say the same thing, each of which names this one in turn. Where
    /// two paths start alike, a `*` in that part means the same element.
    pub twins: &'static [PropertyPath],
    /// When not configured, the service fills it in from these, so it goes stale when one changes.
    pub derived_from: &'static [PropertyPath],
    /// Whether the unchanged write-only value, with all below it, goes out with every update.
    /// The nearest place above that says so decides, and without one it does.
    pub resend: Option<bool>,
    /// The write-only value goes out whenever one of these changes.
    pub goes_with: &'static [PropertyPath],
    /// The handler drops the write-only value when an update lacks it.
    pub dropped_when_missing: bool,
    /// An empty value from a read must be taken out before an update.
    pub empty_refused: bool,
    /// Which updates change the read-only value.
    pub changes_with: Option<ChangesWith>,
    /// The value is required, and yet no read has it and no patch may carry it.
    pub blocks_updates: bool,
    /// Only the delete handler would use the value, and a delete carries nothing but the identifier.
    pub delete_only: Option<KeepsData>,
    /// The service no longer has the property. It stays in state as configured, is never sent, and
    /// never forces replacement.
    pub withdrawn: bool,
    /// The value can also be given without entering state.
    pub secret: Option<&'static Secret>,
    /// Rules that the schema lacks. They age, so breaking one is only a warning.
    pub advice: &'static [Advice],
}

impl Facts {
    pub const NONE: Self = Self {
        spellings: &[],
        order: None,
        key: &[],
        extended: None,
        holds_tags: None,
        reads: None,
        usual: None,
        reset: None,
        managed_elsewhere: false,
        twins: &[],
        derived_from: &[],
        resend: None,
        goes_with: &[],
        dropped_when_missing: false,
        empty_refused: false,
        changes_with: None,
        blocks_updates: false,
        delete_only: None,
        withdrawn: false,
        secret: None,
        advice: &[],
    };
}

/// How far a fact can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Guessed from names, or model-labelled. It may excuse what the service reports, never an edit.
    Guess,
    Fact,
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

/// Where the keys of tags stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKeys {
    OfMap,
    /// In this property of each element.
    In(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// They hold the value whenever the resource has one.
    Report,
    LeaveOut,
}

#[derive(Clone, Copy)]
pub enum Reset {
    /// Sending this value does what a removal should.
    To(&'static Literal),
    Unknown,
}

#[derive(Clone, Copy)]
pub enum ChangesWith {
    EveryUpdate,
    /// An update of one of these, and no other.
    These(&'static [PropertyPath]),
}

/// Which values of a delete-only property ask to keep data.
#[derive(Clone, Copy)]
pub enum KeepsData {
    Never,
    WhenSet,
    When(&'static [Literal]),
}

/// The two arguments that stand beside a write-only secret. No set lies on the way to it.
pub struct Secret {
    /// The one that Terraform does not store, usually `NAME_wo`. It has the secret's type.
    pub value_name: &'static str,
    /// The number whose change sends that value again, usually `NAME_wo_version`.
    pub version_name: &'static str,
}

pub enum Advice {
    /// Holds for the value, or for each scalar in it if it is a collection.
    Check(Check),
    /// The same for the allowed strings, in any letter case.
    AnyCaseEnum(&'static [&'static str]),
    /// Holds for the object, or for each object in it if it is a collection.
    Rule(Rule),
    /// The same: when the first member is set, none of the others is. Members go by attribute name.
    Excludes(&'static str, &'static [&'static str]),
}
