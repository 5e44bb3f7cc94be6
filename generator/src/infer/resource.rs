//! Infers one resource from its schema, its overrides and its entry in the lock.

use std::collections::BTreeSet;

use serde_json::Value;

use super::marks::{self, Mark, Remarks, Ruling};
use super::members::{self, TopLevel};
use super::shapes::Builder;
use super::{arguments, behaviour, budget, identifier, kept, moves, sensitive, shape_names, tags};
use crate::load::Inputs;
use crate::load::cfn::{Schema, strings};
use crate::load::lock::{self, Pins};
use crate::load::overrides::{Entry, ResourceOverride};
use crate::model::{Fact, Handler, Handlers, Listing, Replace, ReplacementStrategy, Resource};
use crate::resolve::{self, Graph};
use crate::support::names;
use crate::{Error, Result};

/// Why a schema gives no resource, if it lacks a handler that Terraform needs.
pub fn missing_handlers(schema: &Schema) -> Option<String> {
    let lacks = |name: &&str| schema.json["handlers"].get(name).is_none();
    match ["create", "read", "delete"].into_iter().filter(lacks).collect::<Vec<_>>()[..] {
        [] => None,
        [_, _, _] => Some("it has no create, read or delete handler".into()),
        ref some => Some(format!("it has no {} handler", some.join(" or "))),
    }
}

/// The resource's name and its plural name are settled later, among all resources.
pub fn infer(mut schema: Schema, inputs: Inputs, warnings: &mut Vec<Error>) -> Result<Resource> {
    let overrides = inputs.overrides.of(&schema.type_name);
    let kept = kept::restore(&mut schema, &overrides.kept, warnings)?;
    let schema = &schema;
    let Schema { type_name, json, file } = schema;
    let graph = resolve::resolve(schema)?;
    let pins = inputs.lock.types.get(type_name);
    let handlers = handlers(&json["handlers"]);
    let mut report = Remarks::default();

    let mut root = marks::from_schema(schema, &graph, &mut report)?;
    if handlers.update.is_none() {
        for &property in graph.body(graph.root).object.properties.keys() {
            let ruling = Ruling::new(Replace::Always, "the type has no update handler");
            root.at(&[property.into()]).replace = Some(ruling);
        }
    }
    for entry in &kept {
        kept::mark(&mut root, entry);
        report.overrides_used.push(entry.origin.clone());
    }
    for entry in &overrides.properties {
        marks::add_override(&mut root, entry, schema, &graph, &mut report);
    }
    marks::add_orders(&mut root, &overrides.behaviours);
    root.no_rules = overrides.resources.iter().rev().find_map(|it| it.value.no_rules) == Some(true);
    pins.inspect(|pins| marks::add_pins(&mut root, pins));
    let identifier = identifier::decide(schema, &graph, &mut root, &mut report);
    let (tags, tags_reason) = tags::find(schema, &graph, &root, &mut report);

    let mut resource = Resource {
        stem: names::stem(type_name),
        type_name: type_name.clone(),
        file: file.clone(),
        description: json["description"].as_str().unwrap_or_default().into(),
        documentation_url: json["documentationUrl"].as_str().map(String::from),
        type_configuration: (json["typeConfiguration"]["properties"].as_object())
            .map_or_else(Vec::new, |settings| settings.keys().cloned().collect()),
        identifier,
        listing: handlers.list.as_ref().map(|_| Listing::default()),
        handlers,
        replacement_strategy: match json["replacementStrategy"].as_str() {
            Some("delete_then_create") => ReplacementStrategy::DeleteThenCreate,
            _ => ReplacementStrategy::CreateThenDelete,
        },
        tags,
        reasons: [(Fact::Tags, tags_reason.into())].into(),
        ..Resource::default()
    };
    build_shapes(&mut resource, &graph, &root, inputs, &mut report)?;
    name_parts(&mut resource);
    resource.overrides_used = std::mem::take(&mut report.overrides_used);
    overrides.resources.iter().for_each(|entry| apply_override(&mut resource, entry));
    let keeps_region = overrides.resources.iter().rev().find_map(|it| it.value.keeps_region);
    resource.own = arguments::own(&resource, inputs.lock, keeps_region == Some(true));
    resource.secrets = arguments::secrets(&resource);
    resource.moves = moves::of(&resource, &overrides.moves, &mut report.errors);
    resource.facts = behaviour::facts(&resource, overrides, &kept, &mut report);
    resource.idle_overrides = report.idle_overrides;
    resource.warnings = Vec::from_iter(BTreeSet::from_iter(report.warnings));
    if inputs.config.provider.short_names {
        shorten_names(&mut resource, &inputs.config.provider.name);
    }
    report.errors.or(resource)
}

fn shorten_names(resource: &mut Resource, provider: &str) {
    resource.stem = names::short_stem(&resource.type_name, provider);
    let attributes = resource.shapes.values_mut().flat_map(|shape| &mut shape.attributes);
    for reference in attributes.flat_map(|attribute| &mut attribute.references) {
        let stem = names::short_stem(&reference.type_name, provider);
        reference.resource = format!("{provider}_{stem}");
    }
}

