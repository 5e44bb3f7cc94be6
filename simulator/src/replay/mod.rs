//! Answers calls as a trace says that AWS did. A call that the trace lacks goes to the handlers.

mod likeness;

use std::collections::{HashSet, VecDeque};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::call::{Call, Operation};
use crate::catalog::{Catalog, Schema};
use crate::errors::{Exception, Failure};
use crate::patch;
use crate::place::Place;
use crate::requests::{Outcome, Work};
use crate::resource::Resource;
use crate::service::State;
use crate::store::Address;
use crate::trace::{Event, Stage, Trace, Verb};
use likeness::{Bindings, Likeness};

#[derive(Default)]
pub struct Replay {
    turns: Vec<Turn>,
    bindings: Bindings,
}

/// A call that is no read, and the reads of its resource until the next such call.
#[derive(Clone)]
struct Turn {
    event: Event,
    reads: VecDeque<Event>,
    is_played: bool,
}

impl Replay {
    /// The lines of the creates that succeeded in the trace, and that nobody has sent again.
    pub fn missed_creates(&self) -> Vec<usize> {
        let waiting = self.turns.iter().filter(|turn| !turn.is_played).map(|turn| &turn.event);
        let creates = waiting.filter(|event| event.call == Verb::Create && event.succeeded());
        creates.map(|event| event.line).collect()
    }

    /// The first waiting turn that fits. After those, a refusal that was never got past goes on.
    fn take(&mut self, mut fits: impl FnMut(&Event, &mut Bindings) -> bool) -> Option<Turn> {
        let mut last = None;
        for turn in &mut self.turns {
            if fits(&turn.event, &mut self.bindings) {
                if !turn.is_played {
                    turn.is_played = true;
                    return Some(turn.clone());
                }
                last = Some(&*turn);
            }
        }
        last.filter(|turn| !turn.event.succeeded()).cloned()
    }
}

impl State {
    /// Makes the resources that the trace found there, and awaits its other calls.
    pub fn load(&mut self, catalog: &Catalog, trace: &Trace) -> Result<()> {
        let schema = |event: &Event| {
            let name = &event.type_name;
            catalog.get(name).with_context(|| format!("the project has no schema for {name}"))
        };
        let mut known = HashSet::new();
        for history in trace.histories() {
            let first = history.events[0];
            known.insert((&first.type_name, first.identifier.as_ref()));
            let schema = schema(first)?;
            for run in history.events.chunk_by(|_, next| next.call == Verb::Read) {
                let reads = run.iter().filter(|event| event.call == Verb::Read);
                let reads: VecDeque<Event> = reads.map(|&read| read.clone()).collect();
                if run[0].call != Verb::Read {
                    self.replay.turns.push(Turn { event: run[0].clone(), reads, is_played: false });
                } else if !history.is_successor && !reads.iter().all(Event::is_not_found) {
                    let identifier = first.identifier.as_deref().unwrap_or_default();
                    self.seed(schema, &first.region, identifier, reads);
                }
            }
        }
        for list in trace.events.iter().filter(|event| event.call == Verb::List) {
            for identifier in &list.identifiers {
                if known.insert((&list.type_name, Some(identifier))) {
                    self.seed(schema(list)?, &list.region, identifier, VecDeque::new());
                }
            }
            let turn = Turn { event: list.clone(), reads: VecDeque::new(), is_played: false };
            self.replay.turns.push(turn);
        }
        Ok(())
    }

    /// The next recorded read of a resource. The last one stays.
    pub fn replay_read(&mut self, address: &Address) -> Option<Result<Value, Exception>> {
        self.store.get(address)?.recorded.as_ref()?.front()?;
        let resource = self.store.edit(address)?;
        let reads = resource.recorded.as_mut()?;
        let is_last = reads.len() == 1;
        let read = if is_last { reads.front()?.clone() } else { reads.pop_front()? };
        if read.succeeded() {
            let properties = self.replay.bindings.fill(&read.properties);
            if is_last {
                reads.clear();
            }
            resource.model = properties.clone();
            return Some(Ok(properties));
        }
        if is_last && read.is_not_found() {
            self.store.set(address, None);
        }
        Some(Err(exception(&read)))
    }

    pub fn replay_list(&mut self, schema: &Schema) -> Result<(), Exception> {
        let turn =
            self.replay.take(|event, _| event.call == Verb::List && event.type_name == schema.name);
        match turn {
            Some(turn) if !turn.event.succeeded() => Err(exception(&turn.event)),
            _ => Ok(()),
        }
    }

