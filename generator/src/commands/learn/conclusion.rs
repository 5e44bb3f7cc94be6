//! From all that was seen at a place to the facts that it supports, and those that it contradicts.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::lesson::{Lesson, Place};
use super::sighting::{Seen, Sightings, document, is_empty, is_same};
use crate::model::behaviour::{Kind, Spelling, pointer};
use crate::model::{Attribute, IdentifierRule, Order, Provider, Resource, Supplier, Type};

pub fn draw(provider: &Provider, sightings: &Sightings, states_reported: bool) -> Lesson {
    let mut lesson = Lesson::default();
    for ((type_name, path), seen) in sightings {
        let Some(resource) = provider.resource(type_name) else { continue };
        let Some(attribute) = attribute_at(resource, path) else { continue };
        let known = resource.facts_at(path);
        let mut place = Place { resource, attribute, path, known, seen, lesson: &mut lesson };
        place.usual();
        place.spellings();
        place.collection();
        place.read_back(states_reported);
        place.removal();
        place.empties();
        place.follows();
        place.identifier();
    }
    lesson
}

fn attribute_at<'a>(resource: &'a Resource, path: &[String]) -> Option<&'a Attribute> {
    let mut names = path.iter().filter(|step| *step != "*");
    let top = resource.root_shape().property(names.next()?)?;
    names.try_fold(top, |attribute, name| {
        attribute.ty.shapes().into_iter().find_map(|shape| resource.shape(shape).property(name))
    })
}

