//! `schemas/ccforge.lock`: the names and cuts that a later schema must not move.
//!
//! # The lock
//!
//! `ccforge generate` writes `schemas/ccforge.lock`. Commit it. It keeps a later schema from
//! renaming or retyping what was released.
//!
//! | A later schema | Without the lock | With it |
//! |---|---|---|
//! | Adds `DbName` beside `DBName` | `DbName` takes `db_name`. | `DbName` is `db_name_2`. |
//! | Adds `Timeouts`, `Region` or `Match` | The provider's own attribute is renamed. | The property is `timeouts_2`, and so on. |
//! | Grows past 5,000 attributes | Objects become JSON strings. | The released levels stay, up to 50,000 attributes. |
//! | Shrinks below 5,000 | JSON strings become objects. | The cut stays. |
//! | Adds a type whose name clashes | Type names in order decide. | The released type keeps its names. |
//!
//! A type that leaves the project keeps its entry. Remove an entry to infer that type afresh. A
//! `name` override wins over the lock. The lock also lists the built-in overrides that were in
//! force. They come with the binary, so this is how `diff` reports what an upgrade of ccforge does.

mod built_in;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::load::overrides::Overrides;
use crate::load::overrides::statements::Statements;
use crate::model::{Provider, Resource};
use crate::support::names::{self, Taken};
use crate::support::{pointer, text};

pub const FILE: &str = "schemas/ccforge.lock";
const TIMEOUTS: &str = "timeouts";
const TAGS_ALL: &str = "tags_all";
const REGION: &str = "region";
const MATCH: &str = "match";

/// The names that the provider's own attributes take where a property has the usual one.
pub const SPARE_TIMEOUTS: &str = "operation_timeouts";
pub const SPARE_TAGS_ALL: &str = "all_tags";

const HEADER: &str = "# Written by `ccforge generate`. Commit it: it keeps released names and types fixed.\n\
                      # Remove a type's entry to have it inferred afresh.\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: u32,
    #[serde(default)]
    pub(crate) types: BTreeMap<String, Pins>,
    /// A lock from before overrides were built in has none.
    #[serde(default, skip_serializing)]
    built_in: Option<toml::Table>,
}

/// What was released of one type. A name that the rules are sure to give again is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pins {
    /// The deepest level of attributes.
    pub depth: usize,
    /// Objects at that level are JSON strings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    pub stem: Option<String>,
    pub plural_stem: Option<String>,
    pub timeouts: Option<String>,
    pub tags_all: Option<String>,
    pub region: Option<String>,
    #[serde(rename = "match")]
    pub match_name: Option<String>,
    /// It was released without those two arguments, so they hold no name yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_arguments: bool,
    /// Attribute names by pointer.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, String>,
}

