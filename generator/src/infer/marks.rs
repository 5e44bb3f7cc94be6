//! What pointers say about single positions: the schema's property lists, overrides and the lock.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;

use super::defaults;
use crate::load::cfn::{Schema, members, strings};
use crate::load::lock::Pins;
use crate::load::overrides::{
    BehaviourOverride, Entry, IdentifierSource, ListOrder, PropertyOverride, PropertyRef,
    ScalarType, StatedBasis,
};
use crate::model::behaviour::Basis;
use crate::model::origin::{Layer, Origin};
use crate::model::{Presence, Replace, Warning, WarningKind};
use crate::resolve::{self, Form, Graph, MAX_EXPANDED_BYTES, NodeId};
use crate::support::{names, pointer};
use crate::{Error, Errors};

/// A decision and its reason.
#[derive(Clone)]
pub struct Ruling<T> {
    pub value: T,
    pub reason: Cow<'static, str>,
    pub overridden: bool,
}

impl<T> Ruling<T> {
    pub fn new(value: T, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { value, reason: reason.into(), overridden: false }
    }
}

/// The rulings on one property, and on those below it.
#[derive(Default)]
pub struct Mark {
    pub members: BTreeMap<String, Box<Mark>>,
    pub identifier: Option<Ruling<IdentifierSource>>,
    pub presence: Option<Ruling<Presence>>,
    pub replace: Option<Ruling<Replace>>,
    /// `None` inside takes the schema's default away.
    pub default: Option<Ruling<Option<Value>>>,
    pub write_only: Option<Ruling<bool>>,
    pub sensitive: Option<Ruling<bool>>,
    pub deprecated: Option<Ruling<bool>>,
    pub name: Option<Ruling<String>>,
    /// The name in the lock.
    pub released_name: Option<String>,
    /// The order of the list has meaning, which a set cannot keep.
    pub ordered: Option<Ruling<bool>>,
    pub value_type: Option<Ruling<ScalarType>>,
    pub allowed: Option<Ruling<Vec<String>>>,
    pub minimum: Option<Ruling<f64>>,
    pub maximum: Option<Ruling<f64>>,
    pub no_bounds: Option<Ruling<bool>>,
    /// The schema's rules on which members go together do not hold.
    pub no_rules: bool,
    pub pattern: Option<Ruling<String>>,
    pub transform: Option<Ruling<String>>,
    pub note: Option<Ruling<String>>,
    pub reference: Option<Ruling<PropertyRef>>,
}

impl Mark {
    pub fn at(&mut self, path: &[String]) -> &mut Mark {
        path.iter().fold(self, |mark, name| mark.members.entry(name.clone()).or_default())
    }

    pub fn member(&self, property: &str) -> Option<&Mark> {
        self.members.get(property).map(Box::as_ref)
    }

    pub fn is_read_only(&self) -> bool {
        self.presence.as_ref().is_some_and(|ruling| ruling.value == Presence::ReadOnly)
    }
}

/// What inference has to say about a type, apart from the model itself.
#[derive(Default)]
pub struct Remarks {
    pub warnings: Vec<Warning>,
    pub overrides_used: Vec<Origin>,
    /// Behaviours and rules that do not apply.
    pub idle_overrides: Vec<Error>,
    pub errors: Errors,
}

impl Remarks {
    pub fn warn(&mut self, kind: WarningKind, pointer: &str, message: impl Into<String>) {
        let (pointer, message) = (pointer.into(), message.into());
        self.warnings.push(Warning { kind, pointer, message, origin: None });
    }
}

pub fn override_reason(origin: &Origin, reason: &str) -> Cow<'static, str> {
    let reason = reason.trim().trim_end_matches('.');
    format!("an override in {} says so: {reason}", origin.file).into()
}

/// A note with how it is known, so that its page and `explain` both give its source its due.
pub fn credited(note: &str, basis: Option<StatedBasis>, source: Option<&str>) -> String {
    if note.is_empty() || basis.is_none() {
        return note.to_owned();
    }
    let source = source.map(|source| format!(": {source}")).unwrap_or_default();
    format!("{} This is {}{source}.", note.trim_end(), Basis::from(basis))
}

/// The marks that the schema's own pointers make.
pub fn from_schema(schema: &Schema, graph: &Graph, report: &mut Remarks) -> Result<Mark, Error> {
    let mut root = Mark::default();
    let mut spent = 0;
    let mut follow = |list: &str, pointer: &str| {
        let path = pointer::properties(pointer).filter(|path| graph.follow(path).is_some());
        if path.is_none() {
            let message = format!("`{list}` names a property that the schema does not declare");
            report.warn(WarningKind::DanglingPointer, pointer, message);
        }
        spent += path.as_ref().map_or(0, Vec::len) * size_of::<Mark>();
        path.filter(|_| spent <= MAX_EXPANDED_BYTES)
    };
    type Apply = fn(&mut Mark, String);
    let lists: [(&str, Apply); 5] = [
        ("readOnlyProperties", |m, why| m.presence = Some(Ruling::new(Presence::ReadOnly, why))),
        ("writeOnlyProperties", |m, why| m.write_only = Some(Ruling::new(true, why))),
        ("deprecatedProperties", |m, why| m.deprecated = Some(Ruling::new(true, why))),
        ("conditionalCreateOnlyProperties", |m, why| {
            m.replace = Some(Ruling::new(Replace::Sometimes, why))
        }),
        ("createOnlyProperties", |m, why| m.replace = Some(Ruling::new(Replace::Always, why))),
    ];
    for (list, apply) in lists {
        for path in strings(&schema.json[list]).filter_map(|pointer| follow(list, pointer)) {
            apply(root.at(&path), format!("the schema lists it in `{list}`"));
        }
    }
    for (pointer, transform) in members(&schema.json["propertyTransform"]) {
        if let Some((path, text)) = follow("propertyTransform", pointer).zip(transform.as_str()) {
            let reason = "the schema gives it a `propertyTransform`";
            root.at(&path).transform = Some(Ruling::new(text.into(), reason));
        }
    }
    if spent > MAX_EXPANDED_BYTES { Err(resolve::too_large(&schema.file)) } else { Ok(root) }
}

