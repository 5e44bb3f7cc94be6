//! Works out the model that the service should hold after a create or an update.

mod collection;
mod object;

use std::collections::BTreeSet;

use super::mend::{self, mend};
use super::refusals::{Condition, Refusals, Sieve};
use super::resend;
use crate::engine::compare::{self, Comparison, Mode, Tolerance, Whole};
use crate::engine::document::Document;
use crate::engine::node::{Data, NULL, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::{convert, validate};
use crate::schema::DefaultValue;

pub struct Target {
    pub model: Document,
    /// Something changes. Otherwise the model differs from the read only by what is re-sent or
    /// mended, and that alone is no reason for an update.
    pub is_needed: bool,
    /// The unchanged values that ought to stay out of the model, and that the schema requires.
    pub forced: BTreeSet<Vec<String>>,
}

pub fn for_create(root: Site, planned: &Node) -> Document {
    let sides = Sides { planned, prior: &NULL, live: &Document::Null };
    build(root, sides, &mut Sieve::new(&Refusals::default()), false).model
}

pub fn for_update(
    root: Site,
    planned: &Node,
    prior: &Node,
    live: &Document,
    sieve: &mut Sieve,
) -> Target {
    build(root, Sides { planned, prior, live }, sieve, true)
}

fn build(root: Site, sides: Sides, sieve: &mut Sieve, is_update: bool) -> Target {
    let whole = Whole::new(root, sides.planned);
    let mut builder = Builder { is_update, sieve, is_needed: false, forced: BTreeSet::new() };
    let model = builder.object(Comparison::new(Mode::Report, &whole), root, sides);
    Target { model, is_needed: builder.is_needed, forced: builder.forced }
}

/// One value as planned, as it is in state, and as the service reports it.
#[derive(Clone, Copy)]
struct Sides<'a> {
    planned: &'a Node,
    prior: &'a Node,
    live: &'a Document,
}

impl<'a> Sides<'a> {
    fn get(self, name: &str, property: &str) -> Self {
        let Self { planned, prior, live } = self;
        Self { planned: planned.get(name), prior: prior.get(name), live: live.get(property) }
    }

    fn is_edited(self, comparison: Comparison<'a>, site: Site) -> bool {
        !comparison.with_mode(Mode::Edit).agrees(site, self.planned, self.prior)
    }
}

struct Builder<'s, 'r> {
    is_update: bool,
    sieve: &'s mut Sieve<'r>,
    is_needed: bool,
    forced: BTreeSet<Vec<String>>,
}

impl Builder<'_, '_> {
    /// Builds a property, or with `*` an element.
    fn below<T>(&mut self, step: &str, build: impl FnOnce(&mut Self) -> T) -> T {
        self.sieve.path.push(step.to_owned());
        let built = build(self);
        self.sieve.path.pop();
        built
    }

