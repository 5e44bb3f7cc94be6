//! The section for a resource, and the one for an attribute.

use super::behaviours;
use super::constraints::{checks_text, rule_text};
use super::section::Section;
use crate::model::{
    DefaultValue, Fact, Order, Place, Presence, Reasons, Replace, Resource, Supplier, Type,
};

pub fn resource_section(resource: &Resource) -> String {
    let why = |fact| reason(&resource.reasons, fact);
    let mut section = Section(format!("{} ({})\n", resource.name, resource.type_name));
    section.add("schema", &resource.file, None);
    if why(Fact::Name).is_some() {
        section.add("name", &resource.name, why(Fact::Name));
    }
    match resource.updatable() {
        true => section.add("updates", "in place", Some("the type has an update handler")),
        false => section.add("updates", "none", Some("the type has no update handler")),
    }
    match &resource.listing {
        Some(listing) => {
            let reason = why(Fact::PluralName).or(Some("the type has a list handler"));
            section.add("listed by", &listing.plural_name, reason)
        }
        None => section.add("listed by", "nothing", Some("the type has no list handler")),
    }
    section.add("scope", if resource.global { "global" } else { "regional" }, why(Fact::Global));
    let tags = (resource.tags.as_ref().zip(resource.own.all_tags.as_ref()))
        .map(|(tags, all)| format!("{} (all in {all})", tags.path.join(".")));
    section.add("tags", tags.as_deref().unwrap_or("none"), why(Fact::Tags));
    if resource.stateful {
        section.add("holds data", "yes", why(Fact::Stateful));
    }
    if let Some(live) = resource.live {
        section.add("on an account", heck::AsKebabCase(format!("{live:?}")), why(Fact::Live));
    }
    if let Some(advice) = &resource.deprecated {
        section.add("deprecated", format!("{advice:?}"), why(Fact::Deprecated));
    }
    if let Some(note) = &resource.note {
        section.add("note", format!("{note:?}"), why(Fact::Note));
    }
    if let Some(depth) = resource.cut_depth {
        section.add("cut", format!("JSON strings below level {depth}"), why(Fact::Cut));
    }
    let parts: Vec<_> = resource.identifier.iter().map(|part| part.path.join(".")).collect();
    section.add("id", parts.join("|"), Some("that is the schema's primary identifier"));
    for rule in &resource.root_shape().rules {
        section.add("rule", rule_text(rule), None);
    }
    behaviours::add_of_resource(&mut section, resource);
    for warning in &resource.warnings {
        section.add("warning", format!("{}: {}", warning.pointer, warning.message), None);
    }
    section.0
}

pub fn place_section(resource: &Resource, places: &[Place], place: &Place) -> String {
    let attribute = place.attribute;
    let why = |fact| reason(&attribute.reasons, fact);
    let mut section = Section(format!("{} ({})\n", place.path, place.pointer));
    section.add("name", &attribute.name, why(Fact::Name));
    let json = if matches!(attribute.ty.leaf(), Type::Json(..)) { " of JSON" } else { "" };
    section.add("type", format!("{}{json}", attribute.ty.terraform()), why(Fact::Type));
    if let Some(reason) = why(Fact::Ordering) {
        let ordered = matches!(attribute.ty, Type::List(_, Order::Ordered, _));
        section.add("order", if ordered { "matters" } else { "does not matter" }, Some(reason));
    }
    for part in resource.identifier.iter().filter(|part| part.path.join(".") == place.path) {
        let supplier = match part.supplier {
            Supplier::Service => "assigned by the service",
            Supplier::Caller | Supplier::Presumed => "supplied by the caller",
            Supplier::Either => "may be left out",
            Supplier::Unverified => "may be left out, unverified",
        };
        let text = format!("{supplier} (rule {})", part.rule as u8);
        section.add("identifier", text, Some(&part.reason));
    }
    add_flags(&mut section, places, place);
    let types = std::iter::successors(Some(&attribute.ty), |ty| ty.element());
    for (label, ty) in ["checks", "each"].into_iter().chain(std::iter::repeat("each")).zip(types) {
        if !ty.checks().is_empty() {
            section.add(label, checks_text(ty.checks()), why(Fact::Checks));
        }
    }
    for rule in attribute.ty.nested_shape().iter().flat_map(|name| &resource.shape(name).rules) {
        section.add("rule", rule_text(rule), None);
    }
    if let Some(transform) = &attribute.transform {
        section.add("compared by", transform, why(Fact::Transform));
    }
    behaviours::add_of_place(&mut section, resource, place);
    for reference in &attribute.references {
        let target = format!("{}.{}", reference.resource, reference.attribute);
        section.add("refers to", target, why(Fact::Reference));
    }
    if let Some(note) = &attribute.note {
        section.add("note", format!("{note:?}"), why(Fact::Note));
    }
    section.0
}

fn add_flags(section: &mut Section, places: &[Place], place: &Place) {
    let attribute = place.attribute;
    // A flag that is inherited is explained by the nearest attribute that has it of its own.
    let why = |fact, has: &dyn Fn(&Place) -> bool| {
        let is_parent =
            |p: &&Place| place.path.strip_prefix(&p.path).is_some_and(|r| r.starts_with('.'));
        let source =
            std::iter::once(place).chain(places.iter().rev().filter(is_parent)).find(|p| has(p))?;
        let reason = reason(&source.attribute.reasons, fact)?;
        Some(if source.path == place.path {
            reason.into()
        } else {
            format!("it is inside {}, and {reason}", source.path)
        })
    };
    let presence = match place.presence {
        Presence::Required => "Required",
        Presence::Optional => "Optional + Computed",
        Presence::ReadOnly => "Computed (read-only)",
    };
    let because = why(Fact::Presence, &|p| p.attribute.presence == place.presence);
    section.add("presence", presence, because.as_deref());
    if let Some(reason) = why(Fact::Replace, &|p| p.attribute.replace == place.replace) {
        let replace = match place.replace {
            Replace::Always => "forces replacement (RequiresReplace)",
            Replace::Sometimes => "updates in place with a warning",
            Replace::Never => "updates in place",
        };
        section.add("change", replace, Some(&reason));
    }
    if let Some(reason) = reason(&attribute.reasons, Fact::Default) {
        let default = match &attribute.default {
            Some(DefaultValue::Shown(value)) => format!("{value}, planned but not sent"),
            Some(DefaultValue::Sent(value)) => format!("{value}, planned and sent"),
            None => "none".into(),
        };
        section.add("default", default, Some(reason));
    }
    let own = |p: &Place| p.path == place.path;
    let unreported = why(Fact::WriteOnly, &|p| p.attribute.write_only == place.write_only);
    for (label, value, reason) in [
        ("write-only", place.write_only, unreported),
        ("sensitive", attribute.sensitive, why(Fact::Sensitive, &own)),
        ("deprecated", attribute.deprecated, why(Fact::Deprecated, &own)),
    ] {
        if reason.is_some() {
            section.add(label, if value { "yes" } else { "no" }, reason.as_deref());
        }
    }
}

fn reason(reasons: &Reasons, fact: Fact) -> Option<&str> {
    reasons.get(&fact).map(|reason| &**reason)
}
