//! The attributes that the provider adds to those of a type's schema.

/// The kinds of block that one type gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Resource,
    /// The data source that reads one resource.
    Singular,
    /// The data source that lists identifiers.
    Plural,
    /// The list resource of `terraform query`.
    List,
}

/// What an added attribute is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Id,
    Ids,
    AllTags,
    ManagedAttributes,
    Region,
    Match,
    Timeouts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    String,
    SetOfStrings,
    MapOfStrings,
    /// A nested block, with a string for each of [`TIMEOUTS`].
    TimeoutsBlock,
}

/// Who gives an added attribute its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Giver {
    /// The user must.
    User,
    /// The user may.
    UserOrNobody,
    UserOrProvider,
    Provider,
}

pub const TIMEOUTS: [&str; 3] = ["create", "delete", "update"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Added<Name> {
    pub name: Name,
    pub purpose: Purpose,
    pub form: Form,
    pub giver: Giver,
    pub description: &'static str,
}

/// The names of one type's added attributes. Each gives way to a property of the usual name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Own<Name> {
    pub timeouts: Name,
    pub managed_attributes: Name,
    /// A type without tags has none.
    pub all_tags: Option<Name>,
    /// A global type has none.
    pub region: Option<Name>,
    /// The data sources' argument that filters by attribute. A type that cannot be listed has none.
    pub criteria: Option<Name>,
}

impl Own<&'static str> {
    /// Those of a regional type without tags and without a list handler.
    pub const BASE: Self = Self {
        timeouts: "timeouts",
        managed_attributes: "managed_attributes",
        all_tags: None,
        region: Some("region"),
        criteria: None,
    };
}

impl<Name: Clone + From<&'static str>> Own<Name> {
    /// Every attribute that the provider adds to the top level of a block.
    pub fn in_block(&self, block: Block) -> Vec<Added<Name>> {
        use Form::{MapOfStrings, SetOfStrings};
        use Giver::{Provider, User, UserOrNobody, UserOrProvider};
        let mut all = Vec::with_capacity(5);
        let mut add = |name: Option<Name>, purpose, form, giver, description| {
            all.extend(name.map(|name| Added { name, purpose, form, giver, description }));
        };
        let (id, region) = (Some(Name::from("id")), self.region.clone());
        match block {
            Block::Resource => {
                let managed = Some(self.managed_attributes.clone());
                let timeouts = Some(self.timeouts.clone());
                add(id, Purpose::Id, Form::String, Provider, ID);
                add(self.all_tags.clone(), Purpose::AllTags, MapOfStrings, Provider, ALL_TAGS);
                add(managed, Purpose::ManagedAttributes, SetOfStrings, Provider, MANAGED);
                add(region, Purpose::Region, Form::String, UserOrProvider, REGION);
                add(timeouts, Purpose::Timeouts, Form::TimeoutsBlock, UserOrNobody, "");
            }
            Block::Singular => {
                let giver = if self.criteria.is_some() { UserOrProvider } else { User };
                add(id, Purpose::Id, Form::String, giver, ID);
                add(region, Purpose::Region, Form::String, UserOrProvider, REGION);
                add(self.criteria.clone(), Purpose::Match, MapOfStrings, UserOrNobody, MATCH);
            }
            Block::Plural => {
                add(id, Purpose::Id, Form::String, Provider, "The region that was listed.");
                add(Some(Name::from("ids")), Purpose::Ids, SetOfStrings, Provider, IDS);
                add(region, Purpose::Region, Form::String, UserOrProvider, REGION);
                add(self.criteria.clone(), Purpose::Match, MapOfStrings, UserOrNobody, MATCH);
            }
            Block::List => {
                add(region, Purpose::Region, Form::String, UserOrNobody, REGION);
                add(self.criteria.clone(), Purpose::Match, MapOfStrings, UserOrNobody, MATCH);
            }
        }
        all
    }
}

const ID: &str = "The primary identifier, with `|` between its parts.";
const IDS: &str = "The primary identifier of each resource.";
const ALL_TAGS: &str = "The resource's tags together with the provider's `default_tags`.";
const MANAGED: &str = "The provider's own record of which attributes are configured. An update \
                       that changes only this sends nothing to AWS.";
const REGION: &str = "The region. Defaults to the provider's.";
const MATCH: &str = "The value to look for at each attribute path, such as `tags.Name`.";