    fn value<'a>(&mut self, comparison: Comparison<'a>, site: Site, sides: Sides<'a>) -> Document {
        let Sides { planned, prior, live } = sides;
        if site.read_only || site.table.is_withdrawn || (site.is_create_only() && self.is_update) {
            return live.clone();
        }
        if matches!(planned.data, Data::Null | Data::Unknown) && !prior.is_null() {
            self.is_needed = true;
            return self.removal(site, prior);
        }
        let has_stale_part = || {
            !planned.is_unknown()
                && site.any(planned, &|site, part| part.is_unknown() && !site.read_only)
        };
        if planned.is_null() || (planned.note.owner == Owner::Service && !has_stale_part()) {
            return mend(site, live, self.sieve);
        }
        if planned.note.owner == Owner::Default && is_left_to_service(comparison, site, sides) {
            self.is_needed |= !comparison.agrees(site, planned, &convert::read(site, live))
                || (!prior.is_null() && !comparison.is_default(site, prior));
            return self.removal(site, prior);
        }
        let is_written_empty = planned.children().all(|child| !child.note.owner.is_configured());
        self.is_needed |= is_written_empty && prior.is_null() && live.is_null();
        let target = match site.kind() {
            Kind::Leaf => self.leaf(comparison, site, sides),
            Kind::Object(_) => self.object(comparison, site, sides),
            Kind::Map => self.map(comparison, site, sides),
            Kind::List => self.list(comparison, site, sides),
        };
        let is_optional = site.attribute().is_some() && !site.is_required();
        // All that it holds is create-only or held back, and a shell of it would say something else.
        let is_shell =
            !is_written_empty && live.is_null() && target.is_empty() && !site.is_required();
        let is_refused_empty = self.is_update && site.table.refuses_empty() && target.is_hollow();
        let is_blamed = self.sieve.drops(|| match planned.note.owner {
            Owner::Default if is_optional && target == *live => mend::condition(site, &target),
            _ => Condition::Kept,
        });
        if is_shell || is_refused_empty || is_blamed { Document::Null } else { target }
    }

    /// What takes the place of a value that is to go: nothing, unless the service ignores that.
    fn removal(&mut self, site: Site, prior: &Node) -> Document {
        match reset(site, prior) {
            reset if reset.is_null() || self.sieve.drops(|| Condition::Reset) => Document::Null,
            reset => reset,
        }
    }

    fn leaf<'a>(&mut self, comparison: Comparison<'a>, site: Site, sides: Sides<'a>) -> Document {
        let Sides { planned, prior, live } = sides;
        let wanted = without_withdrawn(site, convert::write(site, planned));
        let reported = convert::read(site, live);
        let is_edited = sides.is_edited(comparison, site);
        let differs =
            if is_edited { wanted != *live } else { !comparison.agrees(site, prior, &reported) };
        self.is_needed |= differs;
        if is_edited {
            return wanted;
        }
        // The service's own spelling of an unchanged value needs no operation, unless it lost something.
        let is_whole = if site.is_json() {
            let reported = convert::write(site, &reported);
            let tolerance =
                if self.sieve.refusals.is_plain { Tolerance::Exact } else { Tolerance::Imported };
            compare::documents_agree(site, &wanted, &reported, tolerance)
                && (live.as_str().is_some() || wanted.survives_a_read())
        } else {
            !reported.is_empty() && !reported.is_mask() && !site.is_secret()
        };
        let mended = |document| mend(site, document, &mut Sieve::new(&Refusals::default()));
        let is_sendable = || match mend::is_json_text(site, live) {
            true => !self.sieve.refusals.is_plain,
            false => validate::accepts(site, live) && (!site.is_json() || mended(live) == *live),
        };
        if !differs && is_whole && is_sendable() {
            live.clone()
        } else if planned.note.owner == Owner::Adopted {
            // State holds what the import read, which is no fitter to send than any other read.
            mended(&wanted)
        } else if site.table.resends {
            resend::lean(site, &wanted, live)
        } else {
            wanted
        }
    }
}

/// What undoes a configured value where the service ignores its removal. Null if nothing is known.
fn reset(site: Site, prior: &Node) -> Document {
    if !prior.note.owner.is_configured() || site.is_protected() {
        return Document::Null;
    }
    if let Some(value) = site.table.reset {
        return (*value).into();
    }
    let members =
        site.members().map(|(each, site)| (each.property, reset(site, prior.get(each.name))));
    Some(Document::object(members))
        .filter(|object| !object.is_empty() && validate::accepts(site, object))
        .unwrap_or_default()
}

/// The document in a JSON string, without the properties that the service no longer has.
fn without_withdrawn(site: Site, mut document: Document) -> Document {
    let site = site.inside();
    match &mut document {
        _ if site.table.is_empty() => {}
        Document::Object(members) => members.retain(|key, member| {
            *member = without_withdrawn(site.property(key), std::mem::take(member));
            !site.property(key).table.is_withdrawn
        }),
        Document::List(elements) => {
            for element in elements {
                *element = without_withdrawn(site.element(), std::mem::take(element));
            }
        }
        _ => {}
    }
    document
}

/// Whether a planned default is reached by sending nothing. Services reject some of their own
/// defaults, so one is sent only to undo another value, and then only if it is a real value.
fn is_left_to_service<'a>(
    comparison: Comparison<'a>,
    site: Site,
    Sides { planned, live, .. }: Sides<'a>,
) -> bool {
    let Some(DefaultValue::Shown(literal)) =
        site.attribute().and_then(|attribute| attribute.default)
    else {
        return false;
    };
    let default = Document::from(literal);
    // The default of a parent may give this member another value than its own.
    let is_own_default = comparison.is_default(site, &planned.disowned());
    let is_useless = !validate::accepts(site, &default) || (default.is_empty() && default != *live);
    is_own_default && (live.is_null() || is_useless)
}
