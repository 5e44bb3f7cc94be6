//! The kinds of change that `diff` reports. Each is one record, from which its reference is made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a change matters to someone who uses the provider, most serious first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// A configuration that worked may now fail, or replace a resource
    Breaking,
    /// The same configuration may be planned differently, or need another permission
    #[serde(alias = "behavioral")]
    Behavioural,
    /// Something is possible that was not
    Additive,
    /// Only the docs change
    DocsOnly,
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

macro_rules! rules {
    ($($rule:ident {
        id: $id:literal,
        class: $class:ident,
        title: $title:literal,
        explanation: $explanation:literal,
        $(upgrade: $upgrade:literal,)?
    })*) => {
        /// A kind of change between two versions of a provider.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        pub enum Rule {
            $(#[doc = $explanation] #[serde(rename = $id)] $rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id,)* }
            }

            /// Its class, unless the project's policy gives another.
            pub fn default_class(self) -> Class {
                match self { $(Self::$rule => Class::$class,)* }
            }

            /// Its heading in the report and the changelog.
            pub fn title(self) -> &'static str {
                match self { $(Self::$rule => $title,)* }
            }

            /// When it matches, in markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Self::$rule => $explanation,)* }
            }

            /// What users do about it, as a clause in markdown.
            pub fn upgrade_step(self) -> Option<&'static str> {
                match self { $(Self::$rule => None$(.or(Some($upgrade)))?,)* }
            }
        }
    };
}

