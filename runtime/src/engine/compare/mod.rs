//! The one equivalence that read, plan and patch share.

mod excuses;
mod extras;
pub mod guesses;
mod json;
mod jsonata;
mod leaves;
mod policy;
mod reason;
mod text;
mod transform;

pub use self::extras::{
    entry_id, extra_id, is_hidden, is_unconfigured_setting, may_gain_entries, noted_id,
};
pub use self::json::{Tolerance, agree as documents_agree};
pub use self::transform::Whole;
use super::convert;
use super::document::Document;
use super::node::{Data, NULL, Node, Origin, Owner, Report};
use super::pairing::{self, Pairs};
use super::site::{Kind, Site};
use crate::schema::Trust;

/// What "ours" and "theirs" are in a comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A configuration against state: may the plan keep the state?
    Edit,
    /// The same, but state may lack what a read would not have shown: is this the same element?
    Adoption,
    /// State against a read: is this free of drift?
    Read,
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    mode: Mode,
    /// Ours is state, so a text that has no note of another spelling was echoed.
    is_of_state: bool,
    /// Ours is a default, a reset or a usual value, which the whole resource does not hold.
    is_of_literal: bool,
    /// Our whole resource and our nearest object, which are what transforms refer to.
    whole: &'a Whole<'a>,
    parent: (Site, &'a Node),
}

impl<'a> Comparison<'a> {
    pub fn new(mode: Mode, whole: &'a Whole<'a>) -> Self {
        Self {
            mode,
            is_of_state: false,
            is_of_literal: false,
            whole,
            parent: (whole.site, whole.node),
        }
    }

    /// For state against a later read.
    pub fn of_state(whole: &'a Whole<'a>) -> Self {
        Self { is_of_state: true, ..Self::new(Mode::Read, whole) }
    }

    pub fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    fn of_literal(self, mode: Mode) -> Self {
        Self { mode, is_of_literal: true, ..self }
    }

    /// The comparison for the members of one of our objects.
    pub fn within(self, site: Site, ours: &'a Node) -> Self {
        Self { parent: (site, ours), ..self }
    }

    pub fn agrees(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        if site.read_only || (site.write_only && self.mode == Mode::Read) {
            return true;
        }
        match (&ours.data, site.kind()) {
            (Data::Unknown, _) => self.mode == Mode::Read,
            (Data::Null, _) => self.mode == Mode::Read || self.may_stay_unconfigured(site, theirs),
            _ if theirs.is_null() => self.may_be_absent(site, ours),
            (_, Kind::Leaf) => {
                ours.is_identical(theirs) || self.excuse(site, ours, theirs).is_some()
            }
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
        self.of_literal(Mode::Edit).agrees(site, &default, node)
    }

    /// Whether the value is what a deleted line is planned back to.
    pub fn is_fallback(self, site: Site, node: &Node) -> bool {
        let Some(fallback) = convert::fallback(site) else { return false };
        self.of_literal(Mode::Edit).agrees(site, &fallback, node)
    }

    /// Whether the value is one that the service would have unasked.
    pub fn is_usual(self, site: Site, node: &Node) -> bool {
        let known = [site.table.usual, site.table.reset].into_iter().flatten();
        let mut known = known.map(|each| convert::read(site, &Document::from(*each)));
        let lenient = self.of_literal(Mode::Read);
        known.any(|usual| !usual.is_null() && lenient.agrees(site, &usual, node))
            || self.is_default(site, node)
    }

    /// Whether a read that reports this place has to show something of the configured value.
    pub fn must_show(self, site: Site, node: &Node) -> bool {
        let is_never_shown = site.is_unreported() || site.is_inert || site.table.has_twin();
        if is_never_shown || !node.is_configured() || node.is_empty() || self.is_usual(site, node) {
            return false;
        }
        match site.kind() {
            Kind::Leaf => !node.is_off() || site.attribute().is_none(),
            Kind::List => node.children().any(|each| self.must_show(site.element(), each)),
            _ => node.members().any(|(name, each)| self.must_show(site.child(name), each)),
        }
    }

    fn may_stay_unconfigured(self, site: Site, prior: &Node) -> bool {
        match prior.note.owner {
            _ if prior.is_null() => true,
            Owner::Service => true,
            Owner::Default => site.holds_create_only(prior) || self.is_near_fallback(site, prior),
            Owner::User | Owner::Adopted => match convert::fallback(site) {
                Some(_) => self.is_fallback(site, prior),
                None => site.is_blank(prior),
            },
        }
    }

    /// Whether the value is its fallback, but for the parts that may drift.
    fn is_near_fallback(self, site: Site, node: &Node) -> bool {
        // Each member of a reset has its own part of it, which those of a default have not.
        let is_by_member = matches!(site.kind(), Kind::Object(_))
            && site.table.reset.is_some()
            && site.default().is_none();
        let mut held = site.members().filter(|(_, member)| member.table.reset.is_some());
        site.may_drift()
            || self.is_fallback(site, node)
            || (is_by_member
                && held.all(|(each, member)| self.is_near_fallback(member, node.get(each.name))))
    }

    fn may_be_absent(self, site: Site, ours: &'a Node) -> bool {
        // Terraform does not let a plan keep null in place of a configured value.
        if self.mode == Mode::Edit {
            return false;
        }
        let unseen = |site, part| self.agrees(site, part, &NULL);
        ours.is_omitted()
            || site.write_only
            || (site.table.is_not_read_back && self.mode == Mode::Read)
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
            Mode::Read => is_hidden(site, ours, key, entry),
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
        let state = if self.mode == Mode::Read { ours } else { theirs };
        let is_edit = self.mode != Mode::Read && state.note.owner == Owner::User;
        state.note.report != Some(Report::Reordered)
            && match site.unordered() {
                Some(Trust::Fact) => false,
                Some(Trust::Guess) => is_edit,
                // After an import, the order may be the service's own, and that is no reason to replace.
                None => is_edit || self.mode == Mode::Read || !site.is_create_only(),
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
            let hidden = self.mode == Mode::Read && is_hidden(site, ours, None, &right[b]);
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
}

/// How private state records the service's spelling of a string.
pub fn spelling(site: Site, reported: &Node) -> Option<Report> {
    Some(text::spelling(site, reported.as_str()?))
}
