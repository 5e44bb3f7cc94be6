//! Looking at resources, and changing them, without a call.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::behave;
use crate::invent::Origin;
use crate::place::Place;
use crate::resource::Resource;
use crate::service::{Service, State};
use crate::store::Address;

/// The resources of one place, or of all. Methods panic when given a type or a resource that does
/// not exist.
pub struct View {
    pub(crate) service: Arc<Service>,
    pub(crate) place: Option<Place>,
}

impl View {
    pub fn at(&self, place: Place) -> Self {
        Self { service: Arc::clone(&self.service), place: Some(place) }
    }

    /// Creates a resource without validation or write quirks, and returns its identifier. In the
    /// view of all places, it goes to the default one.
    pub fn insert(&self, type_name: &str, model: Value) -> String {
        let schema = self.service.schema(type_name);
        self.service.state().insert(schema, &self.place.clone().unwrap_or_default(), model)
    }

    /// Edits a stored model.
    #[track_caller]
    pub fn change(&self, type_name: &str, identifier: &str, edit: impl FnOnce(&mut Value)) {
        let mut state = self.service.state();
        let address = self.find(&state, type_name, identifier).0.clone();
        edit(&mut state.store.edit(&address).expect("it was just found").model);
    }

    #[track_caller]
    pub fn remove(&self, type_name: &str, identifier: &str) {
        let mut state = self.service.state();
        let address = self.find(&state, type_name, identifier).0.clone();
        state.store.set(&address, None);
    }

    /// The stored models of a type by identifier, with their write-only values. An identifier that
    /// several places hold is followed by `@ACCOUNT/REGION` for all but the first of them.
    pub fn models(&self, type_name: &str) -> BTreeMap<String, Value> {
        let mut models = BTreeMap::new();
        for (address, resource) in self.all(&self.service.state(), type_name) {
            let Address { identifier, place, .. } = address;
            let key = if models.contains_key(identifier) {
                format!("{identifier}@{}/{}", place.account, place.region)
            } else {
                identifier.clone()
            };
            models.insert(key, resource.model.clone());
        }
        models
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
    #[track_caller]
    pub fn reported(&self, type_name: &str, identifier: &str) -> Value {
        let state = self.service.state();
        state.report(self.service.schema(type_name), self.find(&state, type_name, identifier).1)
    }

    /// Each value with `resend = false` that an update carried, and so made the service act on it,
    /// with its JSON pointer.
    pub fn resent(&self, type_name: &str) -> Vec<(String, Value)> {
        let state = self.service.state();
        self.all(&state, type_name).iter().flat_map(|(_, one)| one.resent.clone()).collect()
    }

    /// A model in the spellings that the service would store.
    pub fn respelled(&self, type_name: &str, model: Value) -> Value {
        let (schema, state) = (self.service.schema(type_name), self.service.state());
        let place = state.home(schema, &self.place.clone().unwrap_or_default());
        let origin = Origin { type_name: type_name.to_owned(), place, serial: 1, seed: 0 };
        let mut resource = Resource::new(model, origin);
        behave::respell(schema, state.facts(schema), &mut resource);
        resource.model
    }

    fn all<'s>(&self, state: &'s State, type_name: &str) -> Vec<(&'s Address, &'s Resource)> {
        let schema = self.service.schema(type_name);
        let home = self.place.as_ref().map(|place| state.home(schema, place));
        let is_seen = |address: &Address| home.as_ref().is_none_or(|home| address.place == *home);
        state.store.all(type_name).filter(|(address, _)| is_seen(address)).collect()
    }

    #[track_caller]
    fn find<'s>(
        &self,
        state: &'s State,
        type_name: &str,
        identifier: &str,
    ) -> (&'s Address, &'s Resource) {
        let mut found = self.all(state, type_name);
        found.retain(|(address, _)| address.identifier == identifier);
        match found[..] {
            [only] => only,
            [] => panic!("the simulator has no {type_name} with the identifier {identifier}"),
            _ => panic!("several places have the {type_name} {identifier}: choose one with `at`"),
        }
    }

    #[track_caller]
    fn only(&self, type_name: &str) -> (String, Value) {
        let mut models = self.models(type_name);
        assert_eq!(models.len(), 1, "expected one {type_name}, found {:?}", models.keys());
        models.pop_first().expect("there is one")
    }
}
