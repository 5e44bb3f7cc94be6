//! Works out the model that the service should hold after a create or an update.
//!
//! It is the read with the plan's changes. What the plan does not change stays as the read has it,
//! even if that is no longer what state says.

mod collection;
mod leaf;
mod object;

use std::collections::BTreeSet;

use super::mend::mend;
use super::refusals::Condition;
use super::sieve::Sieve;
use crate::engine::compare::{Comparison, Mode, Whole};
use crate::engine::document::Document;
use crate::engine::node::{NULL, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::{reset, validate};
use crate::schema::{DefaultValue, Replace};

#[derive(Default)]
pub struct Target {
    pub model: Document,
    /// Something changes. Otherwise the model differs from the read only by what is re-sent or
    /// mended, and that alone is no reason for an update.
    pub is_needed: bool,
    /// A value goes that the read never had, so no operation of the patch need show for it.
    pub removes_unseen: bool,
    /// Each with the property names of its value.
    pub remarks: BTreeSet<(Remark, Vec<String>)>,
}

/// What a plan has to say of a value beyond its diff.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// It is unchanged and ought to stay out, but the schema requires it.
    Required,
    /// It is unchanged, and goes with another that changes.
    Due,
    /// The object needs a member that no patch may carry, so it stays out, and may be dropped.
    LeftOut,
    /// This is such a member, and its object changes.
    Unsendable,
}

pub fn for_create(root: Site, planned: &Node) -> Document {
    let whole = Whole::new(root, planned);
    let sides = Sides::new(&whole, &NULL, &Document::Null);
    build(root, sides, &mut Sieve::open(root), false).model
}

pub fn for_update(
    root: Site,
    planned: &Node,
    prior: &Node,
    live: &Document,
    sieve: &mut Sieve,
) -> Target {
    build(root, Sides::new(&Whole::new(root, planned), prior, live), sieve, true)
}

fn build(root: Site, sides: Sides, sieve: &mut Sieve, is_update: bool) -> Target {
    let mut builder = Builder { is_update, sieve, target: Target::default() };
    let model = builder.object(root, sides);
    Target { model, ..builder.target }
}

/// One value as planned, as it is in state, and as the service reports it.
#[derive(Clone, Copy)]
struct Sides<'a> {
    comparison: Comparison<'a>,
    planned: &'a Node,
    prior: &'a Node,
    live: &'a Document,
}

impl<'a> Sides<'a> {
    fn new(planned: &'a Whole<'a>, prior: &'a Node, live: &'a Document) -> Self {
        Self { comparison: Comparison::of_state(planned), planned: planned.node, prior, live }
    }

    fn get(self, name: &str, property: &str) -> Self {
        let (planned, prior) = (self.planned.get(name), self.prior.get(name));
        Self { planned, prior, live: self.live.get(property), ..self }
    }

    fn is_edited(self, site: Site) -> bool {
        !self.comparison.with_mode(Mode::Edit).agrees(site, self.planned, self.prior)
    }

    fn is_removal(self) -> bool {
        (self.planned.is_null() || self.planned.is_unknown()) && !self.prior.is_null()
    }

    /// Whether the plan has nothing to say of the value.
    fn is_the_services(self, site: Site) -> bool {
        let planned = self.planned;
        let is_stale = |site: Site, part: &Node| part.is_unknown() && !site.read_only;
        match planned.note.owner {
            _ if planned.is_null() => true,
            Owner::Service => planned.is_unknown() || !site.any(planned, &is_stale),
            Owner::Default => {
                let is_optional = site.attribute().is_some() && !site.is_required();
                is_optional && !site.sends_default() && planned.is_identical(self.prior)
            }
            Owner::User | Owner::Adopted => false,
        }
    }

    /// Whether reads showed the value, and someone has removed it since the plan.
    fn has_vanished(self, site: Site) -> bool {
        self.live.is_null() && !self.comparison.agrees(site, self.prior, &NULL)
    }
}

struct Builder<'s, 'r> {
    is_update: bool,
    sieve: &'s mut Sieve<'r>,
    target: Target,
}

impl Builder<'_, '_> {
    /// Builds a property, or with `*` an element.
    fn below<T>(&mut self, step: &str, build: impl FnOnce(&mut Self) -> T) -> T {
        self.sieve.path.push(step.to_owned());
        let built = build(self);
        self.sieve.path.pop();
        built
    }

