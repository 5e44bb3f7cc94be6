//! What a check needs to know of a provider.

use serde_json::Value as Json;

/// The blocks whose first label is a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Resource,
    Data,
    List,
}

/// A provider's types. It is asked only about the places that a configuration sets.
pub trait Schema: Sync {
    /// A block, an attribute or an element.
    type Place: Copy;

    /// The last part of the provider's address, which also starts the names of its types.
    fn name(&self) -> &str;

    /// Whether the provider is known to be published in this namespace. It decides between the
    /// providers of one name that a configuration uses side by side.
    fn is_in_namespace(&self, namespace: &str) -> bool;

    fn block(&self, kind: Kind, type_name: &str) -> Option<Self::Place>;

    /// `path` has the names of the attributes from the block down to `place`.
    fn form(&self, place: Self::Place, path: &[&str]) -> Form<'_, Self::Place>;

    /// Whether an example may write this here. A list comes without its elements, and an object
    /// with null for each member.
    fn accepts(&self, _place: Self::Place, _path: &[&str], _written: &Json) -> bool {
        true
    }
}

pub enum Form<'a, Place> {
    /// It has no members that could be dropped.
    Plain,
    /// Also a set.
    List(Place),
    Map(Place),
    Object(Vec<(&'a str, Place)>),
    /// An object that is written without `=`. Terraform reports its unknown members.
    Block(Vec<(&'a str, Place)>),
}

/// The nested attributes of the provider block: each name, whether it is a list, and its members.
pub const PROVIDER_BLOCK: &[(&str, bool, &[&str])] = &[
    (
        "assume_role",
        false,
        &[
            "duration",
            "external_id",
            "policy",
            "policy_arns",
            "role_arn",
            "session_name",
            "tags",
            "transitive_tag_keys",
        ],
    ),
    (
        "assume_role_with_web_identity",
        false,
        &[
            "duration",
            "policy",
            "policy_arns",
            "role_arn",
            "session_name",
            "web_identity_token",
            "web_identity_token_file",
        ],
    ),
    ("default_tags", false, &["tags"]),
    ("endpoints", false, &["cloudcontrolapi", "iam", "sso", "sts"]),
    ("ignore_tags", false, &["key_prefixes", "keys"]),
    ("user_agent", true, &["comment", "product_name", "product_version"]),
];

/// A place in the provider block, which is the same for every schema, or in a type.
#[derive(Clone, Copy)]
pub(crate) enum Place<InType> {
    Type(InType),
    Settings { is_list: bool, members: &'static [&'static str] },
    Setting,
}

impl<InType: Copy> Place<InType> {
    pub fn form<'a>(
        self,
        schema: &'a impl Schema<Place = InType>,
        path: &[&str],
    ) -> Form<'a, Self> {
        let lift = |members: Vec<(&'a str, InType)>| {
            members.into_iter().map(|(name, place)| (name, Self::Type(place))).collect()
        };
        match self {
            Self::Type(place) => match schema.form(place, path) {
                Form::Plain => Form::Plain,
                Form::List(element) => Form::List(Self::Type(element)),
                Form::Map(element) => Form::Map(Self::Type(element)),
                Form::Object(members) => Form::Object(lift(members)),
                Form::Block(members) => Form::Block(lift(members)),
            },
            Self::Settings { is_list: true, members } => {
                Form::List(Self::Settings { is_list: false, members })
            }
            Self::Settings { members, .. } => {
                Form::Object(members.iter().map(|name| (*name, Self::Setting)).collect())
            }
            Self::Setting => Form::Plain,
        }
    }
}