impl Place<'_> {
    fn usual(&mut self) {
        let Some(value) = self.filled() else { return };
        let seen = Seen::Filled(value.clone());
        if self.count(&Seen::LeftAlone) > self.count(&seen) {
            return;
        }
        let is_other = |kind: &Kind| matches!(kind, Kind::Usual(it) if !is_same(it, value));
        self.contradict(is_other, &seen, &format!("it was filled in with {value}"));
        let usual = Kind::Usual(value.clone());
        if self.count(&seen) > 1 || !self.may_be_derived() {
            self.propose(usual, "usual", value.clone(), &seen, "it was filled in with this value");
        } else if !self.is_firm(&usual) {
            self.lesson.notes.push(format!(
                "{} was filled in with {value}, but it depends on other values, so once is too \
                 little to call that usual ({}).",
                self.subject(),
                self.evidence(&seen)
            ));
        }
    }

    /// It is known to be, here or where the resource has the same property again.
    fn may_be_derived(&self) -> bool {
        let mut namesakes =
            self.resource.facts.iter().filter(|it| it.path.last() == self.path.last());
        namesakes.any(|fact| matches!(fact.kind, Kind::DerivedFrom(_)))
    }

    fn spellings(&mut self) {
        let spellings = self.all().filter_map(|seen| match seen {
            Seen::Respelled(spelling) => Some(*spelling),
            _ => None,
        });
        for spelling in spellings.collect::<BTreeSet<_>>() {
            let (seen, shown) = (Seen::Respelled(spelling), "it came back in another spelling");
            self.contradict(|kind| *kind == Kind::Spelling(Spelling::Exact), &seen, shown);
            let is_implied = spelling == Spelling::Json
                && (matches!(self.attribute.ty, Type::Json(..))
                    || self.is_firm(&Kind::Spelling(Spelling::Policy)));
            if !is_implied {
                self.propose(Kind::Spelling(spelling), "spelling", json!([spelling]), &seen, shown);
            }
        }
        if self.count(&Seen::Differs) > 0 && self.attribute.transform.is_none() {
            let (subject, evidence) = (self.subject(), self.evidence(&Seen::Differs));
            let note =
                format!("{subject} came back changed, and no fact explains it ({evidence}).");
            self.lesson.notes.push(note);
        }
    }

    fn collection(&mut self) {
        let order = match document(&self.attribute.ty) {
            Type::List(_, order, _) => *order,
            _ => Order::Unordered,
        };
        let shown = "it came back in another order";
        // An order that has meaning stays so: a service that loses it has a fault.
        let is_ordered = self.contradict(|kind| *kind == Kind::Ordered, &Seen::Reordered, shown);
        if order == Order::Ordered && !is_ordered {
            self.propose(Kind::Unordered, "order", json!("unordered"), &Seen::Reordered, shown);
        }
        if order != Order::AttributeList {
            let shown = "it came back with entries that were not sent";
            self.propose(Kind::Extended, "extended", json!(true), &Seen::Extended, shown);
        }
        let is_named_so = self.attribute.property.ends_with("Tags");
        if is_named_so && !self.knows(|kind| matches!(kind, Kind::HoldsTags(_))) {
            let shown = "it came back with a tag of AWS's own";
            let kind = Kind::HoldsTags(None);
            self.propose(kind, "holds_tags", json!(true), &Seen::SystemTags, shown);
        }
    }

    fn read_back(&mut self, states_reported: bool) {
        let (held, unread) = ("it was sent, and reads held it", "it was sent, and reads lacked it");
        if self.contradict(|kind| *kind == Kind::NotReadBack, &Seen::Held, held) {
            self.add("behaviour", "read_back", json!(true), &Seen::Held, held);
        }
        // Where reads are known to hold a value, its absence means that the service ignored it.
        let is_ignored = self.contradict(|kind| *kind == Kind::Reported, &Seen::Unread, unread);
        let is_ever_read = self
            .all()
            .any(|seen| matches!(seen, Seen::Held | Seen::Filled(_) | Seen::FilledWithOwn));
        if !is_ever_read && !is_ignored && !self.knows(|kind| matches!(kind, Kind::Twin(_))) {
            self.propose(Kind::NotReadBack, "read_back", json!(false), &Seen::Unread, unread);
        }
        if states_reported && self.count(&Seen::Unread) == 0 {
            self.propose(Kind::Reported, "reported", json!(true), &Seen::Held, held);
        }
    }

    fn removal(&mut self) {
        let shown = "an update removed it, and it went";
        if self.contradict(|kind| matches!(kind, Kind::Reset(_)), &Seen::Removed, shown) {
            self.add("behaviour", "removal_ignored", json!(false), &Seen::Removed, shown);
        }
        // A value that the service would choose anyway shows nothing by staying.
        let is_usual = |value: &Value| {
            self.filled().is_some_and(|usual| is_same(usual, value))
                || self.knows(|kind| matches!(kind, Kind::Usual(it) | Kind::Reset(Some(it)) if is_same(it, value)))
        };
        let kept = self.all().find(|seen| matches!(seen, Seen::Kept(value) if !is_usual(value)));
        let reset = self.all().find_map(|seen| match seen {
            Seen::Overwritten(value) if is_empty(value) || is_usual(value) => Some(value),
            _ => None,
        });
        let Some(kept) = kept else { return };
        if self.count(&Seen::Removed) > 0 || self.knows(|kind| matches!(kind, Kind::Twin(_))) {
            return;
        }
        if let Some(value) = reset {
            let shown = "it stayed when an update removed it, and went when one sent this value";
            self.propose(Kind::Reset(Some(value.clone())), "reset", value.clone(), kept, shown);
        } else if !self.knows(|kind| matches!(kind, Kind::Reset(Some(_)))) {
            let shown = "it stayed when an update removed it";
            self.propose(Kind::Reset(None), "removal_ignored", json!(true), kept, shown);
        }
    }

    fn empties(&mut self) {
        let shown = "an update passed with it empty";
        self.contradict(|kind| *kind == Kind::EmptyRefused, &Seen::EmptyAccepted, shown);
        if self.count(&Seen::EmptyAccepted) == 0 {
            let shown = "a read had it empty, and an update that left it so was refused";
            let seen = Seen::EmptyRefused;
            self.propose(Kind::EmptyRefused, "empty_refused", json!(true), &seen, shown);
        }
    }

    /// A source is a property that changed with the value, and never without it.
    fn follows(&mut self) {
        let known = self.known.iter().find_map(|fact| match &fact.kind {
            Kind::Follows(sources) => Some(sources),
            _ => None,
        });
        let is_change = |seen: &&Seen| matches!(seen, Seen::ChangedWith(_) | Seen::Advanced);
        let Some(first) = self.all().find(is_change) else { return };
        if self.knows(|kind| *kind == Kind::FollowsEveryUpdate) {
            return;
        }
        let is_cleared = |name: &&String| {
            self.all().any(|seen| matches!(seen, Seen::StayedWith(all) if all.contains(*name)))
        };
        let has_stayed = self.all().any(|seen| matches!(seen, Seen::StayedWith(_)));
        let mut sources: BTreeSet<_> =
            known.into_iter().flatten().map(|path| pointer(path)).collect();
        let (mut news, mut is_traced) = (None, true);
        for seen in self.all().filter(is_change) {
            let Seen::ChangedWith(edited) = seen else {
                is_traced &= known.is_some();
                continue;
            };
            if known.into_iter().flatten().any(|source| edited.contains(&source[0])) {
                continue;
            }
            news = Some(seen);
            match edited.iter().filter(|name| !is_cleared(name)).collect::<Vec<_>>()[..] {
                [only] if *only != self.path[0] && (has_stayed || known.is_some()) => {
                    sources.insert(pointer(std::slice::from_ref(only)));
                }
                _ => is_traced = false,
            }
        }
        if let Some(seen) = news {
            let shown = "it changed with another property";
            self.contradict(|kind| matches!(kind, Kind::Follows(_)), seen, shown);
            if is_traced {
                let shown = "it changed with these, and with nothing else";
                self.add("behaviour", "follows", json!(sources), seen, shown);
            }
        }
        if !is_traced && known.is_none() {
            let shown = "it changed in an update";
            self.add("property", "changes_on_update", json!(true), first, shown);
        }
    }

    fn identifier(&mut self) {
        let place = pointer(self.path);
        let Some(part) = self.resource.identifier.iter().find(|it| it.pointer == place) else {
            return;
        };
        let (seen, source) = match (self.count(&Seen::Generated), self.count(&Seen::Defaulted)) {
            (0, 0) => return,
            (0, _) => (Seen::Defaulted, "defaulted"),
            _ => (Seen::Generated, "generated"),
        };
        let shown = "a create passed without it";
        if part.supplier == Supplier::Caller {
            let (subject, evidence) = (self.subject(), self.evidence(&seen));
            let required = format!("{subject} is required, because {}", part.reason);
            self.lesson.contradictions.push(format!("{required}, but {shown} ({evidence})."));
        }
        match (part.supplier, part.rule) {
            (Supplier::Either | Supplier::Service, _) => {}
            (_, IdentifierRule::Required) => {
                self.add("property", "presence", json!("optional"), &seen, shown)
            }
            _ => self.add("property", "identifier", json!(source), &seen, shown),
        }
    }
}
