//! Reading and writing pieces of HCL as text, so that what a user wrote keeps its layout.

use std::collections::BTreeSet;
use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Structure};
use hcl_edit::visit::{self, Visit};
use serde_json::Value;

pub use crate::outputs::example::quoted;

/// A list of single values stays on one line up to this width.
const MAX_INLINE_LIST: usize = 60;

/// A range of a text, and what takes its place.
pub type Edit = (Range<usize>, String);

pub fn span(node: &impl Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

/// An attribute of a one-line block has no span of its own.
pub fn extent(structure: &Structure) -> Range<usize> {
    match structure {
        Structure::Attribute(it) => span(&it.key).start..span(&it.value).end,
        Structure::Block(block) => span(block),
    }
}

/// What stands between a block's braces.
pub fn inside(block: &Block, text: &str) -> Range<usize> {
    let head = block.labels.last().map_or(span(&block.ident), span).end;
    let opening = text[head..].find('{').map_or(head, |offset| head + offset + 1);
    opening..span(block).end - 1
}

pub fn label(block: &Block, index: usize) -> &str {
    block.labels.get(index).map_or("", |label| label.as_str())
}

/// The value of one of a block's attributes.
pub fn argument<'a>(block: &'a Block, name: &str) -> Option<&'a Expression> {
    Some(&block.body.get_attribute(name)?.value)
}

/// A block's text, with another text in place of a range in it.
pub fn replaced(text: &str, block: &Block, range: Range<usize>, new: &str) -> String {
    [&text[span(block).start..range.start], new, &text[range.end..span(block).end]].concat()
}

/// The edits must not overlap.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        result += &text[copied..range.start];
        result += &replacement;
        copied = range.end;
    }
    result + &text[copied..]
}

/// The value of an expression that refers to nothing and calls nothing.
pub fn constant(expression: &Expression) -> Option<Value> {
    Some(match expression {
        Expression::Null(_) => Value::Null,
        Expression::Bool(flag) => Value::Bool(*flag.value()),
        Expression::Number(number) => serde_json::from_str(&number.value().to_string()).ok()?,
        Expression::String(text) => Value::from(text.as_str()),
        Expression::Array(elements) => elements.iter().map(constant).collect::<Option<_>>()?,
        Expression::Object(members) => {
            let members =
                members.iter().map(|(key, value)| Some((key_name(key)?, constant(value.expr())?)));
            members.collect::<Option<_>>()?
        }
        _ => return None,
    })
}

pub fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(expression) => expression.as_str(),
    }
}

/// A value as HCL, for `terraform fmt` to lay out.
pub fn literal(value: &Value) -> String {
    literal_with(value, &quoted)
}

/// The same, where `string` gives the expression for each string.
pub fn literal_with(value: &Value, string: &dyn Fn(&str) -> String) -> String {
    let inner = |it| literal_with(it, string);
    match value {
        Value::String(text) => string(text),
        Value::Array(elements) => list(&elements.iter().map(inner).collect::<Vec<_>>()),
        Value::Object(members) => {
            object(members.iter().map(|(name, it)| format!("{} = {}", key(name), inner(it))))
        }
        _ => value.to_string(),
    }
}

pub fn list(elements: &[String]) -> String {
    let inline = elements.join(", ");
    if elements.len() == 1 || (!inline.contains('\n') && inline.len() <= MAX_INLINE_LIST) {
        return format!("[{inline}]");
    }
    format!("[\n{},\n]", elements.join(",\n"))
}

pub fn object(lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| line + "\n").collect();
    if lines.is_empty() { "{}".to_owned() } else { format!("{{\n{lines}}}") }
}

pub fn key(name: &str) -> String {
    let is_word = !matches!(name, "for" | "null" | "true" | "false");
    if is_word && hcl_edit::Ident::try_new(name).is_ok() { name.to_owned() } else { quoted(name) }
}

/// An expression in a form that can stand inside another.
pub fn operand(text: &str) -> String {
    if text.starts_with("<<") { format!("{text}\n") } else { text.to_owned() }
}

pub fn attribute_name(operator: &TraversalOperator) -> Option<&str> {
    match operator {
        TraversalOperator::GetAttr(name) => Some(name.as_str()),
        _ => None,
    }
}

/// The names of a reference, without its indexes: `a`, `b` and `c` for `a.b[0].c`.
pub fn names(expression: &Expression) -> Vec<&str> {
    match expression {
        Expression::Variable(name) => vec![name.as_str()],
        Expression::Traversal(traversal) => {
            let rest = traversal.operators.iter().filter_map(|it| attribute_name(it));
            names(&traversal.expr).into_iter().chain(rest).collect()
        }
        _ => Vec::new(),
    }
}

/// What a piece of a module refers to, such as `var.name`, `aws_vpc.main` and `data.aws_ami.it`.
#[derive(Default)]
pub struct Mentions(pub BTreeSet<String>);

impl Mentions {
    pub fn of(structure: &Structure) -> BTreeSet<String> {
        let mut mentions = Self::default();
        mentions.visit_structure(structure);
        mentions.0
    }
}

impl Visit for Mentions {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let Some(root) = traversal.expr.as_variable() {
            let length = if matches!(root.as_str(), "data" | "ephemeral") { 2 } else { 1 };
            let rest = traversal.operators.iter().take(length).filter_map(|it| attribute_name(it));
            self.0.insert([root.as_str()].into_iter().chain(rest).collect::<Vec<_>>().join("."));
        }
        visit::visit_traversal(self, traversal);
    }
}
