//! A strict AWS Cloud Control API on loopback, driven by raw resource schemas.
//!
//! ```
//! use ccforge_simulator::{Catalog, Failure, Operation, Options, Simulator, Step};
//! use serde_json::json;
//!
//! let catalog = Catalog::new([json!({
//!     "typeName": "Test::Shop::Shelf",
//!     "properties": { "Name": { "type": "string" }, "Colour": { "type": "string" } },
//!     "primaryIdentifier": ["/properties/Name"],
//!     "handlers": { "create": {}, "read": {}, "delete": {} },
//! })])?;
//! let simulator = Simulator::start(&catalog, Options::default())?;
//! simulator.on_read("Test::Shop::Shelf", |model| model["Colour"] = json!("red"));
//! simulator.script(Operation::Create, [Step::Fail(Failure::new("Throttling", "Rate exceeded"))]);
//!
//! simulator.insert("Test::Shop::Shelf", json!({ "Name": "top" }));
//! assert_eq!(simulator.reported("Test::Shop::Shelf", "top"), json!({ "Name": "top", "Colour": "red" }));
//! # anyhow::Ok(())
//! ```

mod api;
mod call;
mod catalog;
mod fill;
mod handlers;
mod hostile;
mod http;
mod invent;
mod list;
mod node;
mod patch;
mod pointer;
mod requests;
mod script;
mod service;
mod sts;
mod tags;
mod validate;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use serde_json::Value;

pub use call::{Call, Operation};
pub use catalog::Catalog;
pub use script::{Exception, Failure, Hook, Step};
use service::{Service, State};

/// The account of every caller that has not assumed a role in another.
pub const ACCOUNT: &str = "123456789012";

/// How the service behaves for every type.
#[derive(Clone, Debug)]
pub struct Options {
    /// The loopback port. 0 picks a free one.
    pub port: u16,
    /// Decides generated values, hostile behaviour and faults.
    pub seed: u64,
    /// Shuffles unordered lists, fills undeclared defaults, adds empty values and `aws:` tags,
    /// reformats JSON and throttles.
    pub hostile: bool,
    /// The share of Cloud Control calls that are throttled or get HTTP 500, some after taking effect.
    pub fault_rate: f64,
    /// How long a request stays in progress. Its first reply says `IN_PROGRESS` even at zero.
    pub latency: Duration,
    /// How far ahead `RetryAfter` lies when a request in progress is polled.
    pub retry_after: Duration,
    /// Resources per page of a list. An empty page comes before each.
    pub page_size: usize,
    /// How long credentials from STS last, whatever the caller asks for.
    pub session_lifetime: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            port: 0,
            seed: 0,
            hostile: false,
            fault_rate: 0.0,
            latency: Duration::ZERO,
            retry_after: Duration::from_millis(100),
            page_size: 10,
            session_lifetime: Duration::from_secs(3600),
        }
    }
}

/// A running service. It stops when dropped.
///
/// These methods are for tests, so they panic when given a type or a resource that does not exist.
/// Quirks run while the service is locked and must not call back into it.
pub struct Simulator {
    service: Arc<Service>,
    server: http::Server,
}

impl Simulator {
    pub fn start(catalog: &Catalog, options: Options) -> io::Result<Self> {
        let port = options.port;
        let service = Arc::new(Service::new(catalog.clone(), options));
        let serving = Arc::clone(&service);
        let server = http::Server::start(port, move |request| api::answer(&serving, request))?;
        Ok(Self { service, server })
    }

    /// The URL of both Cloud Control and STS.
    pub fn endpoint(&self) -> String {
        format!("http://{}", self.server.address())
    }

    /// Adds a quirk to the type's create and update handlers.
    ///
    /// It gets the desired model, before defaults and generated values are filled in, and on update
    /// the stored one. It may edit the first, or fail the request.
    pub fn on_write(
        &self,
        type_name: &str,
        quirk: impl Fn(&mut Value, Option<&Value>) -> Result<(), Failure> + Send + 'static,
    ) {
        self.state_for(type_name)
            .quirks
            .entry(type_name.to_owned())
            .or_default()
            .write
            .push(Box::new(quirk));
    }

