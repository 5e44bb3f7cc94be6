//! The one equivalence that read, plan and patch share.

mod extras;
mod json;
mod jsonata;
mod policy;
mod text;
mod transform;

pub use self::extras::{extra_id, is_hidden, is_unconfigured_setting, noted_id};
pub use self::json::{Tolerance, agree as documents_agree};
pub use self::transform::Whole;
use super::document::{Document, Numeral};
use super::node::{Data, NULL, Node, Origin, Owner, Report};
use super::pairing::{self, Pairs};
use super::site::{Kind, Site};
use super::{convert, likeness};
use crate::schema::Spelling;
use crate::schema::Trust;
use crate::value::Value;

/// What "ours" and "theirs" are in a comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A configuration against state: may the plan keep the state?
    Edit,
    /// The same, but state may lack what a read would not have shown: is this the same element?
    Adoption,
    /// State against a read: is this free of drift?
    Report,
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    mode: Mode,
    /// Our whole resource and our nearest object, which are what transforms refer to.
    whole: &'a Whole<'a>,
    parent: (Site, &'a Node),
}

impl<'a> Comparison<'a> {
    pub fn new(mode: Mode, whole: &'a Whole<'a>) -> Self {
        Self { mode, whole, parent: (whole.site, whole.node) }
    }

    pub fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// The comparison for the members of one of our objects.
    pub fn within(self, site: Site, ours: &'a Node) -> Self {
        Self { parent: (site, ours), ..self }
    }

    pub fn agrees(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        if site.read_only || (site.write_only && self.mode == Mode::Report) {
            return true;
        }
        match (&ours.data, site.kind()) {
            (Data::Unknown, _) => self.mode == Mode::Report,
            (Data::Null, _) => {
                self.mode == Mode::Report || self.may_stay_unconfigured(site, theirs)
            }
            _ if theirs.is_null() => self.may_be_absent(site, ours),
            (_, Kind::Leaf) => self.leaves_agree(site, ours, theirs),
            (_, Kind::Object(_)) => {
                let inner = self.within(site, ours);
                site.members().all(|(each, site)| {
                    inner.agrees(site, ours.get(each.name), theirs.get(each.name))
                }) || self.is_transformed(site, ours, theirs)
            }
            (_, Kind::Map) => {
                self.maps_agree(site, ours, theirs) || self.is_transformed(site, ours, theirs)
            }
            (_, Kind::List) => {
                self.lists_agree(site, ours, theirs) || self.is_transformed(site, ours, theirs)
            }
        }
    }

    /// Whether the value is the attribute's default.
    pub fn is_default(self, site: Site, node: &Node) -> bool {
        let Some(default) = convert::default(site) else { return false };
        self.with_mode(Mode::Edit).agrees(site, &default, node)
    }

    fn may_stay_unconfigured(self, site: Site, prior: &Node) -> bool {
        match prior.note.owner {
            _ if prior.is_null() => true,
            Owner::Service => true,
            Owner::Default => site.holds_create_only(prior) || self.is_default(site, prior),
            Owner::User | Owner::Adopted => {
                match site.attribute().and_then(|attribute| attribute.default) {
                    Some(_) => self.is_default(site, prior),
                    None => site.is_blank(prior),
                }
            }
        }
    }

    fn may_be_absent(self, site: Site, ours: &'a Node) -> bool {
        // Terraform does not let a plan keep null in place of a configured value.
        if self.mode == Mode::Edit {
            return false;
        }
        let unseen = |site, part| self.agrees(site, part, &NULL);
        ours.is_omitted()
            || site.write_only
            || (site.table.is_not_read_back && self.mode == Mode::Report)
            || site.is_blank(ours)
            || self.is_default(site, ours)
            || match site.kind() {
                Kind::Leaf => false,
                // An empty object that the service used to report has gone.
                Kind::Object(_) if ours.is_empty() => self.mode == Mode::Adoption,
                Kind::Object(_) => {
                    site.members().all(|(attribute, site)| unseen(site, ours.get(attribute.name)))
                }
                Kind::List | Kind::Map => {
                    ours.children().all(|child| unseen(site.element(), child))
                }
            }
    }

