//! Works out the model that the service should hold after a create or an update.

use super::Attempt;
use super::mend::{mend, resolve_conflicts};
use crate::engine::compare::{self, Comparison, Mode, Tolerance};
use crate::engine::node::{Data, NULL, Node, Owner};
use crate::engine::pairing::Pairs;
use crate::engine::site::{Kind, Site};
use crate::engine::{document, settle, validate};
use crate::schema::{DefaultValue, Shape};
use crate::value::Value;

pub struct Target {
    pub model: Value,
    /// Something changes. Otherwise the model differs from the read only by what is re-sent or
    /// mended, and that alone is no reason for an update.
    pub is_needed: bool,
}

pub fn for_create(shape: &'static Shape, planned: &Node) -> Value {
    Builder { attempt: None, is_needed: true }.root(shape, planned, &NULL, &Value::Null).model
}

pub fn for_update(
    shape: &'static Shape,
    planned: &Node,
    prior: &Node,
    live: &Value,
    attempt: Attempt,
) -> Target {
    Builder { attempt: Some(attempt), is_needed: false }.root(shape, planned, prior, live)
}

/// One value as planned, as it is in state, and as the service reports it.
#[derive(Clone, Copy)]
struct Sides<'a> {
    planned: &'a Node,
    prior: &'a Node,
    live: &'a Value,
}

struct Builder<'r> {
    /// `None` for a create.
    attempt: Option<Attempt<'r>>,
    is_needed: bool,
}

