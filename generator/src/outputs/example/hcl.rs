//! Prints a resource model as HCL, the way `terraform fmt` leaves it.

use serde_json::Value;

use crate::model::{Resource, Type};

/// A list of single values stays on one line up to this width.
const MAX_INLINE_LIST: usize = 72;

/// The `resource` block that configures this model. It ends in a newline.
pub fn block(resource: &Resource, label: &str, model: &Value) -> String {
    let members = members(resource, &Type::Object(resource.root.clone()), model);
    format!("resource {} {} {}\n", quoted(&resource.name), quoted(label), braced(members, true))
}

fn expression(resource: &Resource, ty: &Type, value: &Value) -> String {
    match (ty, value) {
        (Type::Json(..), _) => format!("jsonencode({})", expression(resource, &Type::Any, value)),
        (Type::String(_), Value::String(text)) => match serde_json::from_str(text) {
            // Only text that `jsonencode` gives back exactly, so that it still passes its checks.
            Ok(document @ Value::Object(_))
                if encoded(document.clone()) == *text && !text.contains(['<', '>', '&']) =>
            {
                format!("jsonencode({})", expression(resource, &Type::Any, &document))
            }
            _ => quoted(text),
        },
        (_, Value::String(text)) => quoted(text),
        (_, Value::Array(elements)) => {
            let element = ty.element().unwrap_or(&Type::Any);
            bracketed(
                &elements
                    .iter()
                    .map(|value| expression(resource, element, value))
                    .collect::<Vec<_>>(),
            )
        }
        (_, Value::Object(_)) => {
            let members =
                members(resource, ty, value).into_iter().map(|(name, value)| (key(name), value));
            braced(members.collect(), false)
        }
        _ => value.to_string(),
    }
}

/// A document as compact text with sorted keys.
pub fn encoded(mut document: Value) -> String {
    document.sort_all_objects();
    document.to_string()
}

/// Names and expressions: the single lines before the others, and then by name.
fn members(resource: &Resource, ty: &Type, value: &Value) -> Vec<(String, String)> {
    let entries = value.as_object().into_iter().flatten().map(|(key, value)| {
        let attribute =
            if let Type::Object(shape) = ty { resource.shape(shape).property(key) } else { None };
        match attribute {
            Some(attribute) => (attribute.name.clone(), expression(resource, &attribute.ty, value)),
            None => (key.clone(), expression(resource, ty.element().unwrap_or(&Type::Any), value)),
        }
    });
    let mut members: Vec<_> = entries.collect();
    members.sort_by(|a, b| (a.1.contains('\n'), &a.0).cmp(&(b.1.contains('\n'), &b.0)));
    members
}

fn braced(members: Vec<(String, String)>, spaced: bool) -> String {
    if members.is_empty() {
        return "{}".to_owned();
    }
    let single_lines = members.iter().filter(|(_, value)| !value.contains('\n'));
    let width = single_lines.map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut text = "{\n".to_owned();
    for (index, (name, value)) in members.iter().enumerate() {
        let is_tall = value.contains('\n');
        if is_tall && spaced && index > 0 {
            text.push('\n');
        }
        let width = if is_tall { 0 } else { width };
        text += &format!("  {name:width$} = {}\n", value.replace('\n', "\n  "));
    }
    text + "}"
}

fn bracketed(elements: &[String]) -> String {
    let inline = elements.join(", ");
    if !inline.contains('\n') && (inline.len() <= MAX_INLINE_LIST || elements.len() == 1) {
        return format!("[{inline}]");
    }
    let lines: String =
        elements.iter().map(|element| format!("  {},\n", element.replace('\n', "\n  "))).collect();
    format!("[\n{lines}]")
}

fn key(name: String) -> String {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_identifier && !matches!(name.as_str(), "for" | "null" | "true" | "false") {
        name
    } else {
        quoted(&name)
    }
}

fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for (index, character) in text.char_indices() {
        let rest = &text[index + character.len_utf8()..];
        let is_sigil = matches!(character, '$' | '%');
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if is_sigil && rest.starts_with('{') => literal.extend([character; 2]),
            // A sigil just before a doubled one would pair up with it.
            _ if character.is_control()
                || (is_sigil && rest.trim_start_matches(character).starts_with('{')) =>
            {
                literal += &format!("\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}
