//! What happens to one resource, turn by turn, and the verdict on each turn.

use std::collections::BTreeSet;
use std::fmt::Write;

use ccforge::model::{Replace, Resource};
use ccforge_acceptance::{Place, Simulator};
use fastrand::Rng;
use serde_json::{Value, json};

use super::author::Author;
use super::mishaps::{Mishaps, PLANTED};
use super::truth::{self, Leaves};
use crate::crowd::{Crowd, Member, Outcome};

/// The codes of the warnings that the service did not do as it was asked.
const CONTRADICTIONS: [&str; 2] = ["values-differ", "removal-ignored"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The plan is empty, and the service holds the configuration.
    True,
    /// The apply met the failure that was planted for it.
    Failed,
    /// The apply said what the service left undone, and the next plan is not empty.
    StillPlanned,
    Faulty,
}

pub struct History<'a> {
    pub member: Member<'a>,
    pub identifier: Option<String>,
    random: Rng,
    author: Author<'a>,
    /// Every value that has been configured since the create or the import.
    written: Leaves,
    is_importing: bool,
    last: Option<Verdict>,
    /// For whoever has to understand a fault.
    story: String,
}

impl<'a> History<'a> {
    pub fn new(resource: &'a Resource, number: usize) -> Self {
        let mut random = Rng::with_seed(number as u64);
        Self {
            member: Member::new(resource, &format!("h{number}")),
            identifier: None,
            author: Author::new(resource, number, &mut random),
            random,
            written: Leaves::new(),
            is_importing: false,
            last: None,
            story: String::new(),
        }
    }

    pub fn is_importing(&self) -> bool {
        self.is_importing
    }

    pub fn is_over(&self) -> bool {
        self.last == Some(Verdict::Faulty)
    }

    /// Changes the configuration and the service, ready for an apply.
    pub fn take_turn(&mut self, crowd: &Crowd, mishaps: &Mishaps) {
        self.is_importing =
            self.last == Some(Verdict::True) && self.chance(15) && self.can_import();
        if let Some(identifier) = self.identifier.clone() {
            if self.is_importing {
                self.written.clear();
                self.tell("imported");
            } else {
                if self.chance(20) {
                    self.drift(crowd, &identifier);
                }
                for _ in 0..self.random.u8(1..=3) {
                    self.author.edit(&mut self.random);
                }
            }
            self.plant(crowd, mishaps, &identifier);
        }
        let model = self.author.model.clone();
        self.tell(&format!("configured {model}"));
        let cloud = crowd.workspace.cloud.at(Place::default());
        self.written.extend(truth::leaves(&cloud.respelled(self.type_name(), model)));
        let configuration = self.configuration();
        crowd.configure(&self.member, &configuration);
    }

    pub fn judge(
        &mut self,
        crowd: &Crowd,
        fresh: &Simulator,
        applied: &Outcome,
        planned: &Outcome,
    ) -> Verdict {
        let action = applied.action(&self.member).unwrap_or("nothing");
        let warnings = warning_codes(applied, &self.member);
        self.tell(&format!("applied {action}, with the warnings {warnings:?}"));
        let verdict = self.verdict(crowd, fresh, applied, planned).unwrap_or_else(|fault| {
            println!("{}: {fault}\n{}", self.member.address(), self.story);
            Verdict::Faulty
        });
        self.last = Some(verdict);
        verdict
    }

    fn verdict(
        &self,
        crowd: &Crowd,
        fresh: &Simulator,
        applied: &Outcome,
        planned: &Outcome,
    ) -> Result<Verdict, String> {
        let member = &self.member;
        match (applied.errors.get(&member.label), planned.errors.get(&member.label)) {
            (Some(error), None) if error.contains(PLANTED) => return Ok(Verdict::Failed),
            (_, Some(error)) | (Some(error), _) => return Err(error.clone()),
            (None, None) => {}
        }
        let warnings = warning_codes(applied, member);
        match planned.action(member) {
            Some("update") if CONTRADICTIONS.iter().any(|code| warnings.contains(code)) => {
                return Ok(Verdict::StillPlanned);
            }
            Some(action) => return Err(format!("the next plan has an unexplained {action}")),
            None => {}
        }
        let stored = crowd.stored(member, self.identifier.as_deref().unwrap_or_default());
        let models = [&self.author.model, &stored];
        match truth::faults(member.resource, fresh, models, &self.written)[..] {
            [] => Ok(Verdict::True),
            ref faults => Err(format!("{}\n  stored {stored}", faults.join("; "))),
        }
    }

