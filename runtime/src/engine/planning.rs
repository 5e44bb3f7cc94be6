//! A plan, as a list of passes.

use super::compare::{Comparison, Mode, Whole};
use super::node::{NULL, Node};
use super::plan::notice::Notice;
use super::plan::{self, adoption, dependents, foresight, managed, unknowns};
use super::site::Site;
use super::{Answer, Engine, Opened, Stored, attempt, counterparts};
use crate::diagnostic::{Diagnostic, Path};
use crate::value::Value;

#[derive(Debug)]
pub struct Plan {
    pub planned: Stored,
    /// The attributes that force replacement.
    pub replace: Vec<Path>,
    pub warnings: Vec<Diagnostic>,
    /// A configured collection is planned neither as it is written nor as state has it, which
    /// Terraform takes only from a provider that declares the legacy type system.
    pub departs_from_config: bool,
}

impl Engine<'_> {
    /// Plans an update, or a create when there is no prior state.
    pub fn plan(&self, config: &Value, prior: Option<&Stored>) -> Answer<Plan> {
        let engine = prior.map_or(*self, |prior| self.at_home_of(prior));
        let stored = prior.map(|prior| engine.open_state(prior)).transpose()?;
        let config = Node::from(config);
        let whole = Whole::new(engine.root(), &config);
        let mut draft = Draft::new(engine, &whole, stored.clone().unwrap_or_default());

        draft.adopt_secrets();
        draft.plan_attributes();
        draft.plan_tags();
        draft.forget_what_the_service_works_out();
        draft.foresee_the_update()?;
        draft.leave_open_what_unknown_values_decide();
        if draft.may_be_empty() {
            draft.record_ownership();
            draft.take_back_a_failed_update();
        }

        let Draft { after, replace, warnings, departs_from_config, .. } = draft;
        let planned = engine.store(&after, stored.as_ref());
        Ok(Plan { planned, replace, warnings, departs_from_config })
    }

    /// For each path in a plan, the path in the configuration that it was planned from, and the
    /// path in the prior state that it continues.
    pub fn counterparts(
        &self,
        config: &Value,
        prior: Option<&Value>,
        planned: &Stored,
        paths: &[Path],
    ) -> Answer<Vec<(Path, Option<Path>)>> {
        let (after, before) = self.open_plan(planned, prior)?;
        let (root, config) = (self.at_home_of(planned).root(), Node::from(config));
        let whole = Whole::new(root, &config);
        let comparison = Comparison::new(Mode::Edit, &whole);
        let find = |path| {
            let written = counterparts::in_config(comparison, root, &config, &after.node, path);
            let earlier = counterparts::in_prior(comparison, root, &before.node, &after.node, path);
            (written, prior.and(earlier))
        };
        Ok(paths.iter().map(find).collect())
    }
}

struct Draft<'a> {
    engine: Engine<'a>,
    root: Site,
    comparison: Comparison<'a>,
    config: &'a Node,
    /// Null before a create.
    before: Opened,
    after: Opened,
    adopts_secrets: bool,
    replace: Vec<Path>,
    warnings: Vec<Diagnostic>,
    departs_from_config: bool,
}

impl<'a> Draft<'a> {
    fn new(engine: Engine<'a>, config: &'a Whole<'a>, before: Opened) -> Self {
        let mut after = Opened {
            history: before.history.clone(),
            managed_attributes: before.managed_attributes.clone(),
            ..Opened::default()
        };
        after.history.is_trusting = false;
        after.history.attempted.clear();
        Self {
            engine,
            root: config.site,
            comparison: Comparison::new(Mode::Edit, config),
            config: config.node,
            before,
            after,
            adopts_secrets: false,
            replace: Vec::new(),
            warnings: Vec::new(),
            departs_from_config: false,
        }
    }

    fn adopt_secrets(&mut self) {
        if self.before.history.is_trusting {
            let adopted = adoption::adopt_secrets(self.root, self.config, &mut self.before.node);
            self.adopts_secrets = !adopted.is_empty();
            self.warnings.extend(adopted.into_iter().map(|it| Notice::SecretAdopted.warning(it)));
        }
    }

    fn plan_attributes(&mut self) {
        let Self { comparison, root, config, .. } = *self;
        let (prior, is_trusting) = (&self.before.node, self.before.history.is_trusting);
        comparison.log_excuses(self.engine.resource.type_name, root, config, prior);
        let outcome = plan::plan(comparison, root, config, prior, is_trusting);
        (self.after.node, self.replace) = (outcome.planned, outcome.replace);
        self.warnings.extend(outcome.warnings);
    }

