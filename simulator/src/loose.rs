//! The loose codes and words of handlers such as those of S3, SQS and ECR.

use crate::catalog::Schema;
use crate::errors::{Exception, Failure};

const GENERAL: &str = "GeneralServiceException";
const THROTTLED: &str = "Rate exceeded";
const REDIRECTED: &str = "The resource you are attempting to access must be addressed using the \
                          specified endpoint. Please send all future requests to this endpoint.";

/// Bad input gets the general code, and what is missing goes unnamed.
pub fn failure(schema: &Schema, failure: &mut Failure) {
    match failure.code.as_str() {
        "InvalidRequest" => {
            failure.code = GENERAL.to_owned();
            failure.message = from_service(&schema.name, &failure.message, 400);
        }
        "NotFound" => failure.message = nameless(schema),
        _ => {}
    }
}

pub fn not_found(schema: &Schema) -> Exception {
    let message = from_handler(&schema.name, &nameless(schema), "NotFound");
    Exception::new("ResourceNotFoundException", message)
}

/// The service behind a read or a list handler has throttled it.
pub fn throttled_call(type_name: &str) -> Exception {
    general(type_name, THROTTLED, 400)
}

/// The same, for a create, an update or a delete.
pub fn throttled_request(type_name: &str) -> Failure {
    Failure::new(GENERAL, from_service(type_name, THROTTLED, 400))
}

/// The resource lives in another region.
pub fn redirected(schema: &Schema) -> Exception {
    general(&schema.name, REDIRECTED, 301)
}

fn general(type_name: &str, words: &str, status: u16) -> Exception {
    let words = from_service(type_name, words, status);
    Exception::new(GENERAL, from_handler(type_name, &words, GENERAL))
}

fn nameless(schema: &Schema) -> String {
    format!("{} not found", schema.name.rsplit("::").next().unwrap_or_default())
}

fn from_service(type_name: &str, words: &str, status: u16) -> String {
    let service = type_name.split("::").nth(1).unwrap_or_default();
    format!("{words} (Service: {service}, Status Code: {status}, Request ID: simulated)")
}

fn from_handler(type_name: &str, words: &str, code: &str) -> String {
    format!(
        "{type_name} Handler returned status FAILED: {words} (HandlerErrorCode: {code}, RequestToken: simulated)"
    )
}
