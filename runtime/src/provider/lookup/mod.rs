//! Finding resources that Terraform does not manage: by id, or by the values of their attributes.

mod criteria;
mod search;

pub use self::search::{Found, Match, Needs, Search};
use super::Answer;
use super::lifecycle::Subject;
use super::lifecycle::identifier::{address, id_form};
use crate::cloud_control::{Client, Failure, Live, Stage};
use crate::schema::Resource;
use crate::value::Value;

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