    fn plan_tags(&mut self) {
        let Some(tagging) = self.engine.tagging() else { return };
        let config = self.engine.document(self.config);
        let prior = if self.is_create() { None } else { Some(&self.before) };
        self.after.all_tags =
            self.engine.plan_tags(tagging, &config, prior, &mut self.after, &mut self.warnings);
    }

    fn forget_what_the_service_works_out(&mut self) {
        if !self.is_update() {
            return;
        }
        let tags = self.engine.resource.tags.as_ref();
        let update = dependents::Update {
            comparison: self.comparison,
            is_trusting: self.before.history.is_trusting,
            retagged: if self.retags() { tags.map(|tags| tags.path) } else { None },
        };
        let (planned, prior) = (&mut self.after.node, &self.before.node);
        update.follow_links(self.root, planned, prior);
        dependents::forget_absent_values(self.root, planned, prior);
        dependents::forget_changing_values(self.root, planned);
    }

    /// Fails if the update would lose a value that no read shows.
    fn foresee_the_update(&mut self) -> Answer<()> {
        if !self.is_update() || !self.replace.is_empty() {
            return Ok(());
        }
        let (planned, prior) = (&self.after.node, &self.before.node);
        let is_certain = self.retags() || !self.config.is_known();
        let Some(mut foreseen) = foresight::update(self.root, planned, prior, is_certain) else {
            return Ok(());
        };
        self.warnings.extend(foreseen.warnings);
        foreseen.left_out.retain(|path| !self.engine.may_drop(path));
        if !foreseen.left_out.is_empty() {
            return Err(foresight::cannot_carry(&self.engine, &foreseen.left_out));
        }
        if !self.before.history.imported {
            return Ok(());
        }
        self.after.history.imported = false;
        let mut at_risk = foresight::values_at_risk(self.root, planned, prior);
        at_risk.retain(|path| !self.engine.may_drop(path));
        if at_risk.is_empty() { Ok(()) } else { Err(foresight::would_drop(&self.engine, &at_risk)) }
    }

    fn leave_open_what_unknown_values_decide(&mut self) {
        let (planned, prior) = (&mut self.after.node, &self.before.node);
        unknowns::leave_open(self.comparison, self.root, self.config, planned, prior);
        self.departs_from_config =
            unknowns::departs_from_config(self.root, self.config, planned, prior);
    }

    /// Terraform drops the private state of an empty plan, so a plan that changes nothing but who
    /// owns a value changes the attribute that is there for that.
    fn record_ownership(&mut self) {
        let Self { comparison, root, config, before, after, .. } = &*self;
        let (root, is_first) = (*root, before.history.is_trusting);
        let ownership = managed::Ownership { comparison: *comparison, history: &before.history };
        if !config.is_known() || !after.all_tags.is_known() {
            // The plan that the apply makes may be empty, and must not contradict this one.
            if is_first || ownership.may_change(root, config, &before.node) {
                self.after.managed_attributes = Value::Unknown;
            }
            return;
        }
        let changes = ownership.changes(root, &after.node, &before.node);
        if after.node.is_identical(&before.node) && (is_first || !changes.is_empty()) {
            let names = managed::names(&after.node, changes);
            let is_new = names != before.managed_attributes;
            self.after.managed_attributes = if is_new { names } else { Value::Unknown };
        }
    }

    /// State cannot show a write-only value that a failed update may have left, and nor can a diff.
    fn take_back_a_failed_update(&mut self) {
        let (root, attempted) = (self.root, &self.before.history.attempted);
        let strays = attempt::unseen_strays(root, attempted, &self.after.node);
        // Once it is known, a value may turn out to be null.
        let may_have_strays =
            !self.config.is_known() && !attempt::unseen_strays(root, attempted, &NULL).is_empty();
        if may_have_strays || !strays.is_empty() {
            self.after.managed_attributes = Value::Unknown;
        }
        self.warnings.extend(strays.into_iter().map(|path| Notice::Attempted.warning(path)));
    }

    fn may_be_empty(&self) -> bool {
        !self.is_create()
            && !self.adopts_secrets
            && (!self.retags() || !self.after.all_tags.is_known())
            && unknowns::fits(self.root, &self.after.node, &self.before.node)
    }

    fn is_create(&self) -> bool {
        self.before.node.is_null()
    }

    fn retags(&self) -> bool {
        self.after.all_tags != self.before.all_tags
    }

    fn is_update(&self) -> bool {
        let changes = self.retags() || !self.after.node.is_identical(&self.before.node);
        !self.is_create() && self.engine.resource.updatable && changes
    }
}
