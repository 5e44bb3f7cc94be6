//! The state of the service, and reading from it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Schema, plain};
use crate::invent::Origin;
use crate::pointer::Pointer;
use crate::requests::Requests;
use crate::script::Script;
use crate::sts::Sessions;
use crate::{Call, Exception, Failure, Options, hostile};

pub struct Service {
    pub catalog: Catalog,
    state: Mutex<State>,
}

impl Service {
    pub fn new(catalog: Catalog, options: Options) -> Self {
        let state =
            State { random: fastrand::Rng::with_seed(options.seed), options, ..State::default() };
        Self { catalog, state: Mutex::new(state) }
    }

    /// The state as of now: requests that are due have taken effect.
    pub fn state(&self) -> MutexGuard<'_, State> {
        // A quirk that panics fails its own call, not every later one.
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.settle();
        state
    }
}

#[derive(Default)]
pub struct State {
    pub options: Options,
    pub random: fastrand::Rng,
    /// By type name, then by primary identifier.
    pub resources: HashMap<String, BTreeMap<String, Resource>>,
    /// How many resources there have ever been.
    pub created: u64,
    pub requests: Requests,
    pub sessions: Sessions,
    pub quirks: HashMap<String, Quirks>,
    pub script: Script,
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub struct Resource {
    pub model: Value,
    pub origin: Origin,
    /// The parts of the identifier that the service made up.
    pub generated: Vec<Pointer>,
    /// Decides a hostile service's order, so that an update patches the order last reported.
    pub reads: u64,
}

type WriteQuirk = Box<dyn Fn(&mut Value, Option<&Value>) -> Result<(), Failure> + Send>;
type ReadQuirk = Box<dyn Fn(&mut Value) + Send>;

#[derive(Default)]
pub struct Quirks {
    pub write: Vec<WriteQuirk>,
    pub read: Vec<ReadQuirk>,
}

impl State {
    pub fn get(&mut self, schema: &Schema, given: &str) -> Result<Value, Exception> {
        let identifier = self.resolve(schema, given)?;
        let stored = self
            .resources
            .get_mut(&schema.name)
            .and_then(|resources| resources.get_mut(&identifier));
        let resource = stored.ok_or_else(|| not_found(schema, given))?;
        resource.reads += 1;
        let resource = resource.clone();
        let properties = self.report(schema, &resource).to_string();
        Ok(
            json!({ "TypeName": schema.name, "ResourceDescription": { "Identifier": identifier, "Properties": properties } }),
        )
    }

    /// The read handler.
    pub fn report(&self, schema: &Schema, resource: &Resource) -> Value {
        let mut model = resource.model.clone();
        schema.write_only.iter().for_each(|pointer| pointer.remove(&mut model));
        if self.options.hostile {
            hostile::on_read(schema, resource, &mut model);
        }
        for quirk in self.quirks.get(&schema.name).into_iter().flat_map(|quirks| &quirks.read) {
            quirk(&mut model);
        }
        model
    }

    /// The primary identifier, as a string, that a caller means. The resource may not exist.
    pub fn resolve(&self, schema: &Schema, given: &str) -> Result<String, Exception> {
        let invalid = || {
            let parts: Vec<_> = schema.identifier.iter().map(Pointer::to_string).collect();
            Exception::validation(format!(
                "Identifier {given} is not valid for identifier [{}]",
                parts.join(", ")
            ))
        };
        let Ok(members) = serde_json::from_str::<Map<String, Value>>(given) else {
            let complete = given.split('|').count() >= schema.identifier.len();
            return complete.then(|| given.to_owned()).ok_or_else(invalid);
        };
        let additional = schema.document["additionalIdentifiers"]
            .as_array()
            .into_iter()
            .flatten()
            .map(Pointer::list);
        let (count, members) = (members.len(), Value::Object(members));
        let wanted =
            |part: &Pointer| part.value(&members).or_else(|| members.get(part.leaf())).map(plain);
        let parts = (std::iter::once(schema.identifier.clone()).chain(additional))
            .find(|parts| parts.len() == count && parts.iter().all(|part| wanted(part).is_some()))
            .ok_or_else(invalid)?;
        let matches = |resource: &Resource| {
            parts.iter().all(|part| part.value(&resource.model).map(plain) == wanted(part))
        };
        let found = self.all(&schema.name).find(|(_, resource)| matches(resource));
        Ok(found.map_or(given, |(identifier, _)| identifier).to_owned())
    }

    pub fn resource(&self, type_name: &str, identifier: &str) -> Option<&Resource> {
        self.resources.get(type_name)?.get(identifier)
    }

    /// The resources of a type, in order of identifier.
    pub fn all(&self, type_name: &str) -> impl Iterator<Item = (&String, &Resource)> {
        self.resources.get(type_name).into_iter().flatten()
    }

    pub fn store(&mut self, identifier: &str, resource: Resource) {
        self.resources
            .entry(resource.origin.type_name.clone())
            .or_default()
            .insert(identifier.to_owned(), resource);
    }

    pub fn remove(&mut self, type_name: &str, identifier: &str) -> Option<Resource> {
        self.resources.get_mut(type_name)?.remove(identifier)
    }
}

pub fn not_found(schema: &Schema, identifier: &str) -> Exception {
    let message =
        format!("Resource of type '{}' with identifier '{identifier}' was not found.", schema.name);
    Exception::new("ResourceNotFoundException", message)
}
