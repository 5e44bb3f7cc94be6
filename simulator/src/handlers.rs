//! Create, update and delete: what is refused at once, and what the handler then does.

use serde_json::Value;

use crate::behave::{self, Update};
use crate::call::{Call, Operation};
use crate::catalog::Schema;
use crate::errors::{Exception, Failure, Naming};
use crate::invent::Origin;
use crate::json::members;
use crate::place::Place;
use crate::read::not_found;
use crate::requests::{Outcome, Work};
use crate::resource::Resource;
use crate::script::Step;
use crate::service::State;
use crate::store::{Address, Effect};
use crate::{fill, hostile, loose, patch, tags};

impl State {
    pub fn submit(
        &mut self,
        schema: &Schema,
        caller: &Place,
        call: &Call,
        steps: &[Step],
    ) -> Result<Value, Exception> {
        if let Some(reply) = self.requests.replay(caller, call)? {
            return Ok(reply);
        }
        let mut work = match self.replay_write(schema, caller, call)? {
            Some(work) => work,
            None => self.handle(schema, caller, call)?,
        };
        if let Some(hook) = &self.quirks(&schema.name).hook {
            work.follow(Step::Hook(hook.clone()));
        }
        steps.iter().for_each(|step| work.follow(step.clone()));
        // A resource exists while its create is still in progress, so cancelling does not undo it.
        if call.operation == Operation::Create
            && work.target.is_some()
            && let Some(effect) = work.effect.take()
        {
            self.store.perform(effect);
        }
        if let Outcome::Failed(failure) = &mut work.outcome {
            call.quote_in(&mut failure.message, failure.quoting);
            match &failure.naming {
                Naming::Own => {}
                Naming::Nothing => work.identifier = None,
                Naming::Other(identifier) => work.identifier = Some(identifier.clone()),
            }
        }
        Ok(self.requests.begin(caller, call, work, self.options.latency))
    }

    pub fn insert(&mut self, schema: &Schema, place: &Place, model: Value) -> String {
        let mut resource = self.new_resource(schema, place, model);
        self.complete(schema, &mut resource, None);
        let address = self.address(schema, place, &schema.identify(&resource.model));
        self.store.set(&address, Some(resource));
        address.identifier
    }

    fn handle(&mut self, schema: &Schema, caller: &Place, call: &Call) -> Result<Work, Exception> {
        let mut work = match call.operation {
            Operation::Create => self.create(schema, caller, call)?,
            Operation::Update => self.update(schema, caller, call)?,
            _ => self.delete(schema, caller, call)?,
        };
        if let Outcome::Failed(failure) = &mut work.outcome
            && self.options.speaks_loosely()
        {
            loose::failure(schema, failure);
        }
        Ok(work)
    }

    fn create(&mut self, schema: &Schema, caller: &Place, call: &Call) -> Result<Work, Exception> {
        let desired = call.model("DesiredState")?;
        schema.validate(&desired, &[])?;
        let is_named = schema.identifier.iter().all(|part| part.value(&desired).is_some());
        let given = is_named.then(|| self.address(schema, caller, &schema.identify(&desired)));
        let mut resource = self.new_resource(schema, caller, desired);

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
        let address = self.address(schema, caller, &schema.identify(&resource.model));
        if self.store.get(&address).is_some() {
            let message = format!(
                "Resource of type '{}' with identifier '{}' already exists.",
                schema.name, address.identifier
            );
            return Ok(Work::failing(Some(address), Failure::new("AlreadyExists", message)));
        }
        Ok(Work { is_generated: !is_named, ..Work::succeeding(address, Some(resource)) })
    }

    fn update(&self, schema: &Schema, caller: &Place, call: &Call) -> Result<Work, Exception> {
        let address = self.idle_target(schema, caller, call)?;
        // Cloud Control reads what it patches.
        let stored = (self.store.get(&address).filter(|_| !self.quirks(&schema.name).is_hidden))
            .ok_or_else(|| self.missing(schema, &address))?;
        let base = self.report(schema, stored);
        let patched = patch::apply(schema, &base, call.required("PatchDocument")?)?;
        schema.validate(&patched, &stored.generated)?;

        if tags::system(schema, &patched) != tags::system(schema, &base) {
            return Ok(Work::failing(Some(address), system_tag_failure()));
        }
        if schema.identify(&patched) != schema.identify(&base) {
            let failure = Failure::new("NotUpdatable", "The primary identifier cannot be updated");
            return Ok(Work::failing(Some(address), failure));
        }
        // What cannot change stays as it is stored, even where the read hid or respelled it.
        let mut model = patched.clone();
        let fixed = schema.create_only.iter().chain(&schema.read_only);
        for pointer in fixed.filter(|pointer| !pointer.has_wildcard()) {
            if let Some(value) = pointer.value(&stored.model).filter(|_| pointer.has_parent(&model))
            {
                pointer.set(&mut model, value.clone());
            }
        }
        let mut resource = Resource { model, updates: stored.updates + 1, ..stored.clone() };
        let update = Update { stored, read: &base, patched: &patched };
        Ok(match self.write(schema, &mut resource, Some(&update)) {
            Ok(()) => Work::succeeding(address, Some(resource)),
            Err(failure) => Work::failing(Some(address), failure),
        })
    }

