//! Shapes, attributes and their types.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An object with declared members. Below a [`Type::Json`], shapes may refer to themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Shape {
    /// Unique in the resource, also once case and punctuation are ignored. ASCII PascalCase.
    pub name: String,
    /// The entry of the schema's `definitions` that it comes from.
    pub definition: Option<String>,
    /// As the schema has it, markup included.
    pub description: String,
    /// Sorted by name.
    pub attributes: Vec<Attribute>,
    pub rules: Vec<Rule>,
}

impl Shape {
    /// The attribute with this Terraform name.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let found = self.attributes.binary_search_by(|attribute| attribute.name.as_str().cmp(name));
        Some(&self.attributes[found.ok()?])
    }

    /// The attribute with this CloudFormation name.
    pub fn property(&self, property: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.property == property)
    }
}

/// `replace`, `write_only` and [`Presence::ReadOnly`] also hold for everything below the attribute.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Attribute {
    /// The name in Terraform.
    pub name: String,
    /// The name in CloudFormation.
    pub property: String,
    /// As the schema has it, markup included.
    pub description: String,
    pub ty: Type,
    pub presence: Presence,
    pub replace: Replace,
    pub default: Option<DefaultValue>,
    /// The service never reports it.
    pub write_only: bool,
    pub sensitive: bool,
    pub deprecated: bool,
    /// The sibling property of which this is the form in base64.
    pub base64_of: Option<String>,
    /// The schema's `propertyTransform`: JSONata expressions joined by `$OR`.
    pub transform: Option<String>,
    /// The `format` of the string or strings that it holds, such as `date-time`.
    pub format: Option<String>,
    /// The schema's `examples`, as the service spells them.
    pub examples: Vec<Value>,
    /// Attributes of other resources that can be passed here. An override's hides the schema's.
    pub references: Vec<Reference>,
    /// A note for the docs, from an override.
    pub note: Option<String>,
    pub reasons: Reasons,
}

/// Why each fact is as it is: a clause in lower case, without a full stop.
pub type Reasons = BTreeMap<Fact, Cow<'static, str>>;

/// Something that was inferred about an attribute or a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Name,
    Type,
    Ordering,
    Presence,
    Replace,
    Default,
    WriteOnly,
    Sensitive,
    Deprecated,
    Checks,
    Transform,
    Reference,
    Note,
    PluralName,
    Global,
    Tags,
    Cut,
    Stateful,
    Live,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    Required,
    /// Optional and Computed, because services fill in values that schemas do not declare.
    #[default]
    Optional,
    /// Computed.
    ReadOnly,
}

/// Whether a change replaces the resource.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Replace {
    #[default]
    Never,
    /// The service decides, so the plan updates in place and warns.
    Sometimes,
    Always,
}

/// A value as the service spells it, so the keys of an object are property names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultValue {
    /// Planned, and left for the service to apply.
    Shown(Value),
    /// Planned and sent: the property is required, or an override gives the default.
    Sent(Value),
}

impl DefaultValue {
    pub fn value(&self) -> &Value {
        let (Self::Shown(value) | Self::Sent(value)) = self;
        value
    }
}

/// An attribute of another resource, which the provider may or may not include.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Reference {
    pub type_name: String,
    pub pointer: String,
    /// The Terraform name of the resource.
    pub resource: String,
    /// The attribute's names, joined by dots.
    pub attribute: String,
    /// An override gives it, and not the schema.
    pub is_stated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    Bool,
    Integer(Vec<Check>),
    Number(Vec<Check>),
    String(Vec<Check>),
    List(Box<Type>, Order, Vec<Check>),
    Set(Box<Type>, Vec<Check>),
    Map(Box<Type>, Vec<Check>),
    /// The name of a shape of the same resource.
    Object(String),
    /// A string in Terraform that holds a JSON document of the inner type.
    Json(Box<Type>, JsonCause),
    /// Any JSON value. Only below [`Type::Json`]; a free-form object is a map of these.
    #[default]
    Any,
    /// A value of one of these types. Only below [`Type::Json`].
    Union(Vec<Type>),
}

