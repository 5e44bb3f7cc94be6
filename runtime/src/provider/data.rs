//! Reading what Terraform does not manage: data sources and list resources.

use tokio::sync::mpsc::Sender;

use super::explain::Subject;
use super::import::id_form;
use super::schemas::Outline;
use super::stored::Instance;
use super::{Answer, Server, decode, encode, misuse};
use crate::cloud_control::{Client, Failure, Live, Stage};
use crate::engine::{self, Stored};
use crate::plugin::proto::{self, Response};
use crate::schema::{Listing, Resource};
use crate::value::Value;

impl Server {
    pub fn validate_data_source(
        &self,
        request: proto::ValidateRequest,
    ) -> Answer<proto::Diagnostics> {
        let response = proto::Diagnostics::default();
        let (_, Some(listing)) = self.data_source(&request.type_name)? else { return Ok(response) };
        let config = decode(&Outline::plural(listing).layout(), &request.config)?;
        Ok(response.with(engine::validate(listing.arguments, &config)))
    }

    pub async fn read_data_source(
        &self,
        request: proto::ReadDataRequest,
    ) -> Answer<proto::ReadDataResponse> {
        let (resource, listing) = self.data_source(&request.type_name)?;
        let layout = listing.map_or_else(|| Outline::singular(resource), Outline::plural).layout();
        if let deferred @ Some(_) = self.deferral() {
            let state = encode(&layout, &Value::Unknown);
            return Ok(proto::ReadDataResponse { state, deferred, ..Default::default() });
        }
        let client = self.client(resource, &request.provider_meta)?;
        let mut value = decode(&layout, &request.config)?;
        if let Some(listing) = listing {
            let ids = identifiers(&client, resource, listing, &value, usize::MAX).await?;
            value.set("ids", Value::List(ids.into_iter().map(Value::String).collect()));
            value.set("id", client.session().region.as_str().into());
        } else {
            let id = value.get("id").clone();
            let live = find(&client, resource, id.as_str().unwrap_or_default(), "read").await?;
            value = engine::from_document(resource.shape, &live.properties);
            value.set("id", id);
        }
        Ok(proto::ReadDataResponse { state: encode(&layout, &value), ..Default::default() })
    }

    pub fn validate_list(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        let (_, listing, config) = self.list_arguments(&request.type_name, &request.config)?;
        Ok(proto::Diagnostics::default().with(engine::validate(listing.arguments, &config)))
    }

    /// Sends an event for each resource, until Terraform stops listening.
    pub async fn list(
        &self,
        request: proto::ListRequest,
        events: &Sender<proto::ListEvent>,
    ) -> Answer<()> {
        let (resource, listing, config) =
            self.list_arguments(&request.type_name, &request.config)?;
        let (client, engine) = (self.client(resource, &None)?, self.engine(resource)?);
        let limit = request.limit.try_into().ok().filter(|limit| *limit > 0).unwrap_or(usize::MAX);
        for id in identifiers(&client, resource, listing, &config, limit).await? {
            let mut model = Stored { value: Value::Null, private: Vec::new() };
            // A list is sure to give only identifiers, so a whole resource takes a read.
            if request.include_resource {
                let subject = Subject::named(resource, Some(&id));
                match client.get(&id).await.map_err(|failure| subject.explain("read", &failure))? {
                    Some(live) => model = engine.import(&live.properties),
                    None => continue,
                }
            }
            let instance = Instance::new(resource, model, id.as_str().into());
            let event = proto::ListEvent {
                identity: self.identity(&client, &instance, None).await,
                display_name: id,
                resource: instance.encode().0.filter(|_| request.include_resource),
                diagnostics: Vec::new(),
            };
            if events.send(event).await.is_err() {
                break;
            }
        }
        Ok(())
    }

    /// The type behind a data source, with its list handler if the name is the plural one.
    fn data_source(&self, name: &str) -> Answer<(&'static Resource, Option<&'static Listing>)> {
        self.resource(name).map(|resource| (resource, None)).or_else(|unknown| {
            let plural = self.provider.resources.iter().find_map(|&resource| {
                let listing = resource.listing.as_ref().filter(|it| it.plural_name == name)?;
                Some((resource, Some(listing)))
            });
            plural.ok_or(unknown)
        })
    }

    fn list_arguments(
        &self,
        name: &str,
        config: &Option<proto::DynamicValue>,
    ) -> Answer<(&'static Resource, &'static Listing, Value)> {
        let resource = self.resource(name)?;
        let listing = resource.listing.as_ref();
        let listing = listing.ok_or_else(|| misuse(format!("{name} cannot be listed")))?;
        let config = match decode(&Outline::arguments(listing.arguments).layout(), config)? {
            // A list block without `config` must still be told what its type needs.
            Value::Null => Value::Object(Default::default()),
            config => config,
        };
        Ok((resource, listing, config))
    }
}

async fn identifiers(
    client: &Client,
    resource: &'static Resource,
    listing: &Listing,
    arguments: &Value,
    limit: usize,
) -> Answer<Vec<String>> {
    let model = engine::to_document(listing.arguments, arguments);
    let model = model.as_object().is_some_and(|members| !members.is_empty()).then_some(&model);
    let listed = client.list(model, limit).await;
    listed.map_err(|failure| Subject::named(resource, None).explain("list", &failure))
}

/// The resource with an id that the user wrote. A wrong one is answered with the right form.
pub async fn find(
    client: &Client,
    resource: &'static Resource,
    id: &str,
    verb: &str,
) -> Answer<Live> {
    let (given, expected) = (id.split('|').count(), resource.identifier.len());
    let refusal = |code, message: String| Failure::new(Stage::Refused, code, message);
    // An identifier may also be a JSON object, which only the service can judge.
    let failure = if id.is_empty() {
        refusal("Validation", "The id is empty.".to_owned())
    } else if given < expected && !id.starts_with('{') {
        refusal("Validation", format!("The id has {given} of its {expected} parts."))
    } else {
        match client.get(id).await {
            Ok(Some(live)) => return Ok(live),
            Ok(None) => {
                let region = &client.session().region;
                refusal("NotFound", format!("Nothing has this id in {region}."))
            }
            Err(failure) => failure,
        }
    };
    let mut error = Subject::named(resource, Some(id)).explain(verb, &failure);
    if expected > 0 && (failure.is_invalid() || failure.is_not_found()) {
        error.detail += &format!("\n\nThe id of {} is {}.", resource.name, id_form(resource));
    }
    Err(error)
}
