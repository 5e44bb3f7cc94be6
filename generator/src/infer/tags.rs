//! Finds where a resource keeps its tags, and in what form.
//!
//! # Tags
//!
//! `default_tags` and `ignore_tags` work on the property that `tagging.tagProperty` names, or else
//! on `Tags`. It may be a list of keys and values, a map, a free-form object, or a wrapper around
//! one of these. Tags in another form, such as a list of strings, get a warning and are left alone.

use super::marks::{Mark, Remarks};
use crate::load::cfn::Schema;
use crate::model::{Replace, Shape, TagForm, Tags, WarningKind};
use crate::resolve::{Body, Form, Graph, NodeId};
use crate::support::pointer;

const PAIRS: [(&str, &str); 3] = [("Key", "Value"), ("TagKey", "TagValue"), ("key", "value")];

/// The tags, and the reason either way.
pub fn find(
    schema: &Schema,
    graph: &Graph,
    root: &Mark,
    report: &mut Remarks,
) -> (Option<Tags>, &'static str) {
    let tagging = &schema.json["tagging"];
    let taggable = tagging["taggable"].as_bool().or(schema.json["taggable"].as_bool());
    if taggable == Some(false) {
        return (None, "the schema says that the type is not taggable");
    }
    let named = tagging["tagProperty"].as_str();
    let follow = |pointer: &str| graph.follow(&pointer::properties(pointer)?);
    let (steps, reason) = match (named.and_then(follow), follow("/properties/Tags")) {
        (Some(steps), _) => (steps, "the schema's `tagProperty` names them"),
        (None, Some(steps)) => (steps, "the schema has a `Tags` property"),
        (None, None) => return (None, "the schema has no property for tags"),
    };
    let mut path = Vec::new();
    let mut updatable =
        tagging["tagUpdatable"] != false && schema.json["handlers"].get("update").is_some();
    let mut mark = Some(root);
    for (index, step) in steps.iter().enumerate() {
        mark = mark.and_then(|mark| mark.member(step.property));
        if mark.is_some_and(Mark::is_read_only) {
            return (None, "its tags are read-only");
        }
        let replace = mark.and_then(|mark| mark.replace.as_ref());
        updatable &= replace.is_none_or(|ruling| ruling.value != Replace::Always);
        path.push(step.property.to_owned());
        if index + 1 < steps.len() {
            path.extend(graph.through_collections(step.node).skip(1).map(|_| "*".to_owned()));
        }
    }
    let Some(form) = form(graph, steps[steps.len() - 1].node, &mut path) else {
        let message = "the tags are neither a map nor a list of keys and values";
        report.warn(WarningKind::UnknownTagForm, named.unwrap_or("/properties/Tags"), message);
        return (None, message);
    };
    (Some(Tags { path, form, updatable }), reason)
}

/// The form of the tags at `node`, or inside the one member of a wrapper, which joins `path`.
fn form(graph: &Graph, node: NodeId, path: &mut Vec<String>) -> Option<TagForm> {
    let direct = |node| {
        let body = graph.body_of(node);
        let element = body.element(body.form()).map(|element| graph.body_of(element));
        match body.form() {
            Form::Array => pair(graph, element?)
                .map(|(key, value)| TagForm::Pairs { key: key.into(), value: value.into() }),
            Form::Map if element?.form() == Form::String => Some(TagForm::Map),
            Form::Open if !body.object.closed => Some(TagForm::Map),
            _ => None,
        }
    };
    direct(node).or_else(|| {
        let members = &graph.body_of(node).object.properties;
        let (&name, &inner) = members.first_key_value().filter(|_| members.len() == 1)?;
        path.push(name.into());
        direct(inner)
    })
}

/// The names of an object's key and value, where both are strings.
fn pair(graph: &Graph, body: &Body) -> Option<(&'static str, &'static str)> {
    let is_string = |name| {
        body.object.properties.get(name).is_some_and(|&id| graph.body_of(id).form() == Form::String)
    };
    PAIRS.into_iter().find(|&(key, value)| is_string(key) && is_string(value))
}

/// The property that holds a tag's key, if the shape has one.
pub fn key_property(shape: &Shape) -> Option<&'static str> {
    PAIRS.into_iter().map(|(key, _)| key).find(|key| shape.property(key).is_some())
}

/// Whether list elements are a key and a value, with more members only if they are called tags.
pub fn is_tag_like(graph: &Graph, element: NodeId, property: &str) -> bool {
    let body = graph.body_of(element);
    pair(graph, body).is_some() && (body.object.properties.len() == 2 || property.contains("Tag"))
}