    /// Adds a quirk to the type's read handler, whose output is also what updates patch.
    pub fn on_read(&self, type_name: &str, quirk: impl Fn(&mut Value) + Send + 'static) {
        self.state_for(type_name)
            .quirks
            .entry(type_name.to_owned())
            .or_default()
            .read
            .push(Box::new(quirk));
    }

    /// Decides what the next calls of an operation meet, one step each.
    pub fn script(&self, operation: Operation, steps: impl IntoIterator<Item = Step>) {
        self.service.state().script.extend(operation, None, steps);
    }

    /// The same, for the calls about one type.
    pub fn script_for(
        &self,
        type_name: &str,
        operation: Operation,
        steps: impl IntoIterator<Item = Step>,
    ) {
        self.state_for(type_name).script.extend(operation, Some(type_name), steps);
    }

    /// Lets the requests that [`Step::Hold`] keeps in progress finish.
    pub fn release(&self) {
        self.service.state().requests.release();
    }

    /// Makes all credentials that STS has issued so far expire.
    pub fn expire_sessions(&self) {
        self.service.state().sessions.expire_all();
    }

    /// Creates a resource without a call, validation or write quirks, and returns its identifier.
    pub fn insert(&self, type_name: &str, model: Value) -> String {
        self.service.state().insert(self.schema(type_name), model)
    }

    /// Edits a stored model without a call.
    pub fn change(&self, type_name: &str, identifier: &str, edit: impl FnOnce(&mut Value)) {
        let mut state = self.service.state();
        let resource =
            state.resources.get_mut(type_name).and_then(|resources| resources.get_mut(identifier));
        edit(&mut resource.unwrap_or_else(|| missing(type_name, identifier)).model);
    }

    /// Deletes a resource without a call.
    pub fn remove(&self, type_name: &str, identifier: &str) {
        self.service
            .state()
            .remove(type_name, identifier)
            .unwrap_or_else(|| missing(type_name, identifier));
    }

    /// The stored models of a type by identifier, with their write-only values.
    pub fn models(&self, type_name: &str) -> BTreeMap<String, Value> {
        let state = self.state_for(type_name);
        state
            .all(type_name)
            .map(|(identifier, resource)| (identifier.clone(), resource.model.clone()))
            .collect()
    }

    /// The identifier of the type's only resource.
    #[track_caller]
    pub fn identifier(&self, type_name: &str) -> String {
        self.only(type_name).0
    }

    /// The stored model of the type's only resource.
    #[track_caller]
    pub fn model(&self, type_name: &str) -> Value {
        self.only(type_name).1
    }

    /// A resource as the read handler reports it.
    pub fn reported(&self, type_name: &str, identifier: &str) -> Value {
        let state = self.service.state();
        let resource =
            state.resource(type_name, identifier).unwrap_or_else(|| missing(type_name, identifier));
        state.report(self.schema(type_name), resource)
    }

    /// Every call so far, in order, refused ones too.
    pub fn calls(&self) -> Vec<Call> {
        self.service.state().calls.clone()
    }

    /// The calls of one operation so far.
    pub fn calls_of(&self, operation: Operation) -> Vec<Call> {
        self.service
            .state()
            .calls
            .iter()
            .filter(|call| call.operation == operation)
            .cloned()
            .collect()
    }

    /// Returns the calls so far and empties the log.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.service.state().calls)
    }

    #[track_caller]
    fn only(&self, type_name: &str) -> (String, Value) {
        let mut models = self.models(type_name);
        assert_eq!(models.len(), 1, "expected one {type_name}, found {:?}", models.keys());
        models.pop_first().expect("there is one")
    }

    fn schema(&self, type_name: &str) -> &catalog::Schema {
        self.service
            .catalog
            .get(type_name)
            .unwrap_or_else(|| panic!("the simulator has no schema for {type_name}"))
    }

    /// A misspelt type name would otherwise make a quirk or an assertion do nothing.
    fn state_for(&self, type_name: &str) -> MutexGuard<'_, State> {
        self.schema(type_name);
        self.service.state()
    }
}

fn missing(type_name: &str, identifier: &str) -> ! {
    panic!("the simulator has no {type_name} with the identifier {identifier}")
}
