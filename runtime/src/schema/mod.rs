//! The static description of a provider. Generated code is nothing but values of these types.
//!
//! `replace`, `write_only` and [`Presence::ReadOnly`] hold for everything below the attribute that
//! carries them, so a shape can be shared between places that differ only in their parent's flags.

mod facts;

pub use ccforge_constraints::own::Own;

pub use self::facts::*;

/// Everything that a provider binary serves.
pub struct Provider {
    /// The prefix of every resource name, such as `awscc`.
    pub name: &'static str,
    pub version: &'static str,
    /// Sorted by name.
    pub resources: &'static [&'static Resource],
}

/// One CloudFormation type: a resource, its data sources and its list resource.
pub struct Resource {
    /// The name of the resource, its singular data source and its list resource.
    pub name: &'static str,
    /// The name in CloudFormation, such as `Vendor::Service::Thing`.
    pub type_name: &'static str,
    pub description: &'static str,
    pub shape: &'static Shape,
    /// The primary identifier, in the order of a compound id.
    pub identifier: &'static [IdentifierPart],
    /// The type lives outside any region. One that was once taken for regional still has `own.region`.
    pub global: bool,
    /// The type has an update handler.
    pub updatable: bool,
    pub timeouts: Timeouts,
    pub tags: Option<Tags>,
    /// Present when the type has a list handler.
    pub listing: Option<Listing>,
    /// The attributes that the provider adds to those of `shape`.
    pub own: Own<&'static str>,
    /// It holds data, which goes when it is deleted.
    pub stateful: bool,
    /// What to do instead of using it, if it is deprecated.
    pub deprecated: Option<&'static str>,
    /// The first that fits a classic resource's state applies.
    pub moves: &'static [Move],
    pub facts: &'static Place,
}

impl Resource {
    /// The base of every generated resource, so that generated code leaves defaults out.
    pub const BASE: Self = Self {
        name: "",
        type_name: "",
        description: "",
        shape: &Shape::BASE,
        identifier: &[],
        global: false,
        updatable: true,
        timeouts: Timeouts::BASE,
        tags: None,
        listing: None,
        own: Own::BASE,
        stateful: false,
        deprecated: None,
        moves: &[],
        facts: &Place::NONE,
    };
}

/// One part of a primary identifier.
pub struct IdentifierPart {
    /// Its name in the resource identity.
    pub name: &'static str,
    /// Attribute names from the resource down to the part.
    pub path: &'static [&'static str],
    pub supplier: Supplier,
}

/// Who supplies a part of a primary identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// How long each handler may take, in minutes.
#[derive(Clone, Copy)]
pub struct Timeouts {
    pub create: u32,
    pub update: u32,
    pub delete: u32,
}

impl Timeouts {
    pub const BASE: Self = Self { create: 120, update: 120, delete: 120 };
}

/// Where a resource keeps its tags.
pub struct Tags {
    /// Property names from the model's root to the tags. `*` stands for every element of a list.
    pub path: &'static [&'static str],
    pub form: TagForm,
    /// The tags can change without replacing the resource.
    pub updatable: bool,
}

#[derive(Clone, Copy)]
pub enum TagForm {
    /// A list of objects, with the names of the key and value properties.
    Pairs { key: &'static str, value: &'static str },
    /// An object from key to value.
    Map,
}

/// The list handler of a type.
pub struct Listing {
    /// The name of the plural data source.
    pub plural_name: &'static str,
    /// What the handler takes as its resource model.
    pub arguments: &'static Shape,
    /// The handler also gives the resources of other regions.
    pub spans_regions: bool,
}

impl Listing {
    pub const BASE: Self = Self { plural_name: "", arguments: &Shape::BASE, spans_regions: false };
}

/// A type of terraform-provider-aws whose state can be moved to this type.
pub struct Move {
    /// Such as `aws_s3_bucket`.
    pub from: &'static str,
    /// For each part of our primary identifier, the classic attribute or the template that gives it.
    pub identifier: &'static [&'static str],
    /// Classic attributes, each with the texts of which it must hold one.
    pub when: &'static [(&'static str, &'static [&'static str])],
    /// Our secrets, each with the classic attribute that holds its version, where the names differ.
    pub versions: &'static [(&'static str, &'static str)],
    /// Why the move holds only under its conditions. May be empty.
    pub reason: &'static str,
}

impl Move {
    pub const BASE: Self = Self { from: "", identifier: &[], when: &[], versions: &[], reason: "" };
}

/// An object with declared members. Below a [`Type::Json`], shapes may refer to themselves.
pub struct Shape {
    /// Sorted by name.
    pub attributes: &'static [Attribute],
    pub rules: &'static [Rule],
}

impl Shape {
    pub const BASE: Self = Self { attributes: &[], rules: &[] };