    /// What became of the same create, update or delete in the trace.
    pub fn replay_write(
        &mut self,
        schema: &Schema,
        caller: &Place,
        call: &Call,
    ) -> Result<Option<Work>, Exception> {
        if self.replay.turns.is_empty() {
            return Ok(None);
        }
        let found = match call.operation {
            Operation::Create => self.recorded_create(schema, call.model("DesiredState")?),
            _ => self.recorded_change(schema, caller, call)?,
        };
        let Some((Turn { event, reads, .. }, desired)) = found else { return Ok(None) };
        if !event.succeeded() && event.stage == Stage::Call {
            return Err(exception(&event));
        }
        let address = event.identifier.as_ref().map(|id| self.address(schema, caller, id));
        let failure = Failure::new(&event.code, &event.message);
        let Some(address) = address else { return Ok(Some(Work::failing(None, failure))) };
        // Only the reads after a failure show what it left.
        let resource = match (event.call, event.succeeded()) {
            (Verb::Delete, true) => None,
            (_, true) => Some(self.recorded_resource(schema, caller, desired, reads)),
            (_, false) if reads.iter().all(Event::is_not_found) && event.call == Verb::Create => {
                return Ok(Some(Work::failing(Some(address), failure)));
            }
            (_, false) => {
                let before = self.store.get(&address).map_or(desired, |one| one.model.clone());
                Some(self.recorded_resource(schema, caller, before, reads))
            }
        };
        let outcome = if event.succeeded() { Outcome::Success } else { Outcome::Failed(failure) };
        Ok(Some(Work { outcome, ..Work::succeeding(address, resource) }))
    }

    fn recorded_create(&mut self, schema: &Schema, sent: Value) -> Option<(Turn, Value)> {
        let turn = [Likeness::Same, Likeness::Compatible].into_iter().find_map(|likeness| {
            self.replay.take(|event, bindings| {
                (event.call == Verb::Create && event.type_name == schema.name)
                    && (likeness == Likeness::Same || event.succeeded())
                    && bindings.bind(&event.model, &sent, likeness)
            })
        })?;
        Some((turn, sent))
    }

    /// Two patches are the same if they make the same model.
    fn recorded_change(
        &mut self,
        schema: &Schema,
        caller: &Place,
        call: &Call,
    ) -> Result<Option<(Turn, Value)>, Exception> {
        let address = self.resolve(schema, caller, call.required("Identifier")?)?;
        let Some(stored) = self.store.get(&address) else { return Ok(None) };
        let read = self.report(schema, stored);
        let is_about = |event: &Event, verb| {
            (event.call == verb && event.type_name == schema.name)
                && event.identifier.as_ref() == Some(&address.identifier)
        };
        if call.operation == Operation::Delete {
            return Ok(self.replay.take(|event, _| is_about(event, Verb::Delete)).zip(Some(read)));
        }
        let Ok(sent) = patch::unrestricted(&read, call.required("PatchDocument")?) else {
            return Ok(None);
        };
        let turn = self.replay.take(|event, bindings| {
            is_about(event, Verb::Update)
                && (event.patched(&read))
                    .is_some_and(|recorded| bindings.bind(&recorded, &sent, Likeness::Same))
        });
        Ok(turn.zip(Some(sent)))
    }

    fn seed(&mut self, schema: &Schema, region: &str, identifier: &str, reads: VecDeque<Event>) {
        let mut model = json!({});
        for (part, text) in schema.identifier.iter().zip(identifier.split('|')) {
            part.set(&mut model, text.into());
        }
        let first = reads.iter().find(|read| read.succeeded());
        let model = first.map_or(model, |read| read.properties.clone());
        let place = Place::region(region);
        let resource = self.recorded_resource(schema, &place, model, reads);
        self.store.set(&self.address(schema, &place, identifier), Some(resource));
    }

    fn recorded_resource(
        &mut self,
        schema: &Schema,
        place: &Place,
        mut model: Value,
        reads: VecDeque<Event>,
    ) -> Resource {
        schema.write_only.iter().for_each(|pointer| pointer.remove(&mut model));
        Resource { recorded: Some(reads), ..self.new_resource(schema, place, model) }
    }
}

fn exception(event: &Event) -> Exception {
    Exception::new(&event.code, &event.message)
}