pub fn add_pins(root: &mut Mark, pins: &Pins) {
    for (pointer, name) in &pins.names {
        if let Some(path) = pointer::properties(pointer) {
            root.at(&path).released_name = Some(name.clone());
        }
    }
}

/// Order is a fact of a place, and yet it decides a type: Terraform keeps no order in a set.
pub fn add_orders(root: &mut Mark, entries: &[Entry<BehaviourOverride>]) {
    for Entry { origin, value, .. } in entries {
        if let Some((order, path)) = value.order.zip(pointer::properties(&value.pointer)) {
            let reason = override_reason(origin, &value.reason);
            root.at(&path).ordered = Some(Ruling::new(order == ListOrder::Ordered, reason));
        }
    }
}

/// Applies an override, unless the schema has moved from under it.
pub fn add_override(
    root: &mut Mark,
    entry: &Entry<PropertyOverride>,
    schema: &Schema,
    graph: &Graph,
    report: &mut Remarks,
) {
    let Entry { origin, baseline, value } = entry;
    let mut unused = |why: &str| {
        // Built-in overrides are for the newest schemas, and a project cannot mend them.
        if origin.layer() == Layer::Project {
            let message = format!("the override at {origin} does not apply: {why}");
            let (kind, pointer) = (WarningKind::DanglingOverride, value.pointer.clone());
            report.warnings.push(Warning { kind, pointer, message, origin: Some(origin.clone()) });
        }
    };
    let path = pointer::properties(&value.pointer).unwrap_or_default();
    let Some(node) = graph.follow(&path).and_then(|steps| steps.last().map(|step| step.node))
    else {
        return unused("the schema declares no such property");
    };
    if let Some(why) = misfit(value, &path, node, schema, graph) {
        return unused(why);
    }
    let default = value.default.as_ref().map(|default| defaults::fit(graph, node, default));
    if default == Some(None) {
        let why = "its default does not fit the property's type";
        if *baseline {
            return unused(why);
        }
        let remedy = "write the value as the service spells it, with property names as keys";
        return report.errors.push(origin.error(format!("{}: {why}", value.pointer), remedy));
    }
    if let Some(name) = value.name.as_ref().filter(|n| path.len() == 1 && names::is_reserved(n)) {
        let message = format!("`{name}` is reserved at the top level of a resource");
        return report.errors.push(origin.error(message, "choose another name"));
    }
    report.overrides_used.push(origin.clone());

    fn rule<T>(slot: &mut Option<Ruling<T>>, value: Option<T>, reason: &str) {
        if let Some(value) = value {
            *slot = Some(Ruling { value, reason: reason.to_owned().into(), overridden: true });
        }
    }
    let reason = override_reason(origin, &value.reason);
    let (mark, value) = (root.at(&path), value.clone());
    let no_default = (value.no_default == Some(true)).then_some(None);
    rule(&mut mark.identifier, value.identifier, &reason);
    rule(&mut mark.presence, value.presence, &reason);
    // A baseline's doubt gives way to a schema that has made the property create-only.
    let is_create_only = mark.replace.as_ref().is_some_and(|it| it.value == Replace::Always);
    if !(*baseline && is_create_only && value.replace == Some(Replace::Sometimes)) {
        rule(&mut mark.replace, value.replace, &reason);
    }
    rule(&mut mark.default, default.or(no_default), &reason);
    rule(&mut mark.write_only, value.write_only, &reason);
    rule(&mut mark.sensitive, value.sensitive, &reason);
    rule(&mut mark.deprecated, value.deprecated, &reason);
    rule(&mut mark.name, value.name, &reason);
    rule(&mut mark.value_type, value.value_type, &reason);
    rule(&mut mark.allowed, value.allowed, &reason);
    rule(&mut mark.minimum, value.minimum, &reason);
    rule(&mut mark.maximum, value.maximum, &reason);
    rule(&mut mark.no_bounds, value.no_bounds, &reason);
    mark.no_rules = value.no_rules.unwrap_or(mark.no_rules);
    rule(&mut mark.pattern, value.pattern, &reason);
    rule(&mut mark.transform, value.transform, &reason);
    let note = value.note.map(|note| credited(&note, value.basis, value.source.as_deref()));
    rule(&mut mark.note, note, &reason);
    rule(&mut mark.reference, value.reference, &reason);
}

/// Why an override cannot mean anything for the property that it names.
fn misfit(
    value: &PropertyOverride,
    path: &[String],
    node: NodeId,
    schema: &Schema,
    graph: &Graph,
) -> Option<&'static str> {
    let holds = |form| graph.through_collections(node).any(|n| graph.body(n.body).form() == form);
    let identifies = strings(&schema.json["primaryIdentifier"])
        .any(|part| pointer::properties(part).is_some_and(|part| part == path));
    let needs_string = (value.pattern.is_some() && !holds(Form::Map))
        || (value.allowed.is_some() && value.value_type.is_none());
    if value.identifier.is_some() && !identifies {
        Some("the property is not part of the primary identifier")
    } else if value.ordering.is_some() && !holds(Form::Array) {
        Some("the property is not a list")
    } else if needs_string && !holds(Form::String) {
        Some("the property holds no string")
    } else if value.no_rules.is_some() && !holds(Form::Object) {
        Some("the property holds no object")
    } else {
        None
    }
}
