//! Opens a value with its private state, and stores it again.

use super::compare::{Comparison, Whole};
use super::memory::{History, Memory};
use super::node::{NULL, Node, Owner};
use super::plan::adoption;
use super::{Answer, Engine, Opened, Stored, refresh, review};
use crate::diagnostic::Diagnostic;
use crate::value::Value;

impl Engine<'_> {
    pub(super) fn open_state(&self, state: &Stored) -> Answer<Opened> {
        let memory = Memory::of(&state.private)?;
        let mut opened = self.open(&state.value, memory.as_ref());
        let root = self.root();
        let whole = Whole::new(root, &NULL);
        let comparison = Comparison::of_state(&whole);
        let Some(memory) = memory else {
            review::presume(comparison, root, &mut opened.node);
            return Ok(opened);
        };
        review::update_notes(comparison, root, &mut opened.node);
        if memory.is_of_first_edition() {
            refresh::hold_to_resets(comparison, root, &mut opened.node);
        }
        Ok(opened)
    }

    /// Opens a plan and the state that it started from.
    pub(super) fn open_plan(
        &self,
        planned: &Stored,
        prior: Option<&Value>,
    ) -> Answer<(Opened, Opened)> {
        let memory = memory_of_plan(planned)?;
        let after = self.open(&planned.value, Some(&memory));
        let Some(prior) = prior else { return Ok((after, Opened::default())) };
        let mut before = self.open(prior, memory.before.as_deref());
        if before.history.is_trusting {
            adoption::adopt_secrets(self.root(), &after.node, &mut before.node);
        }
        Ok((after, before))
    }

    /// The state that a plan started from, as it was stored.
    pub(super) fn open_before(&self, planned: &Stored, prior: &Value) -> Answer<Opened> {
        Ok(self.open(prior, memory_of_plan(planned)?.before.as_deref()))
    }

    /// Without a memory of ours, the value is as good as imported.
    fn open(&self, value: &Value, memory: Option<&Memory>) -> Opened {
        let (own, blank) = (self.resource.own, Memory::default());
        let mut node = Node::from(value);
        memory.unwrap_or(&blank).notes.annotate(self.root(), &mut node, Owner::Service);
        Opened {
            node,
            history: memory.map_or_else(History::of_import, Memory::history),
            provided: memory.unwrap_or(&blank).default_tags.clone(),
            all_tags: own.all_tags.map_or(Value::Null, |name| value.get(name).clone()),
            managed_attributes: value.get(own.managed_attributes).clone(),
        }
    }

    /// `before` is the state that a plan starts from.
    pub(super) fn store(&self, opened: &Opened, before: Option<&Opened>) -> Stored {
        let remember = |it: &Opened| {
            Memory::new(self.root(), &it.node, it.history.clone(), it.provided.clone())
        };
        let mut memory = remember(opened);
        memory.before = before.map(|before| Box::new(remember(before)));

        let mut value = Value::from(&opened.node);
        value.set(self.resource.own.managed_attributes, opened.managed_attributes.clone());
        if let Some(name) = self.resource.own.all_tags {
            value.set(name, opened.all_tags.clone());
        }
        Stored { value, private: memory.store() }
    }
}

fn memory_of_plan(planned: &Stored) -> Answer<Memory> {
    Memory::of(&planned.private)?.ok_or_else(|| {
        Diagnostic::error(
            "The plan is not this provider's",
            "It lacks the private state that applying it needs. Plan again.",
        )
    })
}
