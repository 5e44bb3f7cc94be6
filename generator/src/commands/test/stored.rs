//! One type's resource, as the simulator holds it.

use ccforge_simulator::Place;
use serde_json::Value;

use super::arrival::Arrival;
use super::batch::{Batch, Cloud};
use super::case::Case;
use super::drift;
use super::terraform::Instance;

pub struct Stored<'a> {
    cloud: &'a Cloud,
    pub case: &'a Case<'a>,
    /// The model that it should hold.
    pub current: &'a Value,
    pub identifier: String,
    model: Value,
}

impl<'a> Stored<'a> {
    /// Fails unless the service has as many of the type as the state. An account cannot be asked.
    pub fn find(
        batch: &'a Batch<'a>,
        case: &'a Case<'a>,
        instances: &[Instance],
    ) -> Option<Result<Self, String>> {
        let (cloud, current) = (batch.cloud.as_ref()?, batch.current[case.module()]);
        let mut models = cloud.simulator.models(&case.resource.type_name);
        let (held, address) = (models.len(), case.address());
        let known = instances.iter().filter(|it| it.name == case.resource.name).count();
        if held != known {
            return Some(Err(format!("the service has {held} of the type, and the state {known}")));
        }
        let id = instances.iter().find(|it| it.address == address).map(|it| &it.id);
        let found =
            if known == 1 { models.pop_first() } else { id.and_then(|it| models.remove_entry(it)) };
        let stored =
            found.map(|(identifier, model)| Self { cloud, case, current, identifier, model });
        Some(stored.ok_or("the service does not have it".into()))
    }

    /// The first value of a configuration that the service does not hold. It has no use for one that
    /// is only for the delete.
    pub fn missing(&self, configured: &Value) -> Option<String> {
        let mut kept = configured.clone();
        if let Value::Object(members) = &mut kept {
            let shape = self.case.resource.root_shape();
            members.retain(|name, _| {
                !shape.property(name).is_some_and(|it| self.case.editor().is_for_delete(it))
            });
        }
        self.missing_from(&self.model, &kept)
    }

    /// The first configured value that a read leaves out.
    pub fn hidden(&self) -> Option<String> {
        self.missing_from(&self.reported(), self.current)
    }

    /// A property that an edit removes, and that the service still has.
    pub fn leftover(&self, before: &Value, after: &Value) -> Option<String> {
        let before = self.respelled(before);
        let mut removed = before.as_object()?.iter().filter(|(name, _)| after.get(name).is_none());
        let (name, _) = removed.find(|(name, value)| self.model.get(name) == Some(value))?;
        Some(format!("/{name} was removed, but the service still has it"))
    }

    /// Makes a value drift, and returns its JSON pointer and what it was.
    pub fn drift(&self) -> Option<(String, Value)> {
        let configured = self.respelled(self.current);
        let (path, value) = drift::choose(self.case, &configured, &self.model, &self.reported())?;
        let former = self.swap(&path, value);
        Some((path, former))
    }

    /// Puts a value in the stored model, and returns the one that was there.
    pub fn swap(&self, path: &str, mut value: Value) -> Value {
        self.cloud.simulator.change(self.type_name(), &self.identifier, |model| {
            if let Some(slot) = model.pointer_mut(path) {
                std::mem::swap(slot, &mut value);
            }
        });
        value
    }

    fn missing_from(&self, model: &Value, configured: &Value) -> Option<String> {
        let facts = self.cloud.facts.of(self.type_name());
        Arrival { resource: self.case.resource, facts }.missing(&self.respelled(configured), model)
    }

    fn reported(&self) -> Value {
        self.cloud.simulator.reported(self.type_name(), &self.identifier)
    }

    fn respelled(&self, model: &Value) -> Value {
        self.cloud.simulator.at(Place::default()).respelled(self.type_name(), model.clone())
    }

    fn type_name(&self) -> &str {
        &self.case.resource.type_name
    }
}
