//! The one equivalence that read, plan and patch share.

mod json;
mod jsonata;
mod policy;
mod text;
mod transform;

use super::document;
use super::node::{Data, NULL, Node, Origin, Owner, Report};
use super::pairing::{self, Pairs};
use super::site::{Kind, Site};
use crate::schema::{Order, Shape};
use crate::value::Value;
pub use json::Tolerance;
pub use json::agree as documents_agree;

/// The longest spelling that private state keeps as it is. It is the longest that an ARN can be.
const LONGEST_SPELLING: usize = 2048;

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
    root: (Site, &'a Node),
    parent: (Site, &'a Node),
}

impl<'a> Comparison<'a> {
    pub fn new(mode: Mode, shape: &'static Shape, ours: &'a Node) -> Self {
        let root = (Site::root(shape), ours);
        Self { mode, root, parent: root }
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
            (_, Kind::List(_)) => {
                self.lists_agree(site, ours, theirs) || self.is_transformed(site, ours, theirs)
            }
        }
    }

    /// Whether the value is the attribute's default.
    pub fn is_default(self, site: Site, node: &Node) -> bool {
        let Some(default) = site.default() else { return false };
        let comparison = Comparison { mode: Mode::Edit, root: self.root, parent: self.parent };
        comparison.agrees(site, &default, node)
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
            || site.is_blank(ours)
            || self.is_default(site, ours)
            || match site.kind() {
                Kind::Leaf => false,
                // An empty object that the service used to report has gone.
                Kind::Object(_) if ours.is_empty() => self.mode == Mode::Adoption,
                Kind::Object(_) => {
                    site.members().all(|(attribute, site)| unseen(site, ours.get(attribute.name)))
                }
                Kind::List(_) | Kind::Map => {
                    ours.children().all(|child| unseen(site.element(), child))
                }
            }
    }

    fn maps_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        ours.members().all(|(key, entry)| self.agrees(site.element(), entry, theirs.get(key)))
            && theirs.members().all(|(key, entry)| {
                entry.is_null()
                    || !ours.get(key).is_null()
                    || (self.mode == Mode::Report && is_hidden(site, ours, Some(key), entry))
            })
    }

    fn lists_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        let pairs = self.matches(site, ours, theirs);
        let spare = |extra: &Node| match self.mode {
            Mode::Report => is_hidden(site, ours, None, extra),
            _ => is_unconfigured_setting(site, extra),
        };
        pairs
            .ours_alone()
            .into_iter()
            .all(|index| self.agrees(site.element(), &ours.elements()[index], &NULL))
            && pairs.theirs_alone().into_iter().all(|index| spare(&theirs.elements()[index]))
            && (pairs.keeps_order() || !self.order_matters(site, ours, theirs))
    }

    pub fn order_matters(self, site: Site, ours: &Node, theirs: &Node) -> bool {
        let state = if self.mode == Mode::Report { ours } else { theirs };
        // After an import, the order may be the service's own, and that is no reason to replace.
        let unproven =
            self.mode != Mode::Report && site.is_create_only() && state.note.owner != Owner::User;
        matches!(site.kind(), Kind::List(Order::Ordered))
            && state.note.report != Some(Report::Reordered)
            && !unproven
    }

    /// Pairs the elements that agree.
    pub fn matches(self, site: Site, ours: &'a Node, theirs: &Node) -> Pairs {
        let (ours, theirs) = (ours.elements(), theirs.elements());
        let agree = |a: usize, b: usize| self.agrees(site.element(), &ours[a], &theirs[b]);
        Pairs::none(ours.len(), theirs.len())
            .first_fit(|a, b| ours[a].is_identical(&theirs[b]) && agree(a, b))
            .maximum(agree)
    }

    /// Pairs the elements that agree, and then those that look like one element changed.
    pub fn pairs(self, site: Site, ours: &'a Node, theirs: &Node) -> Pairs {
        let (left, right, element) = (ours.elements(), theirs.elements(), site.element());
        let mut pairs = self.matches(site, ours, theirs);
        if self.mode == Mode::Edit {
            pairs = pairs.first_fit(|a, b| {
                self.with_mode(Mode::Adoption).agrees(element, &left[a], &right[b])
            });
        }
        pairs.closest(|a, b| {
            let hidden = self.mode == Mode::Report && is_hidden(site, ours, None, &right[b]);
            let same_key = extra_id(site, &left[a]) == extra_id(site, &right[b]);
            pairing::resemblance(element, &left[a], &right[b]).filter(|_| !hidden || same_key)
        })
    }

    /// Pairs a planned list with the one in state, as the plan did.
    pub fn origins(self, site: Site, planned: &'a Node, prior: &Node) -> Pairs {
        let origin = |index: usize| planned.elements()[index].note.origin;
        if (0..planned.elements().len()).all(|index| origin(index).is_none()) {
            return self.with_mode(Mode::Edit).pairs(site, planned, prior);
        }
        Pairs::none(planned.elements().len(), prior.elements().len())
            .first_fit(|ours, theirs| origin(ours) == Some(Origin::Index(theirs)))
    }

    fn leaves_agree(self, site: Site, ours: &'a Node, theirs: &Node) -> bool {
        if ours.is_identical(theirs) {
            return true;
        }
        match (&ours.data, &theirs.data) {
            (Data::Scalar(Value::Number(a)), Data::Scalar(Value::Number(b)))
                if json::numbers_agree(a, b) =>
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
            Some(known) if Some(known) == spelling(site, live).as_ref() => true,
            // A bare id stood for one ARN. It does not also stand for another account's.
            Some(Report::Spelled(known)) if text::are_rival_arns(known, theirs) => false,
            _ => {
                text::agree(site, ours, theirs, Tolerance::Report)
                    || text::is_arn_and_its_id(ours, theirs)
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
        let tolerance = match self.mode {
            Mode::Adoption => Tolerance::Report,
            _ if was_sent => Tolerance::Exact,
            _ => Tolerance::Imported,
        };
        if text::agree(site, new, old, tolerance)
            || spelling(site, config).is_some_and(|s| Some(s) == prior.note.report)
        {
            return true;
        }
        let reported = match &prior.note.report {
            Some(Report::Spelled(reported)) => reported,
            _ => old,
        };
        // Where the service echoes what it is sent, an ARN and its id may well be two values, and
        // an update costs less than a missed change.
        let echoes = was_sent && prior.note.report.is_none() && !site.is_create_only();
        !text::are_rival_arns(new, old)
            && ((!echoes && text::is_arn_and_its_id(new, reported))
                || self.is_transformed(site, config, &Node::from(&Value::from(reported))))
    }

    /// Whether the attribute's transform turns our value into theirs.
    pub fn is_transformed(self, site: Site, ours: &Node, theirs: &Node) -> bool {
        let Some(source) = site.attribute().and_then(|attribute| attribute.transform) else {
            return false;
        };
        if !ours.is_known() || theirs.is_null() {
            return false;
        }
        let contexts = [self.parent, self.root].map(|(site, node)| document::write(site, node));
        let reported = document::write(site, theirs);
        transform::results(source, &contexts).iter().any(|result| {
            let converted = document::write(site, &document::read(site, result));
            json::agree(site, &converted, &reported, Tolerance::Exact)
                || (self.mode == Mode::Report
                    && transform::matches_as_pattern(result, ours.as_str(), &reported))
        })
    }
}

/// How private state records the service's spelling of a string.
pub fn spelling(site: Site, reported: &Node) -> Option<Report> {
    let text = reported.as_str()?;
    let parsed = document::parse_container(text);
    if parsed.is_none() && !site.is_secret() && text.len() <= LONGEST_SPELLING {
        return Some(Report::Spelled(text.to_owned()));
    }
    let canonical = parsed
        .map_or_else(|| text.to_owned(), |parsed| document::text(&json::canonical(site, &parsed)));
    Some(Report::Fingerprint(site.fingerprint(&Node::from(&Value::String(canonical)))))
}

/// An entry that the service reports in a collection, and that state leaves out.
pub fn is_hidden(site: Site, state: &Node, key: Option<&str>, entry: &Node) -> bool {
    site.is_system_tag(key, entry)
        || (matches!(site.kind(), Kind::List(Order::AttributeList))
            && state.note.owner.is_configured())
        || (!state.note.extras.is_empty()
            && state
                .note
                .extras
                .contains(&key.map_or_else(|| extra_id(site, entry), str::to_owned)))
}

/// An element of an attribute list that state holds only because the service reported it.
pub fn is_unconfigured_setting(site: Site, element: &Node) -> bool {
    matches!(site.kind(), Kind::List(Order::AttributeList)) && !element.note.owner.is_configured()
}

/// Names an element that the service added to a list: by its key if it has one, since the service
/// is free to change the rest.
pub fn extra_id(site: Site, element: &Node) -> String {
    let keys = pairing::key_names(site.element())
        .into_iter()
        .map(|name| (name.to_owned(), element.get(name).clone()));
    let keys = Node::new(Data::Object(keys.collect()), Owner::Service);
    site.element().fingerprint(if keys.is_empty() { element } else { &keys })
}
