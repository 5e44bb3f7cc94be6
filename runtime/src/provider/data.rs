//! Data sources.

use super::context::Context;
use super::lookup::{self, Found, Match, Needs, Search};
use super::outline::Outline;
use super::server::Server;
use super::wire::{decode, encode};
use super::{Answer, check, region};
use crate::cloud_control::Client;
use crate::codec::Layout;
use crate::diagnostic::{Diagnostic, Path, Severity};
use crate::engine;
use crate::protocol::{self as proto, Response};
use crate::schema::{Listing, Resource};
use crate::value::Value;

/// How many of too many results an error names.
const NAMED_RESULTS: usize = 5;

#[derive(Clone, Copy)]
enum Source {
    Singular(&'static Resource),
    Plural(&'static Resource, &'static Listing),
    Context(Context),
}

impl Source {
    fn layout(self) -> Layout {
        match self {
            Self::Singular(resource) => Outline::singular(resource).layout(),
            Self::Plural(resource, listing) => Outline::plural(resource, listing).layout(),
            Self::Context(context) => Layout::of(context.shape()),
        }
    }

    fn region_arguments(self) -> Vec<&'static str> {
        match self {
            Self::Singular(resource) | Self::Plural(resource, _) => {
                resource.own.region.into_iter().collect()
            }
            Self::Context(_) => Context::REGION_ARGUMENTS.into(),
        }
    }

    /// The search that a valid configuration asks for, if it asks for one.
    fn search(self, config: &Value) -> Result<Option<Search>, Vec<Diagnostic>> {
        match self {
            Self::Singular(resource) => Search::of_one(resource, config),
            Self::Plural(resource, listing) => Search::of_many(resource, listing, config).map(Some),
            Self::Context(_) => Ok(None),
        }
    }
}

impl Server {
    pub fn validate_data_source(
        &self,
        request: proto::ValidateRequest,
    ) -> Answer<proto::Diagnostics> {
        let source = self.data_source(&request.type_name)?;
        let config = decode(&source.layout(), &request.config)?;
        let mut found = source.search(&config).err().unwrap_or_default();
        for argument in source.region_arguments() {
            found.extend(region::validate(Some(argument), &config));
        }
        if let Source::Singular(resource) | Source::Plural(resource, _) = source {
            found.extend(check::deprecated_type(resource));
        }
        Ok(proto::Diagnostics::default().with(self.slips()).with(found))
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
        let arguments = source.region_arguments();
        if let Some(error) = arguments.iter().find_map(|name| region::check_name(name, &config)) {
            return Err(error);
        }
        let search = match source.search(&config) {
            Ok(search) => search,
            Err(errors) => return Ok(proto::ReadDataResponse::default().with(errors)),
        };
        let (value, warning) = match source {
            Source::Singular(resource) | Source::Plural(resource, _) => {
                let region = region::given(resource, &config);
                let client = self.client(resource, region, &request.provider_meta)?;
                let found = match search {
                    Some(search) => Some(search.run(&client, Needs::ALL_IDS, &self.stop).await?),
                    None => None,
                };
                match (source, found) {
                    (Source::Plural(..), Some(found)) => {
                        (with_ids(resource, &client, config, found.all()?), None)
                    }
                    (_, found) => read_one(resource, &client, &config, found).await?,
                }
            }
            Source::Context(context) => {
                (context.read(self.session(&request.type_name)?, &config).await?, None)
            }
        };
        let state = encode(&layout, &value);
        Ok(proto::ReadDataResponse { state, ..Default::default() }.with(warning))
    }

    fn data_source(&self, name: &str) -> Answer<Source> {
        self.served(name).map(Source::Singular).or_else(|unknown| {
            let plural =
                self.plural(name).map(|(resource, listing)| Source::Plural(resource, listing));
            let context = || self.contexts().find(|(each, _)| each == name);
            plural.or_else(|| Some(Source::Context(context()?.1))).ok_or(unknown)
        })
    }
}

fn with_ids(resource: &Resource, client: &Client, mut config: Value, matches: Vec<Match>) -> Value {
    config.set("ids", Value::List(matches.into_iter().map(|it| Value::String(it.id)).collect()));
    for name in resource.own.region.into_iter().chain(["id"]) {
        config.set(name, client.session().region.as_str().into());
    }
    config
}

/// The resource that a search found, or else the one with the configured id.
async fn read_one(
    resource: &'static Resource,
    client: &Client,
    config: &Value,
    found: Option<Found>,
) -> Answer<(Value, Option<Diagnostic>)> {
    let region = client.session().region.as_str();
    let (Match { id, read }, warning) = match found {
        Some(found) => only_one(resource, found, region)?,
        None => {
            let id = config.get("id").as_str().unwrap_or_default().to_owned();
            (Match { id, read: None }, None)
        }
    };
    let live = match read {
        Some(live) => live,
        None => lookup::find(client, resource, &id, "read").await?,
    };
    let mut value = engine::from_document(resource.shape, &live.properties);
    value.set("id", Value::String(id));
    if let Some(name) = resource.own.region {
        value.set(name, region.into());
    }
    if let Some(name) = resource.own.criteria {
        value.set(name, config.get(name).clone());
    }
    Ok((value, warning))
}

/// The one match, with a warning if a resource that could not be read may be another.
fn only_one(
    resource: &Resource,
    mut found: Found,
    region: &str,
) -> Answer<(Match, Option<Diagnostic>)> {
    let (count, name) = (found.matches.len(), resource.own.criteria.unwrap_or_default());
    let advice = match count {
        0 => match found.denial("it found no match, though one of those may be it") {
            Some(error) => return Err(error),
            None => "Values must be as the service spells them.".to_owned(),
        },
        1 => {
            let denial = found.denial("the one match that it found may not be the only one");
            let warning = denial.map(|error| Diagnostic { severity: Severity::Warning, ..error });
            return Ok((found.matches.remove(0), warning));
        }
        _ => {
            let mut ids: Vec<_> = found.matches.iter().map(|it| it.id.as_str()).collect();
            ids.sort_unstable();
            let more = if count > NAMED_RESULTS { "\n  ..." } else { "" };
            let named = ids[..count.min(NAMED_RESULTS)].join("\n  ");
            format!("Narrow `{name}`, or use the plural data source.\n\n  {named}{more}")
        }
    };
    let summary = format!("Found {count} matches for {}", resource.type_name);
    let detail =
        format!("The lookup needs exactly one result, and has {count} in {region}. {advice}");
    Err(Diagnostic::error(summary, detail).at(Path::of([name])))
}
