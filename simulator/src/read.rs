//! Finding a resource by its identifier, and reading it.

use serde_json::{Map, Value, json};

use crate::catalog::Schema;
use crate::errors::Exception;
use crate::facts::Spelling;
use crate::json::{elements, plain};
use crate::options::Lag;
use crate::place::Place;
use crate::pointer::Pointer;
use crate::resource::Resource;
use crate::service::State;
use crate::store::Address;
use crate::{behave, hostile, loose};

impl State {
    pub fn get(
        &mut self,
        schema: &Schema,
        caller: &Place,
        given: &str,
        is_stale: bool,
    ) -> Result<Value, Exception> {
        let address = self.resolve(schema, caller, given)?;
        let describe = |properties: Value| {
            let properties = properties.to_string();
            let description = json!({ "Identifier": address.identifier, "Properties": properties });
            json!({ "TypeName": schema.name, "ResourceDescription": description })
        };
        if let Some(recorded) = self.replay_read(&address) {
            return recorded.map(describe);
        }
        let quirks = self.quirks(&schema.name);
        if quirks.is_hidden {
            return Err(self.missing(schema, &address));
        }
        let lag =
            if is_stale { Lag::Reads(u32::MAX) } else { quirks.lag.unwrap_or(self.options.lag) };
        let Some(resource) = self.store.read(&address, lag, || self.random.bool()) else {
            return Err(self.missing(schema, &address));
        };
        resource.reads += 1;
        let resource = resource.clone();
        Ok(describe(self.report(schema, &resource)))
    }

    /// What the read handler says when it finds nothing at an address.
    pub fn missing(&self, schema: &Schema, address: &Address) -> Exception {
        let is_elsewhere = |other: &Address| {
            other.identifier == address.identifier
                && other.place.account == address.place.account
                && other.place.region != address.place.region
        };
        if self.quirks(&schema.name).lists_every_region
            && self.store.all(&schema.name).any(|(other, _)| is_elsewhere(other))
        {
            loose::redirected(schema)
        } else if self.options.speaks_loosely() {
            loose::not_found(schema)
        } else {
            not_found(schema, &address.identifier)
        }
    }

    /// The read handler.
    pub fn report(&self, schema: &Schema, resource: &Resource) -> Value {
        let mut model = resource.model.clone();
        if resource.recorded.is_some() {
            return model;
        }
        schema.write_only.iter().for_each(|pointer| pointer.remove(&mut model));
        behave::on_read(schema, self.facts(schema), &mut model);
        if self.options.hostile {
            hostile::on_read(schema, self.facts(schema), resource, &mut model);
        }
        for quirk in &self.quirks(&schema.name).read {
            quirk(&mut model);
        }
        model
    }

    /// The address that a caller means. The resource may not exist.
    pub fn resolve(
        &self,
        schema: &Schema,
        caller: &Place,
        given: &str,
    ) -> Result<Address, Exception> {
        let invalid = || {
            let parts: Vec<_> = schema.identifier.iter().map(Pointer::to_string).collect();
            Exception::validation(format!(
                "Identifier {given} is not valid for identifier [{}]",
                parts.join(", ")
            ))
        };
        let as_given = self.address(schema, caller, given);
        // Whatever starts like JSON is taken for it.
        if !given.starts_with('{') {
            let complete = given.split('|').count() >= schema.identifier.len();
            return complete.then(|| self.in_stored_case(schema, as_given)).ok_or_else(invalid);
        }
        let members: Map<String, Value> = serde_json::from_str(given).map_err(|_| invalid())?;
        let additional = elements(&schema.document["additionalIdentifiers"]).map(Pointer::list);
        let (count, members) = (members.len(), Value::Object(members));
        let wanted =
            |part: &Pointer| part.value(&members).or_else(|| members.get(part.leaf())).map(plain);
        let parts = (std::iter::once(schema.identifier.clone()).chain(additional))
            .find(|parts| parts.len() == count && parts.iter().all(|part| wanted(part).is_some()))
            .ok_or_else(invalid)?;
        let mut known = self.store.all(&schema.name).chain(self.store.former(&schema.name));
        let found = known.find(|(address, resource)| {
            address.place == as_given.place
                && parts.iter().all(|part| part.value(&resource.model).map(plain) == wanted(part))
        });
        Ok(found.map_or(&as_given, |(address, _)| address).clone())
    }

    /// A service that changes the case of a name finds it in any.
    fn in_stored_case(&self, schema: &Schema, given: Address) -> Address {
        let ignores_case = self.facts(schema).iter().any(|fact| {
            fact.spelling.contains(&Spelling::AnyCase) && schema.identifier.contains(&fact.pointer)
        });
        if !ignores_case {
            return given;
        }
        let found = self.store.all(&schema.name).find(|(address, _)| {
            address.place == given.place
                && address.identifier.eq_ignore_ascii_case(&given.identifier)
        });
        found.map_or(&given, |(address, _)| address).clone()
    }
}

pub fn not_found(schema: &Schema, identifier: &str) -> Exception {
    let message =
        format!("Resource of type '{}' with identifier '{identifier}' was not found.", schema.name);
    Exception::new("ResourceNotFoundException", message)
}