fn build_shapes(
    resource: &mut Resource,
    graph: &Graph,
    root_mark: &Mark,
    inputs: Inputs,
    report: &mut Remarks,
) -> Result<()> {
    let type_name = &resource.type_name;
    let pins = inputs.lock.types.get(type_name);
    let depth = budget::depth(graph, graph.root, pins).ok_or_else(|| {
        let limit = budget::MAX_LOCKED_ATTRIBUTES;
        let message = format!("keeping its released depth takes over {limit} attributes");
        let remedy = "remove the type's entry to cut it afresh, which retypes some attributes";
        Error::new(lock::FILE, message, remedy).at(type_name)
    })?;
    // Once released, the provider's own attributes keep their names against new properties.
    let mut taken = if pins.is_some() { lock::released_names(pins).to_vec() } else { Vec::new() };
    let released_arguments = pins.and_then(Pins::arguments);
    taken.extend(released_arguments.into_iter().flatten());
    let top = TopLevel { type_name, taken };
    let arguments = graph.list_arguments.filter(|&id| !graph.body(id).object.properties.is_empty());

    // A list argument has the name of the resource's attribute, and never a default.
    let mut arguments_mark = Mark::default();
    if let Some(arguments) = arguments {
        let mut names = members::name(&graph.body(graph.root).object, root_mark, Some(&top));
        for &property in graph.body(arguments).object.properties.keys() {
            let mark = arguments_mark.at(&[property.into()]);
            mark.name = names.remove(property);
            mark.default = Some(Ruling::new(None, "a list argument has no default"));
        }
    }
    let mut builder = Builder::new(graph, &inputs.config.provider.name, report);
    resource.root = builder.top(graph.root, root_mark, &top, depth);
    if builder.was_cut {
        resource.cut_depth = Some(depth);
        resource.reasons.insert(Fact::Cut, cut_reason(graph, depth).into());
    }
    let mut arguments = arguments.map(|body| {
        let depth = budget::depth(graph, body, None).unwrap_or(1);
        let taken = released_arguments.into_iter().flatten().chain(["ids"]).collect();
        builder.top(body, &arguments_mark, &TopLevel { type_name, taken }, depth)
    });
    let drafts = builder.finish().ok_or_else(|| resolve::too_large(&resource.file))?;
    let mut tops = vec![(&mut resource.root, names::short_name(type_name).to_owned())];
    tops.extend(arguments.as_mut().map(|key| (key, "ListArguments".to_owned())));
    resource.shapes = shape_names::assign(drafts, &mut tops);
    sensitive::spread_to_json(&mut resource.shapes);
    if let Some(listing) = &mut resource.listing {
        listing.arguments = arguments;
    }
    Ok(())
}

fn cut_reason(graph: &Graph, depth: usize) -> String {
    if budget::depth(graph, graph.root, None) != Some(depth) {
        "ccforge.lock keeps the level at which the type was released".into()
    } else if depth == budget::MAX_DEPTH {
        "no type has attributes below this level".into()
    } else {
        format!("one more level would take it over {} attributes", budget::MAX_ATTRIBUTES)
    }
}

/// Turns each part's property names into attribute names.
fn name_parts(Resource { identifier, root, shapes, .. }: &mut Resource) {
    let mut taken = names::Taken::default();
    for part in identifier {
        // An identity has no `id` of its own, so a property of that name keeps it there.
        let is_id = matches!(&part.path[..], [property] if names::attribute(property) == "id");
        let mut owners = vec![root.as_str()];
        for name in &mut part.path {
            let found = owners.iter().find_map(|&owner| shapes[owner].property(name));
            if let Some(attribute) = found {
                name.clone_from(&attribute.name);
                owners = attribute.ty.shapes();
            }
        }
        part.name = taken.claim_or_number(&if is_id { "id".into() } else { part.path.join("_") });
    }
}

fn apply_override(resource: &mut Resource, entry: &Entry<ResourceOverride>) {
    let Entry { origin, value, .. } = entry.clone();
    let reason = marks::override_reason(&origin, &value.reason);
    if let Some((listing, stem)) = resource.listing.as_mut().zip(value.plural_name) {
        listing.plural_name = stem;
        resource.reasons.insert(Fact::PluralName, reason.clone());
    }
    if let Some((listing, spans)) = resource.listing.as_mut().zip(value.lists_every_region) {
        listing.spans_regions = spans;
    }
    if let Some(global) = value.global {
        resource.global = global;
        resource.reasons.insert(Fact::Global, reason.clone());
    }
    if let Some(stateful) = value.stateful {
        resource.stateful = stateful;
        resource.reasons.insert(Fact::Stateful, reason.clone());
    }
    if value.live.is_some() {
        resource.live = value.live;
        resource.reasons.insert(Fact::Live, reason.clone());
    }
    if let Some(advice) = value.deprecated {
        resource.deprecated = if advice.is_empty() { None } else { Some(advice) };
        resource.reasons.insert(Fact::Deprecated, reason.clone());
    }
    if let Some(note) = value.note {
        resource.note = Some(marks::credited(&note, value.basis, value.source.as_deref()));
        resource.reasons.insert(Fact::Note, reason);
    }
    resource.overrides_used.push(origin);
}

fn handlers(handlers: &Value) -> Handlers {
    let read = |handler: &Value| Handler {
        permissions: BTreeSet::from_iter(strings(&handler["permissions"]))
            .into_iter()
            .filter(|action| !action.is_empty())
            .map(String::from)
            .collect(),
        timeout_minutes: (handler["timeoutInMinutes"].as_u64())
            .and_then(|minutes| u32::try_from(minutes).ok().filter(|&minutes| minutes > 0))
            .unwrap_or(Handler::DEFAULT_TIMEOUT_MINUTES),
    };
    Handlers {
        create: read(&handlers["create"]),
        read: read(&handlers["read"]),
        update: handlers.get("update").map(read),
        delete: read(&handlers["delete"]),
        list: handlers.get("list").map(read),
    }
}