// In the order of the report.
rules! {
    ProviderRenamed {
        id: "provider-renamed",
        class: Breaking,
        title: "The provider's name, which starts every resource name, changed",
        explanation: "`provider.name` differs. The resources are still compared one by one.",
        upgrade: "start the name of every resource and data source with the new name. Take each resource out of state with `terraform state rm`, and import it under its new name",
    }
    SourceChanged {
        id: "source-changed",
        class: Breaking,
        title: "The provider's address changed",
        explanation: "`provider.source` differs.",
        upgrade: "change `source` in `required_providers`, run `terraform state replace-provider` with the old and the new address, and run `terraform init`",
    }
    ResourceRemoved {
        id: "resource-removed",
        class: Breaking,
        title: "Resources removed",
        explanation: "A schema is gone, is excluded or has lost a handler that a resource needs.",
        upgrade: "first take these out of configurations and state, with a `removed` block that sets `destroy = false`. Import one that was renamed under its new name",
    }
    ListingRemoved {
        id: "listing-removed",
        class: Breaking,
        title: "Plural data sources and list resources removed",
        explanation: "A plural data source and its list resource are gone or renamed.",
        upgrade: "take these out of configurations and queries",
    }
    IdentifierChanged {
        id: "identifier-changed",
        class: Breaking,
        title: "Identifiers changed",
        explanation: "The parts of the import id or of the identity differ, or their order does.",
        upgrade: "use the new form in `import` blocks and data sources. If a plan replaces a resource, take it out of state and import it again",
    }
    UpdatesBlocked {
        id: "updates-blocked",
        class: Breaking,
        title: "Resources that can no longer be updated in place",
        explanation: "A value is now required, write-only and create-only. No read holds it and no patch may, so Cloud Control refuses every update.",
        upgrade: "apply any pending change to these first. Afterwards, a change needs `terraform apply -replace`",
    }
    ForcesReplacement {
        id: "forces-replacement",
        class: Breaking,
        title: "Changes that now force replacement",
        explanation: "A change to an attribute now replaces the resource.",
        upgrade: "apply any pending change to these first, since afterwards it replaces the resource",
    }
    CreateOnlyReadBack {
        id: "create-only-read-back",
        class: Breaking,
        title: "Create-only values now read back, which replace the resource if the service reports others",
        explanation: "A create-only attribute is no longer write-only. If the service reports another value than was configured, the plan replaces the resource.",
        upgrade: "read the first plan. If it replaces a resource, write the value that the service reports",
    }
    AttributeRemoved {
        id: "attribute-removed",
        class: Breaking,
        title: "Attributes removed",
        explanation: "An attribute is gone or renamed, be it a property's or the provider's own, such as `region` or `NAME_wo`.",
        upgrade: "delete these from configurations and outputs, or use the new name where there is one",
    }
    AttributeRetyped {
        id: "attribute-retyped",
        class: Breaking,
        title: "Attributes of another type",
        explanation: "An attribute's type differs. A string and a JSON string count as two types.",
        upgrade: "write these in their new type, with `jsonencode` for a JSON string and without it for any other. State is converted for you",
    }
    NowRequired {
        id: "now-required",
        class: Breaking,
        title: "Attributes now required",
        explanation: "An attribute must now be set. New attributes count too.",
        upgrade: "set these, to the values that the resources have now",
    }
    NowReadOnly {
        id: "now-read-only",
        class: Breaking,
        title: "Attributes now read-only",
        explanation: "An attribute can no longer be set.",
        upgrade: "delete these from configurations. They can still be read",
    }
    NowSensitive {
        id: "now-sensitive",
        class: Breaking,
        title: "Attributes now sensitive, which outputs must declare",
        explanation: "An attribute is now hidden, so Terraform refuses an output that holds it and is not declared sensitive.",
        upgrade: "add `sensitive = true` to each output that holds one of these",
    }
    SensitiveMemberAdded {
        id: "sensitive-member-added",
        class: Breaking,
        title: "New sensitive attributes, which outputs of their parents must declare",
        explanation: "An object or a resource gains its first sensitive member. Terraform then refuses an output of the whole, even while the member is null.",
        upgrade: "add `sensitive = true` to each output that holds the whole of a parent, or output only the members that you need",
    }
    EnumNarrowed {
        id: "enum-narrowed",
        class: Breaking,
        title: "Values no longer allowed",
        explanation: "Only some values are now allowed, or one that was listed is now refused.",
        upgrade: "run `terraform validate`, and change each value that it refuses",
    }
    LimitNarrowed {
        id: "limit-narrowed",
        class: Breaking,
        title: "Limits narrowed",
        explanation: "A limit on a number or a size refuses a value that the old constraints accepted.",
        upgrade: "run `terraform validate`, and change each value that it refuses",
    }
    PatternAdded {
        id: "pattern-added",
        class: Breaking,
        title: "Patterns that values must now match",
        explanation: "A value has a new pattern, which does not match everything. The report shows a value that it refuses, a realistic one where it can.",
        upgrade: "run `terraform validate`, and change each value that it refuses",
    }
    PatternNarrowed {
        id: "pattern-narrowed",
        class: Breaking,
        title: "Patterns that refuse a value which they accepted",
        explanation: "A changed pattern refuses a value that the old one accepted. The report shows that value.",
        upgrade: "run `terraform validate`, and change each value that it refuses",
    }
    CombinationsNarrowed {
        id: "combinations-narrowed",
        class: Breaking,
        title: "New rules on which attributes go together",
        explanation: "A set of attributes that was valid may not be.",
        upgrade: "run `terraform validate`, and set or delete the attributes that it names",
    }
    MoveRemoved {
        id: "move-removed",
        class: Breaking,
        title: "Types whose state can no longer be moved here",
        explanation: "A `moved` block from a type of the classic provider no longer works, or works for fewer of its resources.",
        upgrade: "first apply any `moved` block from these types, and delete it",
    }

    ReadPermissionAdded {
        id: "read-permission-added",
        class: Behavioural,
        title: "IAM actions that every plan now needs",
        explanation: "The read handler needs another IAM action. The service asks for it whichever version of the provider calls, so holding the type would spare nobody.",
        upgrade: "allow these actions to every role that plans or applies these resources. The service asks for them under earlier versions too",
    }
    PermissionAdded {
        id: "permission-added",
        class: Behavioural,
        title: "IAM actions now needed to create, update, delete or list",
        explanation: "Another handler needs another IAM action.",
        upgrade: "allow these actions to every role that applies or lists these resources. The service asks for them under earlier versions too",
    }
    ResourceDeprecated {
        id: "resource-deprecated",
        class: Behavioural,
        title: "Resources deprecated",
        explanation: "An override deprecates a resource, words that differently, or no longer does.",
        upgrade: "move away from each that is deprecated, since a major release may remove it",
    }
    AttributeWithdrawn {
        id: "attribute-withdrawn",
        class: Behavioural,
        title: "Attributes that the service has withdrawn",
        explanation: "The schema has dropped a property, and a `[[kept]]` entry keeps its attribute. It is deprecated and never sent.",
        upgrade: "delete these from configurations and outputs before the next major release. They still plan, but they are no longer sent",
    }
    AttributeRestored {
        id: "attribute-restored",
        class: Behavioural,
        title: "Withdrawn attributes that are back",
        explanation: "The schema has a property again whose attribute was kept, so its value is sent again.",
    }
    DefaultChanged {
        id: "default-changed",
        class: Behavioural,
        title: "Defaults changed",
        explanation: "A default came, went or changed. Users who leave the attribute out may see an update, but never a replacement.",
        upgrade: "read the first plan, and set each of these whose value should stay",
    }
    ReplacementChanged {
        id: "replacement-changed",
        class: Behavioural,
        title: "Changes now tried in place, or with a warning",
        explanation: "A change is now tried in place, or now warns that it may need a replacement.",
    }
    PatternChanged {
        id: "pattern-changed",
        class: Behavioural,
        title: "Patterns changed, which may refuse some values",
        explanation: "A pattern differs, and a search found no value that only the old one accepts. There may still be one.",
    }
    WarningsChanged {
        id: "warnings-changed",
        class: Behavioural,
        title: "Values that draw a warning",
        explanation: "A rule beyond the schema came, went or changed. Such a rule warns, and never refuses.",
    }
    WriteOnlyChanged {
        id: "write-only-changed",
        class: Behavioural,
        title: "Attributes that became or stopped being write-only",
        explanation: "The service started or stopped reporting an attribute.",
    }
    OrderingChanged {
        id: "ordering-changed",
        class: Behavioural,
        title: "Lists whose order means something else",
        explanation: "The order of a list started or stopped having a meaning.",
    }
    EquivalenceChanged {
        id: "equivalence-changed",
        class: Behavioural,
        title: "Values compared differently",
        explanation: "A `propertyTransform` came, went or changed.",
    }
    UpdateEffectChanged {
        id: "update-effect-changed",
        class: Behavioural,
        title: "Read-only values planned differently on update",
        explanation: "A read-only value is planned unknown on other updates than before.",
    }
    BehaviourChanged {
        id: "behaviour-changed",
        class: Behavioural,
        title: "What the provider knows of a service beyond its schema",
        explanation: "A fact about an attribute came, went or changed.",
    }
    StatefulChanged {
        id: "stateful-changed",
        class: Behavioural,
        title: "Resources that hold data",
        explanation: "A resource is now, or is no longer, known to hold data that its deletion loses.",
    }
    MoveChanged {
        id: "move-changed",
        class: Behavioural,
        title: "Types whose state is moved here differently",
        explanation: "A `moved` block from a type of the classic provider reads other attributes of its state.",
    }
    PropertyRenamed {
        id: "property-renamed",
        class: Behavioural,
        title: "Attributes sent under another name",
        explanation: "An attribute keeps its name, but its property is spelt differently.",
    }
    DeprecationChanged {
        id: "deprecation-changed",
        class: Behavioural,
        title: "Attributes deprecated",
        explanation: "Terraform now warns when an attribute is set, or no longer does.",
    }
    NoLongerSensitive {
        id: "no-longer-sensitive",
        class: Behavioural,
        title: "Attributes no longer hidden",
        explanation: "Terraform now shows an attribute's value.",
    }
    TaggingChanged {
        id: "tagging-changed",
        class: Behavioural,
        title: "Default tags applied differently",
        explanation: "`default_tags` reaches a resource that it did not, or reaches it in another way.",
        upgrade: "expect an update of these resources' tags if the provider has `default_tags`",
    }
    TimeoutChanged {
        id: "timeout-changed",
        class: Behavioural,
        title: "Timeouts changed",
        explanation: "A default timeout differs.",
    }

    ResourceAdded {
        id: "resource-added",
        class: Additive,
        title: "New resources",
        explanation: "A type is new, or has gained the handlers that a resource needs.",
    }
    ListingAdded {
        id: "listing-added",
        class: Additive,
        title: "New plural data sources and list resources",
        explanation: "A type has gained a list handler.",
    }
    AttributeAdded {
        id: "attribute-added",
        class: Additive,
        title: "New attributes",
        explanation: "An attribute is new, be it a property's or the provider's own.",
    }
    UpdatesUnblocked {
        id: "updates-unblocked",
        class: Additive,
        title: "Resources that can now be updated in place",
        explanation: "No value blocks every update any longer.",
    }
    NowOptional {
        id: "now-optional",
        class: Additive,
        title: "Attributes now optional",
        explanation: "An attribute that was required or read-only may now be set or left out.",
    }
    EnumWidened {
        id: "enum-widened",
        class: Additive,
        title: "Values now allowed",
        explanation: "More values are listed, or the list has given way to constraints that all its values meet.",
    }
    LimitWidened {
        id: "limit-widened",
        class: Additive,
        title: "Limits widened",
        explanation: "A limit on a number or a size is wider or gone.",
    }
    PatternRemoved {
        id: "pattern-removed",
        class: Additive,
        title: "Patterns removed",
        explanation: "A pattern is gone, or now matches everything.",
    }
    CombinationsWidened {
        id: "combinations-widened",
        class: Additive,
        title: "More attributes that go together",
        explanation: "The rules on which attributes go together differ, and accept all that they did.",
    }
    MoveAdded {
        id: "move-added",
        class: Additive,
        title: "Types whose state can now be moved here",
        explanation: "A `moved` block from a type of the classic provider now works, or works for more of its resources.",
    }

    ConstraintRestated {
        id: "constraint-restated",
        class: DocsOnly,
        title: "New constraints that refuse nothing",
        explanation: "A new pattern matches everything, or the old constraints implied a new limit.",
    }
    PermissionsChanged {
        id: "permissions-changed",
        class: DocsOnly,
        title: "IAM actions no longer needed",
        explanation: "A handler no longer lists an IAM action.",
    }
    DocsChanged {
        id: "docs-changed",
        class: DocsOnly,
        title: "Descriptions and notes changed",
        explanation: "A description, a note or anything else that only the docs show differs.",
    }
}
