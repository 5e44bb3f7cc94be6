//! Why two scalars or two JSON texts that differ are the same value.

use super::json::{self, Tolerance};
use super::reason::Reason;
use super::{Comparison, Mode, text, transform};
use crate::engine::document::{Document, Numeral};
use crate::engine::node::{Data, Node, Owner, Report};
use crate::engine::site::Site;
use crate::engine::{convert, likeness};
use crate::value::Value;

impl<'a> Comparison<'a> {
    /// `None` when they are two values.
    pub fn excuse(self, site: Site, ours: &'a Node, theirs: &Node) -> Option<Reason> {
        if let (Data::Scalar(Value::Number(a)), Data::Scalar(Value::Number(b))) =
            (&ours.data, &theirs.data)
            && Numeral::from(a).has_value_of(&b.into())
        {
            return Some(Reason::SameNumber);
        }
        match self.mode {
            Mode::Read => self.excuse_read(site, ours, theirs),
            Mode::Edit | Mode::Adoption => self.excuse_edit(site, ours, theirs),
        }
    }

    fn excuse_read(self, site: Site, state: &'a Node, live: &Node) -> Option<Reason> {
        let (Some(ours), Some(theirs)) = (state.as_str(), live.as_str()) else {
            return self.by_transform(site, state, live);
        };
        match &state.note.report {
            Some(known) if text::is_noted(site, known, ours, theirs) => {
                return Some(Reason::SeenBefore);
            }
            // A bare id stood for one ARN. It does not also stand for another account's.
            Some(Report::Spelled(known)) if likeness::are_rival_arns(known, theirs) => return None,
            _ => {}
        }
        let reason = text::by_place(site, ours, theirs, Tolerance::Read)
            .or_else(|| self.by_transform(site, state, live));
        // A text that the service has echoed stays exact, unless nobody can have changed it.
        let was_echoed = state.note.owner == Owner::User && state.note.report.is_none();
        if reason.is_some() || (self.is_of_state && was_echoed && !site.is_create_only()) {
            return reason;
        }
        text::by_form(site, ours, theirs, Tolerance::Read)
    }

    /// Judges an edit against what the service last reported.
    fn excuse_edit(self, site: Site, config: &'a Node, prior: &Node) -> Option<Reason> {
        let was_sent = prior.note.owner == Owner::User;
        let (Some(new), Some(old)) = (config.as_str(), prior.as_str()) else {
            // A transform may map several numbers to one, but a user who changes one means it.
            return if was_sent { None } else { self.by_transform(site, config, prior) };
        };
        let report = prior.note.report.as_ref();
        if report.is_some_and(|report| text::is_as_reported(site, new, old, report)) {
            return Some(Reason::SeenBefore);
        }
        if likeness::are_rival_arns(new, old) {
            return None;
        }
        let reported = match report {
            Some(Report::Spelled(reported)) => reported,
            _ => old,
        };
        let is_rewritten =
            prior.note.written.as_ref().is_some_and(|it| *it != site.fingerprint(config));
        let reason = if was_sent || is_rewritten {
            text::excuse_edit(site, new, old, report)
        } else {
            // State that we never sent holds the service's own words, which a guess may excuse.
            let tolerance =
                if self.mode == Mode::Adoption { Tolerance::Read } else { Tolerance::Imported };
            text::by_place(site, new, reported, tolerance)
                .or_else(|| text::by_form(site, new, reported, tolerance))
        };
        reason.or_else(|| self.by_transform(site, config, &Node::from(&Value::from(reported))))
    }

    fn by_transform(self, site: Site, ours: &Node, theirs: &Node) -> Option<Reason> {
        if self.is_transformed(site, ours, theirs) { Some(Reason::Transform) } else { None }
    }

    /// Whether the attribute's transform turns our value into theirs. The format does not say
    /// whether its names start at the property's parent or at the model's root, and schemas do both.
    pub fn is_transformed(self, site: Site, ours: &Node, theirs: &Node) -> bool {
        let Some(source) = site.transform() else { return false };
        if !ours.is_known() || theirs.is_null() {
            return false;
        }
        // A guess about order may excuse a list that the service wrote.
        let is_read_list = theirs.elements().iter().any(|each| each.note.owner != Owner::User);
        let tolerance = if is_read_list { Tolerance::Imported } else { Tolerance::Exact };
        let reported = convert::write(site, theirs);
        let fits = |result: &Document| {
            let converted = convert::write(site, &convert::read(site, result));
            json::agree(site, &converted, &reported, tolerance)
                || (self.mode == Mode::Read
                    && transform::matches_as_pattern(result, ours.as_str(), &reported))
        };
        if self.is_of_literal {
            return transform::results_alone(source, site, ours).iter().any(fits);
        }
        let (parent, object) = self.parent;
        (!parent.is_root() && transform::results(source, parent, object).iter().any(fits))
            || self.whole.results(source).iter().any(fits)
    }
}