    fn delete(&self, schema: &Schema, caller: &Place, call: &Call) -> Result<Work, Exception> {
        let address = self.idle_target(schema, caller, call)?;
        if self.store.get(&address).is_none() {
            let failure = Failure::new("NotFound", not_found(schema, &address.identifier).message);
            return Ok(Work::failing(Some(address), failure));
        }
        Ok(Work::succeeding(address, None))
    }

    /// The address of the call's resource, which no other request may hold.
    fn idle_target(
        &self,
        schema: &Schema,
        caller: &Place,
        call: &Call,
    ) -> Result<Address, Exception> {
        let address = self.resolve(schema, caller, call.required("Identifier")?)?;
        let Some(token) = self.requests.holding(&address) else { return Ok(address) };
        let id = address.identifier;
        let message =
            format!("Another request is in progress on '{id}', with RequestToken {token}");
        Err(Exception::new("ConcurrentOperationException", message))
    }

    pub fn new_resource(&mut self, schema: &Schema, caller: &Place, model: Value) -> Resource {
        self.created += 1;
        let (type_name, place) = (schema.name.clone(), self.home(schema, caller));
        let origin = Origin { type_name, place, serial: self.created, seed: self.options.seed };
        Resource::new(model, origin)
    }

    fn write(
        &self,
        schema: &Schema,
        resource: &mut Resource,
        update: Option<&Update>,
    ) -> Result<(), Failure> {
        self.check_references(&resource.model)?;
        if let Some(update) = update {
            behave::check(self.facts(schema), update)?;
        }
        for quirk in &self.quirks(&schema.name).write {
            quirk(&mut resource.model, update.map(|update| &update.stored.model))?;
        }
        self.complete(schema, resource, update);
        Ok(())
    }

    /// Fails a model that mentions a resource which other services cannot see yet.
    fn check_references(&self, model: &Value) -> Result<(), Failure> {
        let mentions = |name: &str| model.to_string().contains(&Value::from(name).to_string());
        let unseen = self.slow_types.iter().find(|slow| {
            let all = self.store.all(&slow.type_name);
            let mut young = all.filter(|(_, resource)| resource.created.elapsed() < slow.delay);
            young.any(|(address, resource)| {
                let mut arns = members(&resource.model).filter(|(name, _)| name.ends_with("Arn"));
                mentions(&address.identifier)
                    || arns.any(|(_, arn)| arn.as_str().is_some_and(mentions))
            })
        });
        unseen.map_or(Ok(()), |slow| Err(slow.failure.clone()))
    }

    fn complete(&self, schema: &Schema, resource: &mut Resource, update: Option<&Update>) {
        let facts = self.facts(schema);
        behave::on_write(schema, facts, resource, update);
        // The trace has shown what else the service fills in.
        if let Some(reads) = &mut resource.recorded {
            reads.clear();
            schema.write_only.iter().for_each(|pointer| pointer.remove(&mut resource.model));
            return;
        }
        fill::defaults(schema, resource);
        fill::identifier(schema, resource, self.quirks(&schema.name).has_json_identifiers);
        if self.options.hostile {
            hostile::on_write(schema, facts, resource);
        }
        fill::read_only(schema, resource);
        behave::follow(schema, facts, resource, update);
    }
}

impl Work {
    pub fn succeeding(address: Address, resource: Option<Resource>) -> Self {
        let effect = Effect { address: address.clone(), resource: resource.map(Box::new) };
        Self { effect: Some(effect), ..Self::on(Some(address)) }
    }

    pub fn failing(address: Option<Address>, failure: Failure) -> Self {
        Self { outcome: Outcome::Failed(failure), ..Self::on(address) }
    }

    fn on(target: Option<Address>) -> Self {
        let identifier = target.as_ref().map(|address| address.identifier.clone());
        Self { target, identifier, ..Self::default() }
    }

    fn follow(&mut self, step: Step) {
        match step {
            Step::Fail(failure) => self.prevent(failure),
            Step::FailAfterEffect(failure) => self.outcome = Outcome::Failed(failure),
            Step::Hold => self.is_held = true,
            Step::HoldBeforeEffect => (self.is_held, self.target) = (true, None),
            Step::Cancel => self.outcome = Outcome::Cancelled,
            Step::Hook(hook) => {
                if !hook.warns_only {
                    self.prevent(Failure::new("InvalidRequest", "A hook failed"));
                }
                self.hook = Some(hook);
            }
            _ => {}
        }
    }

    fn prevent(&mut self, failure: Failure) {
        // A name that the caller chose is reported although nothing was made.
        self.identifier.take_if(|_| self.is_generated);
        (self.effect, self.outcome) = (None, Outcome::Failed(failure));
    }
}

fn system_tag_failure() -> Failure {
    Failure::new("InvalidRequest", "aws: prefixed tag key names are not allowed for external use")
}