    /// The provider rightly refuses to update an import that may hold a value which it would drop.
    fn can_import(&self) -> bool {
        let leaves = truth::leaves(&self.author.model);
        let is_dropped = |fact: &Value| fact["dropped_when_missing"] == true;
        let dropped = truth::places_where(self.member.resource, is_dropped);
        dropped.iter().all(|outer| leaves.iter().any(|(at, _)| truth::is_within(at, outer)))
    }

    /// Someone changes a configured value that can change in place.
    fn drift(&mut self, crowd: &Crowd, identifier: &str) {
        let mut values = self.shown(crowd, identifier);
        values.retain(|(pointer, _)| self.author.model.pointer(pointer).is_some());
        let Some((pointer, old)) = self.random.choice(values) else { return };
        let new = match &old {
            Value::Bool(flag) => json!(!flag),
            Value::Number(number) => json!(number.as_i64().unwrap_or_default() + 1),
            _ => json!("drifted"),
        };
        self.tell(&format!("{pointer} drifted to {new}"));
        let text = new.as_str().map_or_else(|| new.to_string(), String::from);
        // A line that only states the usual value is not recorded, so deleting it undoes no drift.
        let place = format!("/properties{pointer}");
        if !truth::places_where(self.member.resource, |it| it["usual"] == old).contains(&place) {
            self.written.insert((place, text));
        }
        let change = |model: &mut Value| *model.pointer_mut(&pointer).unwrap() = new;
        crowd.workspace.cloud.change(self.type_name(), identifier, change);
    }

    fn plant(&mut self, crowd: &Crowd, mishaps: &Mishaps, identifier: &str) {
        match self.random.u8(..100) {
            0..8 => {
                self.tell("the service ignores edits");
                mishaps
                    .ignore(crowd.stored(&self.member, identifier), self.shown(crowd, identifier));
            }
            roll @ 8..20 => {
                let takes_effect = roll >= 12;
                self.tell(if takes_effect { "updates work and fail" } else { "updates fail" });
                mishaps.fail(self.type_name(), identifier, takes_effect);
            }
            _ => {}
        }
    }

    /// The scalars outside lists that a read shows and that can change in place, by JSON pointer.
    fn shown(&self, crowd: &Crowd, identifier: &str) -> Vec<(String, Value)> {
        let read = crowd.workspace.cloud.reported(self.type_name(), identifier);
        let places = self.member.resource.places().into_iter();
        let scalars = places.filter(|it| it.replace != Replace::Always).filter_map(|place| {
            let pointer = place.pointer.strip_prefix("/properties")?;
            let value = read.pointer(pointer)?;
            let is_document = value.as_str().is_some_and(|text| text.starts_with('{'));
            if value.is_object() || value.is_array() || is_document {
                return None;
            }
            Some((pointer.to_owned(), value.clone()))
        });
        scalars.collect()
    }

    fn configuration(&mut self) -> Value {
        let mut body = self.member.body(&self.author.model);
        let mut locals = json!({});
        let mut pointers = Vec::new();
        collect_pointers(&body, "", &mut pointers);
        if self.chance(30)
            && let Some(pointer) = self.random.choice(pointers)
        {
            self.tell(&format!("{pointer} is unknown"));
            let label = &self.member.label;
            let unknown = json!(format!("${{[local.{label}][terraform_data.gate.output]}}"));
            locals[label] = std::mem::replace(body.pointer_mut(&pointer).unwrap(), unknown);
        }
        let mut configuration = self.member.block(body);
        configuration["locals"] = locals;
        if let (true, Some(identifier)) = (self.is_importing, &self.identifier) {
            configuration["import"] = self.member.import(identifier);
        }
        configuration
    }

    fn type_name(&self) -> &'a str {
        &self.member.resource.type_name
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn tell(&mut self, event: &str) {
        writeln!(self.story, "  {event}").unwrap();
    }
}

fn warning_codes<'o>(outcome: &'o Outcome, member: &Member) -> BTreeSet<&'o str> {
    outcome.warnings(member).into_iter().filter_map(|warning| warning.code()).collect()
}

/// The JSON pointers of all that a value holds: scalars, objects and lists.
fn collect_pointers(value: &Value, pointer: &str, found: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (step, inner) in members.chain(items.map(|(index, it)| (index.to_string(), it))) {
        let pointer = format!("{pointer}/{}", step.replace('~', "~0").replace('/', "~1"));
        collect_pointers(inner, &pointer, found);
        found.push(pointer);
    }
}
