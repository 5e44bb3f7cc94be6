//! Updates that fail, and updates that succeed and change nothing, for chosen resources.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use ccforge_acceptance::{Failure, Operation, Simulator, Step};
use serde_json::Value;

/// The message of a failure that was asked for.
pub const PLANTED: &str = "A planted failure";

#[derive(Clone, Default)]
pub struct Mishaps(Arc<Mutex<Plan>>);

#[derive(Default)]
struct Plan {
    /// By type and identifier.
    failures: BTreeMap<(String, String), Step>,
    /// Stored models, each with the values that its next update leaves as they are, by JSON pointer.
    stubborn: Vec<(Value, Vec<(String, Value)>)>,
}

impl Mishaps {
    pub fn install(cloud: &Simulator, types: &[&str]) -> Self {
        let mishaps = Self::default();
        let Self(plan) = mishaps.clone();
        cloud.on_call(move |call| {
            if call.operation != Operation::Update {
                return None;
            }
            let key = (call.type_name()?.to_owned(), call.text("Identifier")?.to_owned());
            plan.lock().unwrap().failures.get(&key).cloned()
        });
        for type_name in types {
            let Self(plan) = mishaps.clone();
            cloud.on_write(type_name, move |model, stored| {
                let plan = plan.lock().unwrap();
                let own = plan.stubborn.iter().filter(|(known, _)| Some(known) == stored);
                for (pointer, old) in own.flat_map(|(_, values)| values) {
                    if let Some(new) = model.pointer_mut(pointer) {
                        *new = old.clone();
                    }
                }
                Ok(())
            });
        }
        mishaps
    }

    pub fn clear(&self) {
        *self.0.lock().unwrap() = Plan::default();
    }

    pub fn fail(&self, type_name: &str, identifier: &str, takes_effect: bool) {
        let failure = Failure::new("NotStabilized", PLANTED);
        let step = if takes_effect { Step::FailAfterEffect(failure) } else { Step::Fail(failure) };
        self.0.lock().unwrap().failures.insert((type_name.into(), identifier.into()), step);
    }

    /// The service ignores edits to these values. Only those that reads show can be given, since no
    /// client could notice another.
    pub fn ignore(&self, stored: Value, values: Vec<(String, Value)>) {
        self.0.lock().unwrap().stubborn.push((stored, values));
    }
}
