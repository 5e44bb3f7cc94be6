//! Applying a plan: what is sent, and the state that follows.

use serde_json::Value as Json;

use super::compare::{Comparison, Mode, Whole};
use super::document::Document;
use super::plan::managed;
use super::settle::{self, Sides};
use super::update::patch::{self, Patch};
use super::update::refusals::{Part, Refusals};
use super::update::sieve::{Sieve, attribute_path};
use super::update::target;
use super::{Answer, Engine, Opened, Stored, attempt, refresh};
use crate::diagnostic::Diagnostic;
use crate::value::Value;

#[derive(Debug)]
pub struct Update {
    pub patch: Patch,
    /// Names what the patch leaves out because the service refused it.
    pub warning: Option<Diagnostic>,
}

/// What follows a refused update.
#[derive(Debug)]
pub enum Next {
    /// These give another patch.
    Retry(Refusals),
    /// Only leaving out somebody's values could help. The text says how to allow that.
    Ask(String),
    GiveUp,
}

impl Engine<'_> {
    /// The model that a create sends.
    pub fn creation(&self, planned: &Stored) -> Answer<Document> {
        let (planned, _) = self.open_plan(planned, None)?;
        let mut model = target::for_create(self.root(), &planned.node);
        if let Some(tagging) = self.tagging() {
            tagging.restore(&mut model, &planned.provided, &Document::Null, |_| false);
        }
        Ok(model)
    }

    /// What an update sends, built against a fresh read. `None` when nothing changes there.
    pub fn update(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        refusals: &Refusals,
    ) -> Answer<Option<Update>> {
        let engine = self.at_home_of(planned);
        let (planned, prior) = engine.open_plan(planned, Some(prior))?;
        let mut sieve = Sieve::new(engine.root(), refusals, &prior.history.filled);
        let patch = engine.build_patch(&planned, &prior, &live.into(), &mut sieve);
        Ok(patch.map(|patch| Update { patch, warning: sieve.warning() }))
    }

    /// The patch that an update would send if the read equalled the prior state.
    pub fn foreseen_patch(&self, prior: &Value, planned: &Stored) -> Answer<Option<Patch>> {
        let engine = self.at_home_of(planned);
        let (planned, prior) = engine.open_plan(planned, Some(prior))?;
        let live = engine.document(&refresh::adopt(engine.root(), &prior.node));
        Ok(engine.build_patch(&planned, &prior, &live, &mut Sieve::open(engine.root())))
    }

    /// What to do when the service has refused that update with this message.
    pub fn after_refusal(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        refusals: &Refusals,
        message: &str,
    ) -> Answer<Next> {
        let engine = self.at_home_of(planned);
        let (planned, prior) = engine.open_plan(planned, Some(prior))?;
        let (root, live, filled) = (engine.root(), Document::from(live), &prior.history.filled);
        let mut sieve = Sieve::new(root, refusals, filled).listing();
        let refused = engine.build_patch(&planned, &prior, &live, &mut sieve);
        let parts = sieve.parts.unwrap_or_default();
        let first_that_helps = |may_go: &dyn Fn(&Part) -> bool| {
            refusals.steps(message, &parts, may_go).into_iter().find(|step| {
                let mut sieve = Sieve::new(root, step, filled);
                let patch = engine.build_patch(&planned, &prior, &live, &mut sieve);
                patch.is_some() && patch != refused
            })
        };

        let path_of = |part: &Part| attribute_path(root, &part.path);
        let may_go = |part: &Part| part.is_spare_after(message) || engine.may_drop(&path_of(part));
        if let Some(next) = first_that_helps(&may_go) {
            return Ok(Next::Retry(next));
        }
        let Some(lossy) = first_that_helps(&|_| true) else { return Ok(Next::GiveUp) };
        let paths: Vec<_> = lossy.left_out.difference(&refusals.left_out).map(path_of).collect();
        let names: Vec<_> = paths.iter().map(ToString::to_string).collect();
        Ok(Next::Ask(format!(
            "The service may take the update without {}, which the resource has and its \
             configuration does not set. Leaving a value out may delete it, so the provider has \
             not tried. Set it in the configuration, or allow that:\n\n{}",
            names.join(" and "),
            engine.lines_that_allow(&paths),
        )))
    }

    /// The state after a create or an update, given the read that followed it. For an update,
    /// `prior` is the state before, and the read that the update was built on.
    pub fn settle(
        &self,
        prior: Option<(&Value, &Json)>,
        planned: &Stored,
        live: &Json,
    ) -> Answer<(Stored, Vec<Diagnostic>)> {
        let engine = self.at_home_of(planned);
        let (mut state, before) = engine.open_plan(planned, prior.map(|(state, _)| state))?;
        let found = prior.map_or(Document::Null, |(_, found)| found.into());
        let warnings = engine.take_in(&mut state, &before, &found, &live.into());
        Ok((engine.store_applied(state), warnings))
    }

    /// The same where no read could be had: what was planned, with null for the rest.
    pub fn settle_without_read(&self, prior: Option<&Value>, planned: &Stored) -> Answer<Stored> {
        let (mut state, before) = self.open_plan(planned, prior)?;
        state.node = settle::as_planned(&state.node);
        match prior {
            Some(_) => settle::presume_unseen(self.root(), &mut state.node, &before.node),
            None => state.history.awaits_read = true,
        }
        Ok(self.store_applied(state))
    }

    /// A patch that tries the empty value wherever the read after an update shows that the service
    /// ignored a removal.
    pub fn clearing(
        &self,
        (prior, found): (&Value, &Json),
        planned: &Stored,
        live: &Json,
        refusals: &Refusals,
    ) -> Answer<Option<Patch>> {
        let engine = self.at_home_of(planned);
        let (planned, before) = engine.open_plan(planned, Some(prior))?;
        let (mut state, live) = (planned.clone(), Document::from(live));
        engine.take_in(&mut state, &before, &found.into(), &live);
        let mut cleared = state.clone();
        settle::empty_what_stayed(engine.root(), &planned.node, &mut cleared.node);
        let mut sieve = Sieve::new(engine.root(), refusals, &before.history.filled);
        Ok(engine.build_patch(&cleared, &state, &live, &mut sieve))
    }

    /// The state after an update that failed, and that may have had its effect all the same.
    pub fn attempted(&self, prior: &Value, planned: &Stored) -> Answer<Stored> {
        let (root, mut state) =
            (self.at_home_of(planned).root(), self.open_before(planned, prior)?);
        let (planned, _) = self.open_plan(planned, None)?;
        state.history.attempted.extend(attempt::places(root, &planned.node, &state.node));
        let default_tags = planned.provided.keys().map(|key| self.place_of_default_tag(key));
        state.history.attempted.extend(default_tags);
        let whole = Whole::new(root, &planned.node);
        let comparison = Comparison::new(Mode::Edit, &whole);
        attempt::record(comparison, root, &planned.node, &mut state.node);
        Ok(self.store(&state, None))
    }

    fn build_patch(
        &self,
        planned: &Opened,
        prior: &Opened,
        live: &Document,
        sieve: &mut Sieve,
    ) -> Option<Patch> {
        let root = self.root();
        let has_strays =
            !attempt::unseen_strays(root, &prior.history.attempted, &planned.node).is_empty();
        let is_same = planned.node.is_identical(&prior.node) && planned.provided == prior.provided;
        if is_same && !has_strays {
            return None;
        }
        let target = self.update_tags(planned, prior, live, |visible| {
            target::for_update(root, &planned.node, &prior.node, visible, sieve)
        });
        if !target.is_needed && !has_strays {
            return None;
        }
        match patch::between(root, live, &target.model, !sieve.refusals.is_plain) {
            None if target.removes_unseen || has_strays => patch::without_effect(root, live),
            patch => patch,
        }
    }

    /// Makes a plan into the state that a read shows, and gives the warnings.
    pub(super) fn take_in(
        &self,
        state: &mut Opened,
        before: &Opened,
        found: &Document,
        live: &Document,
    ) -> Vec<Diagnostic> {
        let missing_tags = self.settle_tags(state, before, live);
        let [found, live] = [found, live].map(|read| self.without_others_tags(state, before, read));
        let sides =
            Sides { planned: &state.node, before: &before.node, found: &found, live: &live };
        let (settled, warnings) =
            settle::settle(self.root(), sides, &mut state.history.filled, &missing_tags);
        state.node = settled;
        state.history.awaits_read = false;
        warnings
    }

    fn store_applied(&self, mut state: Opened) -> Stored {
        if !state.all_tags.is_known() {
            state.all_tags = self.all_tags(&state);
        }
        if !state.managed_attributes.is_known() {
            state.managed_attributes = managed::names(&state.node, Default::default());
        }
        self.store(&state, None)
    }
}
