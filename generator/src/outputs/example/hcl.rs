//! Prints a resource model as HCL, the way `terraform fmt` leaves it.

use serde_json::Value;

use crate::model::{Attribute, Resource, Type};

/// A list of single values stays on one line up to this width.
const MAX_INLINE_LIST: usize = 72;

/// A name, and its expression.
pub type Argument = (String, String);

/// Where a value is printed.
pub struct Position<'a, 'b> {
    pub attribute: &'a Attribute,
    /// The attributes that enclose it, the outermost first.
    pub above: &'b [&'a Attribute],
    pub in_json: bool,
}

impl Position<'_, '_> {
    /// What the attribute is called there.
    pub fn name(&self) -> String {
        (if self.in_json { &self.attribute.property } else { &self.attribute.name }).clone()
    }
}

/// Gives the arguments to print in place of an attribute's literal value, if there are any.
pub type Substitute<'a, 'b> = dyn FnMut(&Position<'a, '_>, &Value) -> Option<Vec<Argument>> + 'b;

/// The `resource` block that configures this model. It ends in a newline.
pub fn block(resource: &Resource, label: &str, model: &Value) -> String {
    block_with(resource, label, model, &mut |_, _| None)
}

pub fn block_with<'a>(
    resource: &'a Resource,
    label: &str,
    model: &Value,
    substitute: &mut Substitute<'a, '_>,
) -> String {
    let mut printer = Printer { resource, substitute, above: Vec::new() };
    let members = printer.members(&Type::Object(resource.root.clone()), model, false);
    format!("resource {} {} {}\n", quoted(&resource.name), quoted(label), body(&members, true))
}

struct Printer<'a, 'b, 'c> {
    resource: &'a Resource,
    substitute: &'b mut Substitute<'a, 'c>,
    above: Vec<&'a Attribute>,
}

impl Printer<'_, '_, '_> {
    fn expression(&mut self, ty: &Type, value: &Value, in_json: bool) -> String {
        match (ty, value) {
            (Type::Json(inner, _), _) if in_json => self.expression(inner, value, true),
            (Type::Json(inner, _), _) => {
                format!("jsonencode({})", self.expression(inner, value, true))
            }
            (Type::Union(types), _) => {
                let is_fit = |ty: &&Type| match ty {
                    Type::Object(_) | Type::Map(..) => value.is_object(),
                    _ => value.is_array() && ty.element().is_some(),
                };
                self.expression(types.iter().find(is_fit).unwrap_or(&Type::Any), value, in_json)
            }
            (Type::String(_), Value::String(text)) if !in_json => {
                match serde_json::from_str(text) {
                    // Only text that `jsonencode` gives back exactly, so that it still passes its checks.
                    Ok(document @ Value::Object(_))
                        if encoded(document.clone()) == *text
                            && !text.contains(['<', '>', '&']) =>
                    {
                        format!("jsonencode({})", self.expression(&Type::Any, &document, true))
                    }
                    _ => quoted(text),
                }
            }
            (_, Value::String(text)) => quoted(text),
            (_, Value::Array(elements)) => {
                let element = ty.element().unwrap_or(&Type::Any);
                let elements = elements.iter().map(|it| self.expression(element, it, in_json));
                bracketed(&elements.collect::<Vec<_>>())
            }
            (_, Value::Object(_)) => {
                let members = self.members(ty, value, in_json).into_iter();
                braced(&Vec::from_iter(members.map(|(name, value)| (key(name), value))))
            }
            _ => value.to_string(),
        }
    }

    /// The single lines before the others, and then by name.
    fn members(&mut self, ty: &Type, value: &Value, in_json: bool) -> Vec<Argument> {
        let shape =
            if let Type::Object(name) = ty { Some(self.resource.shape(name)) } else { None };
        let mut members = Vec::new();
        for (key, value) in value.as_object().into_iter().flatten() {
            let Some(attribute) = shape.and_then(|shape| shape.property(key)) else {
                let element = ty.element().unwrap_or(&Type::Any);
                members.push((key.clone(), self.expression(element, value, in_json)));
                continue;
            };
            let position = Position { attribute, above: &self.above, in_json };
            if let Some(arguments) = (self.substitute)(&position, value) {
                members.extend(arguments);
                continue;
            }
            let name = position.name();
            self.above.push(attribute);
            members.push((name, self.expression(&attribute.ty, value, in_json)));
            self.above.pop();
        }
        members.sort_by(|a, b| (a.1.contains('\n'), &a.0).cmp(&(b.1.contains('\n'), &b.0)));
        members
    }
}

/// A document as compact text with sorted keys.
pub fn encoded(mut document: Value) -> String {
    document.sort_all_objects();
    document.to_string()
}

pub fn braced(members: &[(impl AsRef<str>, String)]) -> String {
    body(members, false)
}

/// With `spaced`, a blank line comes before each member of several lines.
fn body(members: &[(impl AsRef<str>, String)], spaced: bool) -> String {
    if members.is_empty() {
        return "{}".to_owned();
    }
    let single_lines = members.iter().filter(|(_, value)| !value.contains('\n'));
    let width = single_lines.map(|(name, _)| name.as_ref().chars().count()).max().unwrap_or(0);
    let mut text = "{\n".to_owned();
    for (index, (name, value)) in members.iter().enumerate() {
        let is_tall = value.contains('\n');
        if is_tall && spaced && index > 0 {
            text.push('\n');
        }
        let (name, width) = (name.as_ref(), if is_tall { 0 } else { width });
        text += &format!("  {name:width$} = {}\n", value.replace('\n', "\n  "));
    }
    text + "}"
}

pub fn bracketed(elements: &[String]) -> String {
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
    let is_keyword = matches!(name.as_str(), "for" | "null" | "true" | "false");
    if is_identifier && !is_keyword { name } else { quoted(&name) }
}

pub fn quoted(text: &str) -> String {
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
