//! Create, update and delete: what is refused at once, and what the handler then does.

use serde_json::Value;

use crate::api::{self, required};
use crate::catalog::Schema;
use crate::invent::Origin;
use crate::requests::{Effect, Outcome, Work};
use crate::service::{Resource, State, not_found};
use crate::{ACCOUNT, Call, Exception, Failure, Operation, Step, fill, hostile, patch, tags};

const DEFAULT_REGION: &str = "us-east-1";

impl State {
    pub fn submit(&mut self, schema: &Schema, call: &Call, step: Step) -> Result<Value, Exception> {
        if let Some(reply) = self.requests.replay(call)? {
            return Ok(reply);
        }
        let mut work = match call.operation {
            Operation::Create => self.create(schema, call)?,
            Operation::Update => self.update(schema, call)?,
            _ => self.delete(schema, call)?,
        };
        work.follow(step);
        // A resource exists while its create is still in progress, so cancelling does not undo it.
        if call.operation == Operation::Create
            && let Some(effect) = work.effect.take()
        {
            self.perform(effect);
        }
        Ok(self.requests.begin(call, work, self.options.latency))
    }

    pub fn settle(&mut self) {
        for effect in self.requests.finish_due() {
            self.perform(effect);
        }
    }

    pub fn insert(&mut self, schema: &Schema, model: Value) -> String {
        let mut resource = self.new_resource(schema, model, ACCOUNT.to_owned(), DEFAULT_REGION);
        self.complete(schema, &mut resource);
        let identifier = schema.identify(&resource.model);
        self.store(&identifier, resource);
        identifier
    }

    fn create(&mut self, schema: &Schema, call: &Call) -> Result<Work, Exception> {
        let desired = api::model(call, "DesiredState")?;
        schema.validate(&desired, &[])?;
        let is_named = schema.identifier.iter().all(|part| part.value(&desired).is_some());
        let given = is_named.then(|| schema.identify(&desired));
        let account = self.sessions.account(call).to_owned();
        let mut resource =
            self.new_resource(schema, desired, account, call.region().unwrap_or(DEFAULT_REGION));

        if let Some(pointer) =
            schema.read_only.iter().find(|pointer| pointer.value(&resource.model).is_some())
        {
            let message = format!("The read-only property {pointer} cannot be set");
            return Ok(Work::failing(given, Failure::new("InvalidRequest", message)));
        }
        if !tags::system(schema, &resource.model).is_empty() {
            return Ok(Work::failing(given, system_tag_failure()));
        }
        if let Err(failure) = self.write(schema, &mut resource, None) {
            return Ok(Work::failing(given, failure));
        }
        let identifier = schema.identify(&resource.model);
        if self.resource(&schema.name, &identifier).is_some() {
            let message = format!(
                "Resource of type '{}' with identifier '{identifier}' already exists.",
                schema.name
            );
            return Ok(Work::failing(Some(identifier), Failure::new("AlreadyExists", message)));
        }
        let effect = Effect::Store(identifier.clone(), Box::new(resource));
        Ok(Work { is_generated: !is_named, ..Work::succeeding(identifier, effect) })
    }

    fn update(&mut self, schema: &Schema, call: &Call) -> Result<Work, Exception> {
        let identifier = self.idle_target(schema, call)?;
        let stored = self
            .resource(&schema.name, &identifier)
            .ok_or_else(|| not_found(schema, &identifier))?;
        let base = self.report(schema, stored);
        let mut model = patch::apply(schema, &base, required(call, "PatchDocument")?)?;
        schema.validate(&model, &stored.generated)?;

        if tags::system(schema, &model) != tags::system(schema, &base) {
            return Ok(Work::failing(Some(identifier), system_tag_failure()));
        }
        if schema.identify(&model) != schema.identify(&base) {
            let failure = Failure::new("NotUpdatable", "The primary identifier cannot be updated");
            return Ok(Work::failing(Some(identifier), failure));
        }
        // What cannot change stays as it is stored, even where the read hid or respelled it.
        for pointer in schema
            .create_only
            .iter()
            .chain(&schema.read_only)
            .filter(|pointer| !pointer.has_wildcard())
        {
            if let Some(value) = pointer.value(&stored.model).filter(|_| pointer.has_parent(&model))
            {
                pointer.set(&mut model, value.clone());
            }
        }
        let mut resource = Resource { model, ..stored.clone() };
        Ok(match self.write(schema, &mut resource, Some(&stored.model)) {
            Ok(()) => {
                Work::succeeding(identifier.clone(), Effect::Store(identifier, Box::new(resource)))
            }
            Err(failure) => Work::failing(Some(identifier), failure),
        })
    }

