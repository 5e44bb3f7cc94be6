//! Finding resources that Terraform does not manage: by id, or by the values of their attributes.

mod criteria;

use std::sync::Arc;

use tokio::task::JoinSet;

pub use self::criteria::Criteria;
use super::Answer;
use super::lifecycle::Subject;
use super::lifecycle::identifier::{address, id_form, split};
use super::server::interrupted;
use crate::cloud_control::{Client, Failure, Live, Stage, Stop};
use crate::engine;
use crate::schema::{Listing, Resource, Type};
use crate::value::Value;

/// Terraform runs ten lookups at once, and they all share the account's rate of calls.
const CONCURRENT_READS: usize = 8;

/// Up to `limit` resources, with whatever properties the list handler gives.
pub async fn list(
    client: &Client,
    resource: &'static Resource,
    listing: &Listing,
    arguments: &Value,
    limit: usize,
) -> Answer<Vec<Live>> {
    let model = engine::to_document(listing.arguments, arguments);
    let model = model.as_object().is_some_and(|members| !members.is_empty()).then_some(&model);
    let listed = client.list_live(model, limit).await;
    listed.map_err(|failure| Subject::named(resource, None).explain("list", &failure))
}

/// A resource that was listed, unless it has gone since.
pub async fn read(client: &Client, resource: &'static Resource, id: &str) -> Answer<Option<Live>> {
    let live = client.get(&address(resource, id, &Value::Null)).await;
    live.map_err(|failure| Subject::named(resource, Some(id)).explain("read", &failure))
}

/// The ids of the listed resources that meet the criteria, sorted. A resource is read only if the
/// listing leaves that open.
pub async fn select(
    client: &Arc<Client>,
    resource: &'static Resource,
    listed: Vec<Live>,
    criteria: &Criteria,
    stop: &Stop,
) -> Answer<Vec<String>> {
    let (mut ids, mut open) = (Vec::new(), Vec::new());
    for live in listed {
        match criteria.judge(&known_of(resource, &live.identifier, &live)) {
            Some(true) => ids.push(live.identifier),
            Some(false) => {}
            None => open.push(live.identifier),
        }
    }
    let (mut open, mut reads) = (open.into_iter(), JoinSet::new());
    loop {
        for id in open.by_ref().take(CONCURRENT_READS - reads.len()) {
            let client = client.clone();
            reads.spawn(async move { (read(&client, resource, &id).await, id) });
        }
        let Some(finished) = reads.join_next().await else { break };
        let (live, id) = finished.ok().filter(|_| !stop.is_asked()).ok_or_else(interrupted)?;
        if live?.is_some_and(|live| criteria.judge(&known_of(resource, &id, &live)) == Some(true)) {
            ids.push(id);
        }
    }
    ids.sort();
    Ok(ids)
}

/// The reported attributes, with the id and the parts that it is made of.
fn known_of(resource: &'static Resource, id: &str, live: &Live) -> Value {
    let mut value = match engine::from_document(resource.shape, &live.properties) {
        Value::Null => Value::Object(Default::default()),
        value => value,
    };
    for (part, text) in resource.identifier.iter().zip(split(resource, id).unwrap_or_default()) {
        let [name] = part.path else { continue };
        let is_text =
            resource.shape.attribute(name).is_some_and(|it| matches!(it.ty, Type::String(_)));
        if is_text && value.get(name).is_null() {
            value.set(name, Value::String(text));
        }
    }
    value.set("id", id.into());
    value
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
        match client.get(&address(resource, id, &Value::Null)).await {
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