impl Builder<'_> {
    fn mend(&self, site: Site, live: &Value) -> Value {
        self.attempt.map_or_else(|| live.clone(), |attempt| mend(site, live, attempt))
    }

    fn root(mut self, shape: &'static Shape, planned: &Node, prior: &Node, live: &Value) -> Target {
        let comparison = Comparison::new(Mode::Report, shape, planned);
        let model =
            self.object(comparison, Site::root(shape), shape, Sides { planned, prior, live });
        Target { model, is_needed: self.is_needed }
    }

    fn value<'a>(&mut self, comparison: Comparison<'a>, site: Site, sides: Sides<'a>) -> Value {
        let Sides { planned, prior, live } = sides;
        if site.read_only || (site.is_create_only() && self.attempt.is_some()) {
            return live.clone();
        }
        if matches!(planned.data, Data::Null | Data::Unknown) && !prior.is_null() {
            self.is_needed = true;
            return Value::Null;
        }
        if planned.is_null() || planned.note.owner == Owner::Service {
            return self.mend(site, live);
        }
        if planned.note.owner == Owner::Default && is_left_to_service(comparison, site, sides) {
            self.is_needed |= !comparison.agrees(site, planned, &document::read(site, live))
                || (!prior.is_null() && !comparison.is_default(site, prior));
            return Value::Null;
        }
        let is_written_empty = planned.children().all(|child| !child.note.owner.is_configured());
        self.is_needed |= is_written_empty && prior.is_null() && live.is_null();
        let target = match site.kind() {
            Kind::Leaf => self.leaf(comparison, site, sides),
            Kind::Object(shape) => self.object(comparison, site, shape, sides),
            Kind::Map => self.map(comparison, site, sides),
            Kind::List(_) => self.list(comparison, site, sides),
        };
        // All that it holds is create-only, and an empty shell of it would say something else.
        if !is_written_empty && live.is_null() && document::is_empty(&target) {
            Value::Null
        } else {
            target
        }
    }

    fn leaf<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        Sides { planned, prior, live }: Sides<'a>,
    ) -> Value {
        let wanted = document::write(site, planned);
        let reported = document::read(site, live);
        let is_edited = !comparison.with_mode(Mode::Edit).agrees(site, planned, prior);
        let differs =
            if is_edited { wanted != *live } else { !comparison.agrees(site, prior, &reported) };
        self.is_needed |= differs;
        // The service's own spelling of an unchanged value needs no operation, unless it lost something.
        let is_whole = if site.is_json() {
            compare::documents_agree(site, &wanted, live, Tolerance::Exact)
        } else {
            !reported.is_empty() && !settle::is_mask(&reported) && !site.is_secret()
        };
        if !is_edited && !differs && is_whole && validate::accepts(site, live) {
            live.clone()
        } else if planned.note.owner == Owner::Adopted {
            self.mend(site, &wanted)
        } else {
            wanted
        }
    }

    fn object<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        shape: &'static Shape,
        sides: Sides<'a>,
    ) -> Value {
        let Sides { planned, prior, live } = sides;
        let within = comparison.within(site, planned);
        let attempt = self.attempt;
        let newer = live.members().filter(|(key, _)| {
            shape.property(key).is_none() && attempt.is_none_or(|attempt| !attempt.blames(key))
        });
        let known = site.members().map(|(each, site)| {
            let sides = Sides {
                planned: planned.get(each.name),
                prior: prior.get(each.name),
                live: live.get(each.property),
            };
            (each.property, self.value(within, site, sides))
        });
        let mut object = document::object(
            known.chain(newer.map(|(key, member)| (key.as_str(), member.clone()))),
        );
        resolve_conflicts(site, shape, &mut object, |each| {
            planned.get(each.name).note.owner.is_configured()
        });
        object
    }

    fn map<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        Sides { planned, prior, live }: Sides<'a>,
    ) -> Value {
        let mut entries = Vec::new();
        for (key, entry) in
            live.members().filter(|(key, _)| planned.get(key).is_null() && prior.get(key).is_null())
        {
            let is_kept = compare::is_hidden(site, prior, Some(key), &NULL);
            self.is_needed |= !is_kept;
            entries.extend(is_kept.then(|| (key, entry.clone())));
        }
        for (key, _) in
            planned.members().chain(prior.members().filter(|(key, _)| planned.get(key).is_null()))
        {
            let sides =
                Sides { planned: planned.get(key), prior: prior.get(key), live: live.get(key) };
            entries.push((key, self.value(comparison, site.element(), sides)));
        }
        document::object(entries)
    }

    fn list<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        Sides { planned, prior, live }: Sides<'a>,
    ) -> Value {
        let element = site.element();
        let reported = live.elements().iter().map(|each| document::read(element, each));
        let reported = Node::new(Data::List(reported.collect()), Owner::Service);
        // State links the two: it has the plan's unchanged spelling, and knows the service's.
        let earlier = comparison.origins(site, planned, prior);
        let current = comparison.pairs(site, prior, &reported);
        let through_state =
            |ours: usize| earlier.theirs(ours).and_then(|index| current.theirs(index));
        let pairs = Pairs::none(planned.elements().len(), live.elements().len())
            .first_fit(|ours, theirs| through_state(ours) == Some(theirs))
            .first_fit(|ours, theirs| {
                let (wanted, found) = (&planned.elements()[ours], &reported.elements()[theirs]);
                current.ours(theirs).is_none()
                    && (comparison.agrees(element, wanted, found)
                        || compare::extra_id(site, wanted) == compare::extra_id(site, found))
            });

        let mut elements = Vec::new();
        for (index, planned) in planned.elements().iter().enumerate() {
            let partner = pairs.theirs(index);
            let live = partner.map_or(&Value::Null, |index| &live.elements()[index]);
            let prior = prior.at(earlier.theirs(index));
            self.is_needed |=
                partner.is_none() && (prior.is_null() || !comparison.agrees(element, prior, &NULL));
            elements
                .push((partner, self.value(comparison, element, Sides { planned, prior, live })));
        }
        let is_ordered = comparison.order_matters(site, prior, &reported);
        self.is_needed |= !earlier
            .theirs_alone()
            .into_iter()
            .all(|index| compare::is_unconfigured_setting(site, &prior.elements()[index]))
            || (is_ordered && !(pairs.keeps_order() && earlier.keeps_order()));
        for index in pairs.theirs_alone() {
            let is_kept = match current.ours(index) {
                Some(in_state) => {
                    compare::is_unconfigured_setting(site, &prior.elements()[in_state])
                }
                None => [prior, planned]
                    .iter()
                    .any(|ours| compare::is_hidden(site, ours, None, &reported.elements()[index])),
            };
            self.is_needed |= !is_kept;
            if is_kept {
                let position = elements.iter().position(|(partner, _)| *partner > Some(index));
                elements.insert(
                    position.unwrap_or(elements.len()),
                    (Some(index), self.mend(element, &live.elements()[index])),
                );
            }
        }
        if !is_ordered && !live.elements().is_empty() {
            elements.sort_by_key(|(partner, _)| partner.unwrap_or(usize::MAX));
        }
        Value::List(
            elements
                .into_iter()
                .map(|(_, element)| element)
                .filter(|element| !element.is_null())
                .collect(),
        )
    }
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
    let default = document::from_literal(literal);
    // The default of a parent may give this member another value than its own.
    let is_own_default = site.default().is_some_and(|own| {
        comparison.with_mode(Mode::Edit).agrees(site, &own, &planned.disowned())
    });
    let is_useless =
        !validate::accepts(site, &default) || (document::is_empty(&default) && default != *live);
    is_own_default && (live.is_null() || is_useless)
}