    fn delete(&self, schema: &Schema, call: &Call) -> Result<Work, Exception> {
        let identifier = self.idle_target(schema, call)?;
        if self.resource(&schema.name, &identifier).is_none() {
            let failure = Failure::new("NotFound", not_found(schema, &identifier).message);
            return Ok(Work::failing(Some(identifier), failure));
        }
        Ok(Work::succeeding(
            identifier.clone(),
            Effect::Remove { type_name: schema.name.clone(), identifier },
        ))
    }

    /// The identifier of the call's resource, which no other request may hold.
    fn idle_target(&self, schema: &Schema, call: &Call) -> Result<String, Exception> {
        let identifier = self.resolve(schema, required(call, "Identifier")?)?;
        match self.requests.holding(&schema.name, &identifier) {
            Some(token) => Err(Exception::new(
                "ConcurrentOperationException",
                format!(
                    "Another request is in progress on '{identifier}', with RequestToken {token}"
                ),
            )),
            None => Ok(identifier),
        }
    }

    fn new_resource(
        &mut self,
        schema: &Schema,
        model: Value,
        account: String,
        region: &str,
    ) -> Resource {
        self.created += 1;
        let (type_name, region) = (schema.name.clone(), region.to_owned());
        let origin =
            Origin { type_name, account, region, serial: self.created, seed: self.options.seed };
        Resource { model, origin, generated: Vec::new(), reads: 0 }
    }

    fn write(
        &self,
        schema: &Schema,
        resource: &mut Resource,
        previous: Option<&Value>,
    ) -> Result<(), Failure> {
        for quirk in self.quirks.get(&schema.name).into_iter().flat_map(|quirks| &quirks.write) {
            quirk(&mut resource.model, previous)?;
        }
        self.complete(schema, resource);
        Ok(())
    }

    fn complete(&self, schema: &Schema, resource: &mut Resource) {
        fill::defaults(schema, resource);
        fill::identifier(schema, resource);
        if self.options.hostile {
            hostile::on_write(schema, resource);
        }
        fill::read_only(schema, resource);
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Store(identifier, resource) => self.store(&identifier, *resource),
            Effect::Remove { type_name, identifier } => drop(self.remove(&type_name, &identifier)),
        }
    }
}

impl Work {
    fn succeeding(identifier: String, effect: Effect) -> Self {
        Self { identifier: Some(identifier), effect: Some(effect), ..Self::default() }
    }

    fn failing(identifier: Option<String>, failure: Failure) -> Self {
        Self { identifier, outcome: Outcome::Failed(failure), ..Self::default() }
    }

    fn follow(&mut self, step: Step) {
        match step {
            Step::Fail(failure) => self.prevent(failure),
            Step::FailAfterEffect(failure) => self.outcome = Outcome::Failed(failure),
            Step::Hold => self.is_held = true,
            Step::Cancel => self.outcome = Outcome::Cancelled,
            Step::Hook(hook) => {
                if !hook.warns_only {
                    self.prevent(Failure::new("InvalidRequest", "A hook failed"));
                }
                self.hook = Some(hook);
            }
            Step::Pass | Step::Reject(_) | Step::LoseReply => {}
        }
    }

    fn prevent(&mut self, failure: Failure) {
        // A name that the caller chose is reported although nothing was made.
        let given = self.identifier.take().filter(|_| !self.is_generated);
        *self = Self::failing(given, failure);
    }
}

fn system_tag_failure() -> Failure {
    Failure::new("InvalidRequest", "aws: prefixed tag key names are not allowed for external use")
}