    /// The attribute with this Terraform name.
    pub fn attribute(&self, name: &str) -> Option<&'static Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The attribute with this CloudFormation name.
    pub fn property(&self, property: &str) -> Option<&'static Attribute> {
        self.attributes.iter().find(|attribute| attribute.property == property)
    }
}

pub struct Attribute {
    /// The name in Terraform.
    pub name: &'static str,
    /// The name in CloudFormation.
    pub property: &'static str,
    pub description: &'static str,
    pub ty: Type,
    pub presence: Presence,
    pub replace: Replace,
    /// The default-value plan modifier.
    pub default: Option<DefaultValue>,
    /// The service never reports it.
    pub write_only: bool,
    pub sensitive: bool,
    pub deprecated: bool,
    /// The sibling property of which this is the form in base64. The service refuses both at once.
    /// It is a part of the shape, because it also holds in recursive JSON, which has no places.
    pub base64_of: Option<&'static str>,
    /// The schema's `propertyTransform`: JSONata expressions joined by `$OR`.
    pub transform: Option<&'static str>,
}

impl Attribute {
    pub const OPTIONAL: Self = Self {
        name: "",
        property: "",
        description: "",
        ty: Type::Any,
        presence: Presence::Optional,
        replace: Replace::Never,
        default: None,
        write_only: false,
        sensitive: false,
        deprecated: false,
        base64_of: None,
        transform: None,
    };
    pub const REQUIRED: Self = Self { presence: Presence::Required, ..Self::OPTIONAL };
    pub const READ_ONLY: Self = Self { presence: Presence::ReadOnly, ..Self::OPTIONAL };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// Optional and Computed, because services fill in values that schemas do not declare.
    Optional,
    /// Computed.
    ReadOnly,
}

/// Whether a change replaces the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replace {
    Never,
    /// The service decides, so the plan updates in place and warns.
    Sometimes,
    Always,
}

#[derive(Clone, Copy)]
pub enum DefaultValue {
    /// Planned, and left for the service to apply.
    Shown(Literal),
    /// Planned and sent: the property is required, or an override gives the default.
    Sent(Literal),
}

/// A constant as the service spells it, so the keys of an object are property names.
#[derive(Clone, Copy)]
pub enum Literal {
    Null,
    Bool(bool),
    Integer(i64),
    Number(f64),
    String(&'static str),
    List(&'static [Literal]),
    Object(&'static [(&'static str, Literal)]),
}

#[derive(Clone, Copy)]
pub enum Type {
    Bool,
    Integer(&'static [Check]),
    Number(&'static [Check]),
    String(&'static [Check]),
    List(&'static Type, Order, &'static [Check]),
    Set(&'static Type, &'static [Check]),
    Map(&'static Type, &'static [Check]),
    Object(&'static Shape),
    /// A string in Terraform that holds a JSON document of the inner type.
    Json(&'static Type),
    /// Any JSON value. Only below [`Type::Json`]; a free-form object is a map of these.
    Any,
    /// A value of one of these types. Only below [`Type::Json`].
    Union(&'static [Type]),
}

/// What the order and the length of a list mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Ordered,
    Unordered,
    /// An unordered list of settings, to which the service adds those left at their defaults.
    AttributeList,
}

/// A constraint on one value.
#[derive(Clone, Copy)]
pub enum Check {
    /// The allowed strings.
    Enum(&'static [&'static str]),
    /// The allowed numbers.
    NumberEnum(&'static [f64]),
    /// An unanchored ECMA-262 regular expression. One that does not compile is skipped.
    Pattern(&'static str),
    /// The same, for the keys of a map.
    KeyPattern(&'static str),
    /// The least number of characters, elements or entries.
    MinSize(u64),
    MaxSize(u64),
    Minimum(f64),
    Maximum(f64),
    Above(f64),
    Below(f64),
    MultipleOf(f64),
    /// No element of a list appears twice.
    Unique,
    /// The value passes all the checks of at least one group.
    AnyOf(&'static [&'static [Check]]),
}

/// A constraint on which members of an object are set. Members go by attribute name.
pub enum Rule {
    ExactlyOne(&'static [Branch]),
    AtLeastOne(&'static [Branch]),
    /// When the first member is set, so are the others.
    Needs(&'static str, &'static [&'static str]),
    MinMembers(u64),
    MaxMembers(u64),
}

/// One alternative of a [`Rule`].
pub struct Branch {
    pub required: &'static [&'static str],
    pub forbidden: &'static [&'static str],
    /// Members that, when set, hold one of these values.
    pub values: &'static [(&'static str, &'static [Literal])],
}

impl Branch {
    pub const BASE: Self = Self { required: &[], forbidden: &[], values: &[] };
}
