//! Holds the objects that reach the provider's blocks against its schema.

mod blame;
mod references;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use self::blame::Suspect;
use crate::configuration::Configuration;
use crate::evaluate::evaluate;
use crate::report::{Line, Report, Slip};
use crate::schema::{Form, PROVIDER_BLOCK, Place, Schema};
use crate::syntax::{Block, Key};
use crate::value::{Candidate, Certainty, Literal, Node, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Members,
    /// Also asks the schema about each value, and follows references to resources.
    Thorough,
}

pub fn compare(
    configuration: &Configuration,
    schema: &impl Schema,
    depth: Depth,
    mut report: Report,
) -> Report {
    let Some(ours) = configuration.address_of(schema, &mut report) else { return report };
    let outcome = evaluate(configuration, &ours);
    if outcome.is_shallow {
        let warning = "no reference is followed, because some expressions cannot be evaluated";
        report.warnings.insert(warning.into());
    }
    let (visited, suspects) = Default::default();
    let mut comparison = Comparison { schema, depth, report, visited, suspects };
    for (block, body) in &outcome.blocks {
        comparison.block(block, body);
    }
    outcome.count_whole_files_as_read();
    // Each slip is named once, with the first block that it reaches.
    let mut blamed = HashSet::new();
    for suspect in &comparison.suspects {
        blame::judge(suspect, &mut blamed, &mut comparison.report);
    }
    if depth == Depth::Thorough {
        for (block, reference) in outcome.references {
            comparison.reference(block, reference);
        }
    }
    comparison.report
}

struct Comparison<'a, S> {
    schema: &'a S,
    depth: Depth,
    report: Report,
    /// Each object is held against each place once, however many blocks it reaches there.
    visited: HashSet<(*const Node, Certainty, String)>,
    suspects: Vec<Suspect<'a>>,
}

/// Where a value arrives.
#[derive(Clone)]
struct Site<'a> {
    block: &'a Block,
    path: Vec<&'a str>,
    /// The nearest key above the value.
    key: Arc<Key>,
    /// It is in an attribute, where Terraform drops what it does not know.
    is_silent: bool,
}

impl<'a> Site<'a> {
    fn new(block: &'a Block) -> Self {
        Self { block, path: Vec::new(), key: block.key.clone(), is_silent: false }
    }

    fn name(&self) -> String {
        [&[self.block.address().as_str()], &self.path[..]].concat().join(".")
    }
}

impl<'a, S: Schema> Comparison<'a, S> {
    fn block(&mut self, block: &'a Block, body: &Value) {
        let site = Site::new(block);
        if let Some(kind) = block.kind() {
            let Some(place) = self.schema.block(kind, block.label()) else {
                self.report.missing_types.insert((block.key.line(), block.label().into()));
                return body.use_whole();
            };
            self.value(&site, Place::Type(place), body);
        } else {
            for (name, value) in body.objects().flat_map(|(_, body)| &body.members) {
                match PROVIDER_BLOCK.iter().find(|it| it.0 == &**name) {
                    Some(&(name, is_list, members)) => {
                        let place = Place::Settings { is_list, members };
                        self.member(&site, name, place, value);
                    }
                    None => value.use_whole(),
                }
            }
        }
        self.report.checked.insert((block.key.line(), block.address()));
    }

    fn member(&mut self, site: &Site<'a>, name: &'a str, place: Place<S::Place>, value: &Value) {
        let key = value.candidates().iter().find_map(|it| it.key.clone());
        let key = key.unwrap_or_else(|| site.key.clone());
        let path = [&site.path[..], &[name]].concat();
        let is_silent = site.is_silent || !key.is_block;
        let inner = Site { block: site.block, path, key, is_silent };
        if inner.key.is_block && !matches!(place.form(self.schema, &inner.path), Form::Block(_)) {
            let slip = slip(site, inner.key.line(), &format!("{name} {{ }}"));
            self.report.slips.insert(Slip { nearest: vec![format!("{name} = ...")], ..slip });
            return value.use_whole();
        }
        self.value(&inner, place, &value.clone().read());
    }

    fn value(&mut self, site: &Site<'a>, place: Place<S::Place>, value: &Value) {
        if self.depth == Depth::Thorough
            && let (Place::Type(place), [only]) = (place, value.candidates())
            && outline(only).is_some_and(|it| !self.schema.accepts(place, &site.path, &it))
        {
            self.report.unfit.insert(site.key.line());
        }
        let (members, site) = match place.form(self.schema, &site.path) {
            Form::Plain => return value.use_whole(),
            Form::List(element) | Form::Map(element) => {
                for candidate in value.candidates() {
                    if self.is_first_visit(site, candidate) {
                        for (_, item) in candidate.entries() {
                            self.value(site, element, &item.read());
                        }
                    }
                }
                return;
            }
            Form::Object(members) => (members, site.clone()),
            Form::Block(members) => (members, Site { is_silent: false, ..site.clone() }),
        };
        let is_open = value
            .objects()
            .any(|(it, object)| object.others.clone().at_most(it.certainty).is_live());
        if is_open || value.live().any(Candidate::is_unknown) {
            self.report.untraced.insert((site.key.line(), site.name()));
        }
        for (candidate, object) in value.objects() {
            if !self.is_first_visit(&site, candidate) {
                continue;
            }
            object.others.use_whole();
            let mut has_unknown = false;
            for (name, member) in &object.members {
                let member = member.clone().at_most(candidate.certainty);
                if let Some(&(name, place)) = members.iter().find(|it| it.0 == &**name) {
                    self.member(&site, name, place, &member);
                } else {
                    has_unknown = true;
                    // A schema need not list what Terraform checks itself.
                    if !site.is_silent {
                        member.unkeyed().use_whole();
                    }
                }
            }
            if has_unknown {
                let known = members.iter().map(|(name, _)| *name).collect();
                let (site, object) = (site.clone(), candidate.clone());
                self.suspects.push(Suspect { site, object, known });
            }
        }
    }

    fn is_first_visit(&mut self, site: &Site, candidate: &Candidate) -> bool {
        let place = [&[&*site.block.word, site.block.label()], &site.path[..]].concat().join(" ");
        candidate.is_unknown()
            || self.visited.insert((Rc::as_ptr(&candidate.node), candidate.certainty, place))
    }
}

fn slip(site: &Site, line: Line, member: &str) -> Slip {
    Slip {
        line,
        member: member.into(),
        block: site.block.address(),
        type_name: site.block.label().into(),
        path: site.path.iter().map(|name| (*name).into()).collect(),
        nearest: Vec::new(),
        is_silent: site.is_silent,
    }
}

/// A literal as [`Schema::accepts`] takes it.
fn outline(candidate: &Candidate) -> Option<Json> {
    match candidate.literal() {
        Literal::Scalar(scalar) if !scalar.is_null() => Some((**scalar).clone()),
        Literal::Tuple(_) | Literal::Many(_) => Some(Json::Array(Vec::new())),
        Literal::Object(object) if !object.others.is_live() => {
            Some(object.members.keys().map(|name| (&**name, Json::Null)).collect())
        }
        _ => None,
    }
}
