//! The inferred model: the one source for the Rust, the docs, `explain`, `diff` and `lint`.
//!
//! It mirrors the runtime's `schema` module and adds what only people need. Shapes are shared, so
//! an [`Attribute`] does not know where it stands: [`Resource::places`] gives each position its
//! path, its pointer and the flags that it inherits.

mod additions;
pub mod advice;
mod attribute;
pub mod behaviour;
mod check;
mod facts;
pub mod origin;
mod place;

use std::collections::BTreeMap;

use serde::Serialize;

pub use additions::{Live, Move, Secret};
pub use attribute::*;
pub use ccforge_constraints::own;
pub use place::Place;

use self::behaviour::Behaviour;
use self::origin::Origin;
use self::own::Own;
use crate::Error;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provider {
    /// The prefix of every resource name, such as `awscc`.
    pub name: String,
    /// The address in `required_providers`.
    pub source: String,
    pub version: String,
    /// Sorted by name.
    pub resources: Vec<Resource>,
    /// Sorted by type name.
    pub skipped: Vec<Skipped>,
    /// What looks like a slip in the project's files.
    pub slips: Vec<Error>,
    /// Those of them that the maintainer can mend, since they are not in AWS's schemas.
    pub own_slips: Vec<Slip>,
}

impl Provider {
    /// The resource with this Terraform or CloudFormation name.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources
            .iter()
            .find(|resource| resource.name == name || resource.type_name.eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub error: Error,
    /// The provider would treat an attribute otherwise, or lack an operation, for it.
    pub loses_a_flag: bool,
}

/// A schema that gives no resource.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    pub type_name: String,
    /// Cloud Control cannot manage it. Otherwise the project leaves it out.
    pub lacks_handlers: bool,
    pub reason: String,
}

/// One CloudFormation type: a resource, its data sources and its list resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resource {
    /// The name in Terraform, such as `awscc_ec2_vpc`.
    pub name: String,
    /// The name without the provider's prefix, such as `ec2_vpc`. Files are named after it.
    pub stem: String,
    /// The name in CloudFormation, such as `AWS::EC2::VPC`.
    pub type_name: String,
    /// The schema's file, relative to the project.
    pub file: String,
    /// As the schema has it, markup included.
    pub description: String,
    pub documentation_url: Option<String>,
    /// The settings that an account must give a type which is not built into AWS.
    pub type_configuration: Vec<String>,
    /// A note for the docs, from an override.
    pub note: Option<String>,
    /// The name of the top-level shape.
    pub root: String,
    /// Every shape by name, those below JSON strings and the list arguments included.
    pub shapes: BTreeMap<String, Shape>,
    /// The primary identifier, in the order of a compound id.
    pub identifier: Vec<IdentifierPart>,
    /// The type lives outside any region, so its identity has none.
    pub global: bool,
    pub handlers: Handlers,
    pub replacement_strategy: ReplacementStrategy,
    pub tags: Option<Tags>,
    /// Present when the type has a list handler.
    pub listing: Option<Listing>,
    /// The attributes that the provider adds to the top level.
    pub own: Own<String>,
    /// The write-only secrets, beside each of which the provider adds two arguments.
    pub secrets: Vec<Secret>,
    /// What the service does beyond its schema. Sorted by path, so that those of a place and of
    /// all below it stand together.
    pub facts: Vec<Behaviour>,
    /// Sorted by the classic type. Of those for one type, the first that fits applies.
    pub moves: Vec<Move>,
    /// It holds data, which goes when it is deleted.
    pub stateful: bool,
    pub live: Option<Live>,
    /// What to use instead, if it is deprecated.
    pub deprecated: Option<String>,
    /// The deepest level of attributes, where the attribute budget or the lock cuts the type.
    pub cut_depth: Option<usize>,
    pub reasons: Reasons,
    /// Defects of the schema that do not stop generation.
    pub warnings: Vec<Warning>,
    /// Behaviours and rules in overrides that do not apply. They do not stop generation either.
    pub idle_overrides: Vec<Error>,
    /// The overrides that took effect.
    pub overrides_used: Vec<Origin>,
}

impl Resource {
    /// The shape that a [`Type::Object`] of this resource names.
    pub fn shape(&self, name: &str) -> &Shape {
        &self.shapes[name]
    }

    pub fn root_shape(&self) -> &Shape {
        self.shape(&self.root)
    }

    pub fn updatable(&self) -> bool {
        self.handlers.update.is_some()
    }

    /// The middle part of the type name, such as `EC2`.
    pub fn service(&self) -> &str {
        self.type_name.split("::").nth(1).unwrap_or_default()
    }
}

/// One part of a primary identifier.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IdentifierPart {
    /// Its name in the resource identity.
    pub name: String,
    /// Attribute names from the resource down to the part.
    pub path: Vec<String>,
    pub pointer: String,
    pub supplier: Supplier,
    pub rule: IdentifierRule,
    pub reason: String,
}

/// Who supplies a part of a primary identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Supplier {
    /// The service assigns it.
    Service,
    /// The schema or an override requires it.
    Caller,
    /// Required only because nothing says that the service generates it.
    Presumed,
    /// The caller may leave it out.
    Either,
    /// Optional, but nothing shows that the service copes without it.
    Unverified,
}

/// The five rules for identifiers, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdentifierRule {
    ReadOnly = 1,
    Required = 2,
    Override = 3,
    /// The schema shows that the part can be left out.
    Omissible = 4,
    NothingGenerates = 5,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Handlers {
    pub create: Handler,
    pub read: Handler,
    pub update: Option<Handler>,
    pub delete: Handler,
    pub list: Option<Handler>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Handler {
    /// IAM actions, sorted.
    pub permissions: Vec<String>,
    pub timeout_minutes: u32,
}

impl Handler {
    pub const DEFAULT_TIMEOUT_MINUTES: u32 = 120;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReplacementStrategy {
    #[default]
    CreateThenDelete,
    /// Two of the resource cannot exist at once.
    DeleteThenCreate,
}

/// Where a resource keeps its tags.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tags {
    /// Property names from the model's root to the tags. `*` stands for every element of a list.
    pub path: Vec<String>,
    pub form: TagForm,
    /// The tags can change without replacing the resource.
    pub updatable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TagForm {
    /// A list of objects, with the names of the key and value properties.
    Pairs { key: String, value: String },
    /// An object from key to value.
    Map,
}

/// The list handler of a type.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Listing {
    /// The name of the plural data source, with the provider's prefix.
    pub plural_name: String,
    /// The name of the shape that the handler takes, if it takes any arguments.
    pub arguments: Option<String>,
    /// The handler also gives the resources of other regions.
    pub spans_regions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    /// The property concerned, such as `/properties/Rules/*/Name`.
    pub pointer: String,
    pub message: String,
    /// The override that it is about.
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    /// A pointer in one of the schema's property lists leads nowhere.
    DanglingPointer,
    /// An override's pointer leads nowhere.
    DanglingOverride,
    /// A default was dropped: it does not fit its property's type, or would be sent and refused.
    UnfitDefault,
    /// The type is taggable, but its tags have no form that `default_tags` can fill.
    UnknownTagForm,
}
