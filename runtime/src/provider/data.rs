//! Data sources.

use std::sync::Arc;

use super::context::Context;
use super::lookup::{self, Criteria};
use super::outline::Outline;
use super::served::Served;
use super::server::Server;
use super::wire::{decode, encode};
use super::{Answer, region};
use crate::cloud_control::Client;
use crate::codec::Layout;
use crate::diagnostic::{Diagnostic, Path};
use crate::engine;
use crate::protocol::{self as proto, DynamicValue, Response};
use crate::schema::{Listing, Presence, Type};
use crate::value::{Members, Number, Value};

/// How many of too many results an error names.
const NAMED_RESULTS: usize = 5;

#[derive(Clone, Copy)]
enum Source {
    Singular(&'static Served),
    Plural(&'static Served, &'static Listing),
    Context(Context),
}

/// What to list, and which of that to keep.
struct Search {
    listing: &'static Listing,
    arguments: Value,
    criteria: Criteria,
}

impl Source {
    fn layout(self) -> Layout {
        match self {
            Self::Singular(served) => Outline::singular(served).layout(),
            Self::Plural(served, listing) => Outline::plural(served, listing).layout(),
            Self::Context(context) => Layout::of(context.shape()),
        }
    }

    /// The search that a valid configuration asks for, if it asks for one.
    fn search(self, config: &Value) -> Result<Option<Search>, Vec<Diagnostic>> {
        let (invalid_region, search) = match self {
            Self::Singular(served) => (region::check(served, config), singular(served, config)),
            Self::Plural(served, listing) => {
                (region::check(served, config), plural(served, listing, config).map(Some))
            }
            Self::Context(_) => (region::check_name("region", config), Ok(None)),
        };
        invalid_region.map_or(search, |error| Err(vec![error]))
    }
}

impl Server {
    pub fn validate_data_source(
        &self,
        request: proto::ValidateRequest,
    ) -> Answer<proto::Diagnostics> {
        let source = self.data_source(&request.type_name)?;
        let config = decode(&source.layout(), &request.config)?;
        Ok(proto::Diagnostics::default().with(source.search(&config).err().unwrap_or_default()))
    }

    pub async fn read_data_source(
        &self,
        request: proto::ReadDataRequest,
    ) -> Answer<proto::ReadDataResponse> {
        let source = self.data_source(&request.type_name)?;
        let layout = source.layout();
        if let deferred @ Some(_) = self.deferral() {
            let state = encode(&layout, &Value::Unknown);
            return Ok(proto::ReadDataResponse { state, deferred, ..Default::default() });
        }
        let config = decode(&layout, &request.config)?;
        let search = match source.search(&config) {
            Ok(search) => search,
            Err(errors) => return Ok(proto::ReadDataResponse::default().with(errors)),
        };
        let meta = &request.provider_meta;
        let value = match source {
            Source::Singular(served) => self.read_one(served, config, search, meta).await?,
            Source::Plural(served, _) => {
                let region = region::given(served, &config);
                let client = Arc::new(self.client(served, region, meta)?);
                let ids = self.run(&client, served, search).await?.unwrap_or_default();
                let (mut value, region) = (config, Value::from(client.session().region.as_str()));
                value.set("ids", Value::List(ids.into_iter().map(Value::String).collect()));
                if let Some(name) = served.resource.own.region {
                    value.set(name, region.clone());
                }
                value.set("id", region);
                value
            }
            Source::Context(context) => {
                context.read(self.session(&request.type_name)?, &config).await?
            }
        };
        Ok(proto::ReadDataResponse { state: encode(&layout, &value), ..Default::default() })
    }

    async fn read_one(
        &self,
        served: &Served,
        config: Value,
        search: Option<Search>,
        meta: &Option<DynamicValue>,
    ) -> Answer<Value> {
        let (resource, shape) = (served.resource, served.resource.shape);
        let client = Arc::new(self.client(served, region::given(served, &config), meta)?);
        let region = client.session().region.as_str();
        let id = match self.run(&client, served, search).await? {
            Some(ids) => only_one(served, ids, region)?,
            None => config.get("id").as_str().unwrap_or_default().to_owned(),
        };
        let live = lookup::find(&client, resource, &id, "read").await?;
        let mut value = engine::from_document(shape, &live.properties);
        value.set("id", Value::String(id));
        if let Some(name) = served.resource.own.region {
            value.set(name, region.into());
        }
        if let Some(name) = served.resource.own.criteria {
            value.set(name, config.get(name).clone());
        }
        Ok(value)
    }