    fn maps_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        ours.members().all(|(key, entry)| self.agrees(site.element(), entry, theirs.get(key)))
            && theirs.members().all(|(key, entry)| {
                entry.is_null()
                    || !ours.get(key).is_null()
                    || self.is_spare(site, ours, Some(key), entry)
            })
    }

    /// Whether an entry that only they have is the service's own.
    fn is_spare(self, site: Site, ours: &Node, key: Option<&str>, entry: &Node) -> bool {
        match self.mode {
            Mode::Report => is_hidden(site, ours, key, entry),
            _ => is_unconfigured_setting(site, entry),
        }
    }

    fn lists_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        let pairs = self.matches(site, ours, theirs);
        let spare = |extra| self.is_spare(site, ours, None, extra);
        pairs
            .ours_alone()
            .into_iter()
            .all(|index| self.agrees(site.element(), &ours.elements()[index], &NULL))
            && pairs.theirs_alone().into_iter().all(|index| spare(&theirs.elements()[index]))
            && (pairs.keeps_order() || !self.order_matters(site, ours, theirs))
    }

    pub fn order_matters(self, site: Site, ours: &Node, theirs: &Node) -> bool {
        let state = if self.mode == Mode::Report { ours } else { theirs };
        let is_edit = self.mode != Mode::Report && state.note.owner == Owner::User;
        state.note.report != Some(Report::Reordered)
            && match site.unordered() {
                Some(Trust::Fact) => false,
                Some(Trust::Guess) => is_edit,
                // After an import, the order may be the service's own, and that is no reason to replace.
                None => is_edit || self.mode == Mode::Report || !site.is_create_only(),
            }
    }

    /// Pairs the elements that agree.
    pub fn matches(self, site: Site, ours: &'a Node, theirs: &Node) -> Pairs {
        let (ours, theirs) = (ours.elements(), theirs.elements());
        let element = site.element();
        let agree = |a: usize, b: usize| self.agrees(element, &ours[a], &theirs[b]);
        let same = |a: usize, b: usize| ours[a].is_identical(&theirs[b]) && agree(a, b);
        Pairs::none(ours.len(), theirs.len())
            .by_key(|a| ours[a].digest(), |b| theirs[b].digest(), same)
            .maximum([ours, theirs], agree)
    }

    /// Pairs the elements that agree, and then those that look like one element changed.
    pub fn pairs(self, site: Site, ours: &'a Node, theirs: &Node) -> Pairs {
        let (left, right, element) = (ours.elements(), theirs.elements(), site.element());
        let mut pairs = self.matches(site, ours, theirs);
        if self.mode == Mode::Edit {
            pairs = pairs.first_fit([left, right], |a, b| {
                self.with_mode(Mode::Adoption).agrees(element, &left[a], &right[b])
            });
        }
        pairs.closest([left, right], |a, b| {
            let hidden = self.mode == Mode::Report && is_hidden(site, ours, None, &right[b]);
            let same_key = || extra_id(site, &left[a]) == extra_id(site, &right[b]);
            pairing::resemblance(element, &left[a], &right[b]).filter(|_| !hidden || same_key())
        })
    }

    /// Pairs a planned list with the one in state, as the plan did.
    pub fn origins(self, site: Site, planned: &'a Node, prior: &Node) -> Pairs {
        let origin = |index: usize| planned.elements()[index].note.origin;
        if (0..planned.elements().len()).all(|index| origin(index).is_none()) {
            return self.with_mode(Mode::Edit).pairs(site, planned, prior);
        }
        Pairs::none(planned.elements().len(), prior.elements().len()).by_choice(
            |ours| match origin(ours)? {
                Origin::Index(theirs) => Some(theirs),
                Origin::New => None,
            },
        )
    }

    fn leaves_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        if ours.is_identical(theirs) {
            return true;
        }
        match (&ours.data, &theirs.data) {
            (Data::Scalar(Value::Number(a)), Data::Scalar(Value::Number(b)))
                if Numeral::from(a).has_value_of(&b.into()) =>
            {
                true
            }
            _ if self.mode == Mode::Report => self.is_reported_as(site, ours, theirs),
            _ => self.is_no_edit(site, ours, theirs),
        }
    }

    fn is_reported_as(self, site: Site, state: &'a Node, live: &Node) -> bool {
        let (Some(ours), Some(theirs)) = (state.as_str(), live.as_str()) else {
            return self.is_transformed(site, state, live);
        };
        match &state.note.report {
            Some(known) if *known == text::spelling(site, theirs) => true,
            // A bare id stood for one ARN. It does not also stand for another account's.
            Some(Report::Spelled(known)) if likeness::are_rival_arns(known, theirs) => false,
            _ => {
                text::may_be_reported_as(site, ours, theirs, Tolerance::Report)
                    || self.is_transformed(site, state, live)
            }
        }
    }

    /// Judges an edit against what the service last reported.
    fn is_no_edit(self, site: Site, config: &'a Node, prior: &Node) -> bool {
        let was_sent = prior.note.owner == Owner::User;
        let (Some(new), Some(old)) = (config.as_str(), prior.as_str()) else {
            // A transform may map several numbers to one, but a user who changes one means it.
            return !was_sent && self.is_transformed(site, config, prior);
        };
        let report = prior.note.report.as_ref();
        if report.is_some_and(|report| text::is_as_reported(site, new, old, report)) {
            return true;
        }
        let reported = match report {
            Some(Report::Spelled(reported)) => reported,
            _ => old,
        };
        let tolerance =
            if self.mode == Mode::Adoption { Tolerance::Report } else { Tolerance::Imported };
        // State that we never sent holds the service's own words, which a guess may excuse.
        let is_rewritten =
            prior.note.written.as_ref().is_some_and(|it| *it != site.fingerprint(config));
        let is_alike = if was_sent || is_rewritten {
            text::is_no_edit(site, new, old, report)
        } else {
            text::may_be_reported_as(site, new, reported, tolerance)
        };
        let has_transform = site.attribute().is_some_and(|each| each.transform.is_some());
        (is_alike || has_transform)
            && !likeness::are_rival_arns(new, old)
            && (is_alike || self.is_transformed(site, config, &Node::from(&Value::from(reported))))
    }

    /// Whether the attribute's transform turns our value into theirs. The format does not say
    /// whether its names start at the property's parent or at the model's root, and schemas do both.
    pub fn is_transformed(self, site: Site, ours: &Node, theirs: &Node) -> bool {
        let Some(source) = site.attribute().and_then(|attribute| attribute.transform) else {
            return false;
        };
        if !ours.is_known() || theirs.is_null() {
            return false;
        }
        let reported = convert::write(site, theirs);
        let fits = |result: &Document| {
            let converted = convert::write(site, &convert::read(site, result));
            json::agree(site, &converted, &reported, Tolerance::Exact)
                || (self.mode == Mode::Report
                    && transform::matches_as_pattern(result, ours.as_str(), &reported))
        };
        let (parent, object) = self.parent;
        (!parent.is_root() && transform::results(source, parent, object).iter().any(fits))
            || self.whole.results(source).iter().any(fits)
    }
}

/// How private state records the service's spelling of a string.
pub fn spelling(site: Site, reported: &Node) -> Option<Report> {
    Some(text::spelling(site, reported.as_str()?))
}

/// Whether the service may have put what an alias stands for in its place. Any key would pass, so
/// this can explain the read after a write and no other.
pub fn may_be_resolved(site: Site, sent: &Node, live: &Node) -> bool {
    site.table.spelling(Spelling::ArnOrId).is_some()
        && sent.as_str().zip(live.as_str()).is_some_and(|(a, b)| likeness::may_be_alias_of(a, b))
}