impl Type {
    /// The type of the elements of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element, ..) | Self::Set(element, _) | Self::Map(element, _) => {
                Some(element)
            }
            _ => None,
        }
    }

    /// The type of the elements, then that of their elements, and so on.
    pub fn elements(&self) -> impl Iterator<Item = &Type> {
        std::iter::successors(self.element(), |ty| ty.element())
    }

    /// The type inside all lists, sets and maps.
    pub fn leaf(&self) -> &Type {
        self.element().map_or(self, Type::leaf)
    }

    /// The shape whose attributes Terraform sees nested here. It never looks into JSON.
    pub fn nested_shape(&self) -> Option<&str> {
        match self.leaf() {
            Self::Object(name) => Some(name),
            _ => None,
        }
    }

    /// Every shape that the type names, those inside JSON too.
    pub fn shapes(&self) -> Vec<&str> {
        match self.leaf() {
            Self::Object(name) => vec![name],
            Self::Json(inner, _) => inner.shapes(),
            Self::Union(types) => types.iter().flat_map(Type::shapes).collect(),
            _ => Vec::new(),
        }
    }

    pub fn checks(&self) -> &[Check] {
        match self {
            Self::Integer(checks)
            | Self::Number(checks)
            | Self::String(checks)
            | Self::List(_, _, checks)
            | Self::Set(_, checks)
            | Self::Map(_, checks) => checks,
            Self::Bool | Self::Object(_) | Self::Json(..) | Self::Any | Self::Union(_) => &[],
        }
    }

    /// The type as Terraform sees it, such as `list(object)`. JSON is a `string`.
    pub fn terraform(&self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Integer(_) | Self::Number(_) => "number".into(),
            Self::String(_) | Self::Json(..) => "string".into(),
            Self::List(element, ..) => format!("list({})", element.terraform()),
            Self::Set(element, _) => format!("set({})", element.terraform()),
            Self::Map(element, _) => format!("map({})", element.terraform()),
            Self::Object(_) => "object".into(),
            Self::Any | Self::Union(_) => "any".into(),
        }
    }
}

/// Why a node is a JSON string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum JsonCause {
    /// The schema declares no properties, or no type at all.
    FreeForm,
    /// The schema allows values of several types.
    Union,
    /// A recursive definition re-enters here.
    Recursion,
    /// The resource would have too many attributes.
    Budget,
}

impl JsonCause {
    pub fn reason(self) -> &'static str {
        match self {
            Self::FreeForm => "the schema declares no properties for it",
            Self::Union => "the schema allows values of several types",
            Self::Recursion => "a recursive definition re-enters here",
            Self::Budget => "the resource would have too many attributes below this level",
        }
    }
}

/// What the order and the length of a list mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Ordered,
    Unordered,
    /// An unordered list of settings, to which the service adds those left at their defaults.
    AttributeList,
}

/// A constraint on one value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// The allowed strings, in the schema's order.
    Enum(Vec<String>),
    /// The allowed numbers.
    NumberEnum(Vec<f64>),
    /// An unanchored ECMA-262 regular expression, which may not compile.
    Pattern(String),
    /// The same, for the keys of a map.
    KeyPattern(String),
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
    AnyOf(Vec<Vec<Check>>),
}

impl Check {
    /// The check itself, or those of all its groups.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::AnyOf(groups) => groups.iter().flatten().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }
}

/// A constraint on which members of an object are set. Members go by attribute name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    ExactlyOne(Vec<Branch>),
    AtLeastOne(Vec<Branch>),
    /// When the first member is set, so are the others.
    Needs(String, Vec<String>),
    MinMembers(u64),
    MaxMembers(u64),
}

impl Rule {
    /// The alternatives, if the rule is a choice among some.
    pub fn branches(&self) -> &[Branch] {
        match self {
            Self::ExactlyOne(branches) | Self::AtLeastOne(branches) => branches,
            Self::Needs(..) | Self::MinMembers(_) | Self::MaxMembers(_) => &[],
        }
    }
}

/// One alternative of a [`Rule`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Branch {
    pub required: Vec<String>,
    pub forbidden: Vec<String>,
    /// Members that, when set, hold one of these values.
    pub values: Vec<(String, Vec<Value>)>,
}
