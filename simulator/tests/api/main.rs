//! The simulator as a client meets it, over HTTP.

mod facts;
mod failures;
mod faults;
mod loose;
mod models;
mod patches;
mod places;
mod replay;
mod requests;

use std::ops::Deref;
use std::sync::Mutex;

use ccforge_simulator::{Catalog, Options, Simulator};
use serde_json::{Value, json};

const SHELF: &str = "Test::Shop::Shelf";
const SLOT: &str = "Test::Shop::Slot";

/// The name and the message of an exception.
type Refusal = (String, String);

struct Cloud {
    simulator: Simulator,
    agent: ureq::Agent,
    /// The access key and the region of the next calls.
    caller: Mutex<(&'static str, &'static str)>,
}

impl Deref for Cloud {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.simulator
    }
}

impl Cloud {
    fn new() -> Self {
        Self::with(Options::default())
    }

    fn with(options: Options) -> Self {
        let schemas: Vec<Value> = serde_json::from_str(include_str!("schemas.json")).unwrap();
        let simulator = Simulator::start(&Catalog::new(schemas).unwrap(), options).unwrap();
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let config = config.max_idle_connections(64).max_idle_connections_per_host(64);
        Self { simulator, agent: config.build().into(), caller: ("AKID", "us-east-1").into() }
    }

    fn call_as(&self, key: &'static str, region: &'static str) -> &Self {
        *self.caller.lock().unwrap() = (key, region);
        self
    }

    fn post(&self, key: &str, target: Option<&str>, body: &str) -> (u16, String) {
        let region = self.caller.lock().unwrap().1;
        let scope = format!(
            "AWS4-HMAC-SHA256 Credential={key}/20260101/{region}/cloudcontrolapi/aws4_request"
        );
        let mut request = self.agent.post(self.endpoint()).header("Authorization", scope);
        if let Some(operation) = target {
            request = request.header("X-Amz-Target", format!("CloudApiService.{operation}"));
        }
        let mut response = request.send(body).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    fn call(&self, operation: &str, input: Value) -> Result<Value, Refusal> {
        let key = self.caller.lock().unwrap().0;
        let (status, body) = self.post(key, Some(operation), &input.to_string());
        let body: Value = serde_json::from_str(&body).unwrap();
        if status == 200 { Ok(body) } else { Err((text(&body["__type"]), text(&body["Message"]))) }
    }

    /// Submits a request and returns its first progress event.
    fn begin(&self, operation: &str, input: Value) -> Result<Value, Refusal> {
        Ok(self.call(operation, input)?["ProgressEvent"].take())
    }

    fn poll(&self, event: &Value) -> Value {
        self.begin("GetResourceRequestStatus", json!({ "RequestToken": event["RequestToken"] }))
            .unwrap()
    }

    fn create(&self, type_name: &str, model: Value) -> Result<Value, Refusal> {
        Ok(self.poll(&self.begin("CreateResource", creation(type_name, &model))?))
    }

    fn update(&self, identifier: &str, patch: Value) -> Result<Value, Refusal> {
        self.patch(SHELF, identifier, patch)
    }

    fn delete(&self, type_name: &str, identifier: &str) -> Result<Value, Refusal> {
        let input = json!({ "TypeName": type_name, "Identifier": identifier });
        Ok(self.poll(&self.begin("DeleteResource", input)?))
    }

    fn patch(&self, type_name: &str, identifier: &str, patch: Value) -> Result<Value, Refusal> {
        let input = json!({ "TypeName": type_name, "Identifier": identifier, "PatchDocument": patch.to_string() });
        Ok(self.poll(&self.begin("UpdateResource", input)?))
    }

    fn get(&self, type_name: &str, identifier: &str) -> Result<Value, Refusal> {
        let output =
            self.call("GetResource", json!({ "TypeName": type_name, "Identifier": identifier }))?;
        Ok(serde_json::from_str(&text(&output["ResourceDescription"]["Properties"])).unwrap())
    }
}

fn creation(type_name: &str, model: &Value) -> Value {
    json!({ "TypeName": type_name, "DesiredState": model.to_string() })
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_refused(result: Result<Value, Refusal>, name: &str, fragment: &str) {
    let (found, message) = result.unwrap_err();
    assert!(
        found == format!("{name}Exception") && message.contains(fragment),
        "{found}: {message}"
    );
}