    fn remark(&mut self, remark: Remark) {
        self.target.remarks.insert((remark, self.sieve.path.clone()));
    }

    fn value(&mut self, site: Site, sides: Sides) -> Document {
        if self.cannot_write(site) {
            return sides.live.clone();
        }
        let was_needed = self.target.is_needed;
        let target = self.writable(site, sides);
        if site.is_inert {
            // It goes along with an update, and is no reason for one.
            self.target.is_needed = was_needed;
        }
        target
    }

    fn writable(&mut self, site: Site, sides: Sides) -> Document {
        let Sides { planned, prior, live, .. } = sides;
        if sides.is_removal() {
            self.target.is_needed = true;
            return self.removal(site, prior);
        }
        if sides.is_the_services(site) {
            return mend(site, live, self.sieve);
        }
        if planned.note.owner == Owner::Default && is_left_to_service(site, sides) {
            self.target.is_needed |= !prior.is_null() && !sides.comparison.is_default(site, prior);
            return self.removal(site, prior);
        }
        if !sides.has_vanished(site) {
            return self.stated(site, sides);
        }
        if sides.is_edited(site) || site.is_required() {
            return self.stated(site, Sides { prior: &NULL, ..sides });
        }
        Document::Null
    }

    fn cannot_write(&self, site: Site) -> bool {
        // An inert value replaces nothing, though its schema may call it create-only.
        let is_for_create = site.is_create_only()
            || site.attribute().is_some_and(|each| each.replace == Replace::Always);
        site.read_only || site.table.is_withdrawn || (is_for_create && self.is_update)
    }

    /// Builds a value that the configuration, a default or a reset states.
    fn stated(&mut self, site: Site, sides: Sides) -> Document {
        let Sides { planned, prior, live, .. } = sides;
        let is_written_empty = !planned.children().any(Node::is_configured);
        self.target.is_needed |= is_written_empty && prior.is_null() && live.is_null();
        let target = match site.kind() {
            Kind::Leaf => self.leaf(site, sides),
            Kind::Object(_) => self.object(site, sides),
            Kind::Map => self.map(site, sides),
            Kind::List => self.list(site, sides),
        };
        let may_be_absent = live.is_null() && !site.is_required();
        // All that it holds is create-only or held back, and a shell of it would say something else.
        let is_shell = may_be_absent && !is_written_empty && target.is_empty();
        let is_refused_empty = self.is_update && site.table.refuses_empty() && target.is_hollow();
        let is_reset = planned.note.owner == Owner::Default && site.table.reset.is_some();
        let goes = is_shell
            || is_refused_empty
            || (may_be_absent && self.cannot_be_whole(site, sides))
            || self.sieve.drops(if is_reset { Condition::Reset } else { Condition::Kept });
        if goes { Document::Null } else { target }
    }

    /// What takes the place of a value that is to go: nothing, unless the service ignores that.
    fn removal(&mut self, site: Site, prior: &Node) -> Document {
        self.target.removes_unseen |= site.any(prior, &is_unseen);
        let reset = reset::undoing(site, prior);
        if reset.is_null() || self.sieve.drops(Condition::Reset) { Document::Null } else { reset }
    }
}

/// Whether a planned default is reached by sending nothing. Services reject some of their own
/// defaults, so one is sent only to undo another value, and then only if it is a real value.
fn is_left_to_service(site: Site, sides: Sides) -> bool {
    let Sides { comparison, planned, prior, live } = sides;
    let default = site.attribute().and_then(|attribute| attribute.default);
    let Some(DefaultValue::Shown(literal)) = default else { return false };
    let default = Document::from(literal);
    // The default of a parent may give this member another value than its own.
    let is_own_default = comparison.is_default(site, &planned.disowned());
    let is_useless = !validate::accepts(site, &default) || (default.is_empty() && default != *live);
    let has_nothing_to_undo = live.is_null() && !is_unseen(site, prior);
    is_own_default && (has_nothing_to_undo || is_useless)
}

/// Whether the service was sent this value from state, and reads do not show it.
fn is_unseen(site: Site, prior: &Node) -> bool {
    let is_hidden = site.is_unreported() || prior.is_omitted();
    is_hidden && prior.is_configured() && !prior.is_null() && !site.is_inert
}