    /// The ids that a search finds.
    async fn run(
        &self,
        client: &Arc<Client>,
        served: &Served,
        search: Option<Search>,
    ) -> Answer<Option<Vec<String>>> {
        let Some(Search { listing, arguments, criteria }) = search else { return Ok(None) };
        let listed = lookup::list(client, served.resource, listing, &arguments, usize::MAX).await?;
        lookup::select(client, served.resource, listed, &criteria, &self.stop).await.map(Some)
    }

    fn data_source(&self, name: &str) -> Answer<Source> {
        self.served(name).map(Source::Singular).or_else(|unknown| {
            let plural = self.plural(name).map(|(served, listing)| Source::Plural(served, listing));
            let context = || self.contexts().find(|(each, _)| each == name);
            plural.or_else(|| Some(Source::Context(context()?.1))).ok_or(unknown)
        })
    }
}

fn plural(
    served: &Served,
    listing: &'static Listing,
    config: &Value,
) -> Result<Search, Vec<Diagnostic>> {
    let errors = engine::validate(listing.arguments, config);
    let criteria = match served.resource.own.criteria {
        _ if !errors.is_empty() => return Err(errors),
        Some(name) => Criteria::parse(served.resource, name, config.get(name).members())?,
        None => Criteria::default(),
    };
    Ok(Search { listing, arguments: config.clone(), criteria })
}

/// A singular data source has no arguments for the list handler, so `match` gives those too.
fn singular(served: &Served, config: &Value) -> Result<Option<Search>, Vec<Diagnostic>> {
    let resource = served.resource;
    let Some((name, listing)) = served.resource.own.criteria.zip(resource.listing.as_ref()) else {
        return Ok(None);
    };
    let entries = match (config.get("id"), config.get(name)) {
        (Value::Null, Value::Null) | (Value::String(_), Value::Object(_)) => {
            let detail = format!("Set either `id` or `{name}`.");
            return Err(vec![Diagnostic::error("Invalid combination of attributes", detail)]);
        }
        (_, Value::Object(entries)) => entries,
        _ => return Ok(None),
    };
    let given = listing.arguments.attributes.iter().filter_map(|attribute| {
        Some((attribute.name.to_owned(), typed(attribute.ty, entries.get(attribute.name)?)?))
    });
    let arguments = Value::Object(given.collect::<Members>());
    // A required argument names the parent, which a read may leave out or spell another way.
    let is_parent = |key: &str| {
        let argument = listing.arguments.attribute(key);
        !arguments.get(key).is_null()
            && argument.is_some_and(|it| it.presence == Presence::Required)
    };
    let criteria =
        Criteria::parse(resource, name, entries.iter().filter(|(key, _)| !is_parent(key)))?;
    let errors: Vec<_> = (engine::validate(listing.arguments, &arguments).into_iter())
        .map(|error| {
            let detail = format!(
                "{} The entries of `{name}` are also the arguments for listing {}.",
                error.detail, resource.type_name
            );
            Diagnostic::error(error.summary, detail).at(Path::of([name]))
        })
        .collect();
    if errors.is_empty() { Ok(Some(Search { listing, arguments, criteria })) } else { Err(errors) }
}

/// An entry of `match` as a value of this type.
fn typed(ty: Type, entry: &Value) -> Option<Value> {
    let Value::String(text) = entry else { return Some(entry.clone()) };
    match ty {
        Type::String(_) | Type::Json(_) => Some(entry.clone()),
        Type::Bool => text.parse().ok().map(Value::Bool),
        Type::Integer(_) | Type::Number(_) => Number::parse(text).map(Value::Number),
        Type::List(element, ..) | Type::Set(element, _) => {
            Some(Value::List(vec![typed(*element, entry)?]))
        }
        _ => None,
    }
}

fn only_one(served: &Served, mut ids: Vec<String>, region: &str) -> Answer<String> {
    let (count, name) = (ids.len(), served.resource.own.criteria.unwrap_or_default());
    let advice = match count {
        0 => "Values must be as the service spells them.".to_owned(),
        1 => return Ok(ids.remove(0)),
        _ => {
            let more = if count > NAMED_RESULTS { "\n  ..." } else { "" };
            let named = ids[..count.min(NAMED_RESULTS)].join("\n  ");
            format!("Narrow `{name}`, or use the plural data source.\n\n  {named}{more}")
        }
    };
    let summary = format!("Found {count} matches for {}", served.resource.type_name);
    let detail =
        format!("The lookup needs exactly one result, and has {count} in {region}. {advice}");
    Err(Diagnostic::error(summary, detail).at(Path::of([name])))
}