impl Lock {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let remedy = "restore the file from version control";
        let mut lock: Self = text::parse_toml(FILE, &text::decode(FILE, bytes)?)
            .map_err(|error| Error { remedy: format!("{}, or {remedy}", error.remedy), ..error })?;
        for (type_name, pins) in &mut lock.types {
            pins.no_arguments |= lock.built_in.is_none();
            let stems = [&pins.stem, &pins.plural_stem].into_iter().flatten();
            let attributes = pins.names.values().chain(&pins.timeouts).chain(&pins.tags_all);
            let attributes = attributes.chain(&pins.region).chain(&pins.match_name);
            let mut all = stems.map(|stem| format!("p_{stem}")).chain(attributes.cloned());
            if let Some(name) = all.find(|name| !names::is_terraform_name(name)) {
                let message = format!("{name:?} is not a name that Terraform accepts");
                return Err(Error::new(FILE, message, remedy).at(type_name));
            }
        }
        Ok(lock)
    }

    /// The lock once `provider` is released. Types that it leaves out keep their entries.
    pub(crate) fn updated(&self, provider: &Provider, overrides: &Overrides) -> Self {
        let mut types = self.types.clone();
        types.par_extend(provider.resources.par_iter().map(|resource| {
            let (name, arguments) = (&resource.type_name, self.argument_names(resource));
            (name.clone(), Pins::of(resource, &provider.name, overrides.of(name), arguments))
        }));
        Self { format: text::FORMAT, types, built_in: None }
    }

    /// The names of the `region` and `match` arguments. Each gives way to an attribute of the
    /// resource or of its listing, unless it was released first.
    pub(crate) fn argument_names(&self, resource: &Resource) -> [String; 2] {
        let listed = resource.listing.iter().filter_map(|listing| listing.arguments.as_ref());
        let shapes = listed.chain([&resource.root]).map(|name| resource.shape(name));
        let mut taken = Taken::of(shapes.flat_map(|shape| &shape.attributes).map(|it| &it.name));
        let released = self.types.get(&resource.type_name).and_then(Pins::arguments);
        let [region, criteria] = released.unwrap_or([REGION, MATCH]);
        [taken.claim_or(region, "aws_region"), taken.claim_or(criteria, "match_attributes")]
    }

    /// The built-in overrides that were in force when the lock was written.
    pub(crate) fn built_in(&self) -> Result<Statements, Error> {
        self.built_in.as_ref().map_or(Ok(Statements::default()), built_in::recorded)
    }

    pub(crate) fn to_toml(&self, built_in: &Statements) -> Result<String, Error> {
        let bug = |error| Error::new(FILE, error, "report this");
        let body = toml::to_string(self).map_err(bug)?;
        Ok(format!("{HEADER}{body}{}", built_in::record(built_in).map_err(bug)?))
    }
}

/// The names of the timeouts block and of the attribute with all tags.
pub(crate) fn released_names(pins: Option<&Pins>) -> [&str; 2] {
    [
        pins.and_then(|pins| pins.timeouts.as_deref()).unwrap_or(TIMEOUTS),
        pins.and_then(|pins| pins.tags_all.as_deref()).unwrap_or(TAGS_ALL),
    ]
}

impl Pins {
    /// The released names of the `region` and `match` arguments.
    pub fn arguments(&self) -> Option<[&str; 2]> {
        let region = self.region.as_deref().unwrap_or(REGION);
        let criteria = self.match_name.as_deref().unwrap_or(MATCH);
        if self.no_arguments { None } else { Some([region, criteria]) }
    }

    fn of(
        resource: &Resource,
        provider: &str,
        overrides: &Statements,
        [region, match_name]: [String; 2],
    ) -> Self {
        // An override is its own pin, and removing it must undo it.
        let renamed: Vec<_> = (overrides.properties.iter())
            .filter(|entry| entry.value.name.is_some())
            .map(|entry| pointer::properties(&entry.value.pointer))
            .collect();
        let plural_overridden =
            overrides.resources.iter().any(|entry| entry.value.plural_name.is_some());
        let unless = |name: &str, usual: &str| (name != usual).then(|| name.to_owned());
        let plural_stem = (resource.listing.as_ref().filter(|_| !plural_overridden))
            .and_then(|listing| listing.plural_name.get(provider.len() + 1..));
        let root = resource.root_shape();
        let tags_all = match &resource.own.all_tags {
            Some(name) => name.as_str(),
            None if root.attribute(TAGS_ALL).is_some() => SPARE_TAGS_ALL,
            None => TAGS_ALL,
        };
        let places = resource.places();
        let depth = places.iter().map(|place| place.path.split('.').count()).max();
        Self {
            depth: resource.cut_depth.or(depth).unwrap_or(1),
            cut: resource.cut_depth.is_some(),
            stem: unless(&resource.stem, &names::stem(&resource.type_name)),
            plural_stem: plural_stem.and_then(|stem| unless(stem, &names::plural(&resource.stem))),
            timeouts: unless(&resource.own.timeouts, TIMEOUTS),
            tags_all: unless(tags_all, TAGS_ALL),
            region: unless(&region, REGION),
            match_name: unless(&match_name, MATCH),
            no_arguments: false,
            names: places
                .into_iter()
                .filter(|p| !names::is_plain_spelling(&p.attribute.property, &p.attribute.name))
                .filter(|place| !renamed.contains(&pointer::properties(&place.pointer)))
                .map(|place| (place.pointer, place.attribute.name.clone()))
                .collect(),
        }
    }
}
