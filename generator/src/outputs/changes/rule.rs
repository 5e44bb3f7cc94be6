//! The kinds of change, each with its id, its class and its heading in the report.

use schemars::JsonSchema;
use serde::Serialize;

/// How much a change matters to someone who uses the provider, most serious first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// A configuration that worked may now fail, or replace a resource
    Breaking,
    /// The same configuration may be planned differently
    Behavioural,
    /// Something is possible that was not
    Additive,
    /// Only the docs change
    DocsOnly,
}

macro_rules! rules {
    ($($rule:ident: $class:ident, $id:literal, $title:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        pub(super) enum Rule {
            $(#[doc = $title] #[serde(rename = $id)] $rule,)*
        }

        impl Rule {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn class(self) -> Class {
                match self { $(Self::$rule => Class::$class,)* }
            }

            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id,)* }
            }

            pub fn title(self) -> &'static str {
                match self { $(Self::$rule => $title,)* }
            }
        }
    };
}

// In the order of the report.
rules! {
    ProviderRenamed: Breaking, "provider-renamed", "The provider's name, which starts every resource name, changed";
    SourceChanged: Breaking, "source-changed", "The provider's address changed";
    ResourceRemoved: Breaking, "resource-removed", "Resources removed";
    ListingRemoved: Breaking, "listing-removed", "Plural data sources and list resources removed";
    IdentifierChanged: Breaking, "identifier-changed", "Identifiers changed";
    ForcesReplacement: Breaking, "forces-replacement", "Changes that now force replacement";
    CreateOnlyReadBack: Breaking, "create-only-read-back", "Create-only values now read back, which replace the resource if the service reports others";
    AttributeRemoved: Breaking, "attribute-removed", "Attributes removed";
    AttributeRetyped: Breaking, "attribute-retyped", "Attributes of another type";
    NowRequired: Breaking, "now-required", "Attributes now required";
    NowReadOnly: Breaking, "now-read-only", "Attributes now read-only";
    NowSensitive: Breaking, "now-sensitive", "Attributes now sensitive, which outputs must declare";
    EnumNarrowed: Breaking, "enum-narrowed", "Values no longer allowed";
    LimitNarrowed: Breaking, "limit-narrowed", "Limits narrowed";
    PatternAdded: Breaking, "pattern-added", "Patterns that values must now match";
    PatternNarrowed: Breaking, "pattern-narrowed", "Patterns that refuse a value which they accepted";
    CombinationsNarrowed: Breaking, "combinations-narrowed", "New rules on which attributes go together";
    MoveRemoved: Breaking, "move-removed", "Types whose state can no longer be moved here";
    ReadPermissionAdded: Breaking, "read-permission-added", "IAM actions that every plan now needs";

    DefaultChanged: Behavioural, "default-changed", "Defaults changed";
    ReplacementChanged: Behavioural, "replacement-changed", "Changes now tried in place, or with a warning";
    PatternChanged: Behavioural, "pattern-changed", "Patterns changed, which may refuse some values";
    WriteOnlyChanged: Behavioural, "write-only-changed", "Attributes that became or stopped being write-only";
    OrderingChanged: Behavioural, "ordering-changed", "Lists whose order means something else";
    EquivalenceChanged: Behavioural, "equivalence-changed", "Values compared differently";
    UpdateEffectChanged: Behavioural, "update-effect-changed", "Read-only values planned differently on update";
    BehaviourChanged: Behavioural, "behaviour-changed", "What the provider knows of a service beyond its schema";
    PropertyRenamed: Behavioural, "property-renamed", "Attributes sent under another name";
    DeprecationChanged: Behavioural, "deprecation-changed", "Deprecations";
    NoLongerSensitive: Behavioural, "no-longer-sensitive", "Attributes no longer hidden";
    TaggingChanged: Behavioural, "tagging-changed", "Default tags applied differently";
    TimeoutChanged: Behavioural, "timeout-changed", "Timeouts changed";

    ResourceAdded: Additive, "resource-added", "New resources";
    ListingAdded: Additive, "listing-added", "New plural data sources and list resources";
    AttributeAdded: Additive, "attribute-added", "New attributes";
    NowOptional: Additive, "now-optional", "Attributes now optional";
    EnumWidened: Additive, "enum-widened", "Values now allowed";
    LimitWidened: Additive, "limit-widened", "Limits widened";
    PatternRemoved: Additive, "pattern-removed", "Patterns removed";
    CombinationsWidened: Additive, "combinations-widened", "More attributes that go together";
    MoveAdded: Additive, "move-added", "Types whose state can now be moved here";

    PermissionsChanged: DocsOnly, "permissions-changed", "IAM actions changed";
    DocsChanged: DocsOnly, "docs-changed", "Descriptions and notes changed";
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Breaking, Self::Behavioural, Self::Additive, Self::DocsOnly];

    pub fn label(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Behavioural => "behavioural",
            Self::Additive => "additive",
            Self::DocsOnly => "docs-only",
        }
    }
}

/// A rule that matched, before it is given a resource and an attribute.
pub(super) struct Difference {
    pub rule: Rule,
    pub before: Option<String>,
    pub after: Option<String>,
    pub refused_value: Option<String>,
}

impl Rule {
    pub fn with(self, before: Option<String>, after: Option<String>) -> Difference {
        Difference { rule: self, before, after, refused_value: None }
    }

    pub fn found(self) -> Difference {
        self.with(None, None)
    }

    /// The rule matches if the two descriptions differ.
    pub fn between(self, before: impl ToString, after: impl ToString) -> Option<Difference> {
        let (before, after) = (before.to_string(), after.to_string());
        (before != after).then(|| self.with(Some(before), Some(after)))
    }
}
