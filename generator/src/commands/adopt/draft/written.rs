//! A classic block as its user wrote it: a tree of arguments, with their texts and comments.

use std::ops::Range;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Structure};
use serde_json::Value;

use crate::commands::adopt::syntax::{constant, extent, inside, key_name, label, span};

pub struct Written<'a> {
    /// Empty for an element of a list.
    pub name: &'a str,
    /// Where it starts in its file.
    pub position: usize,
    /// Its expression. A block has none.
    pub expression: Option<&'a str>,
    pub constant: Option<Value>,
    pub comments: Vec<&'a str>,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Opaque,
    /// A block, or an object in braces.
    Object(Vec<Written<'a>>),
    /// The blocks of one name, or a list in brackets.
    List(Vec<Written<'a>>),
    /// A call of `jsonencode`.
    Json(Box<Written<'a>>),
    Dynamic {
        iterator: &'a str,
        for_each: &'a str,
        content: Box<Written<'a>>,
    },
}

impl<'a> Written<'a> {
    pub fn block(block: &'a Block, text: &'a str) -> Self {
        let extents: Vec<_> = block.body.iter().map(extent).collect();
        let (comments, rest) = comments(text, inside(block, text), &extents);
        let mut members: Vec<Self> = Vec::new();
        for (structure, comments) in block.body.iter().zip(comments) {
            let member = match structure {
                Structure::Attribute(it) => {
                    Self { name: it.key.as_str(), ..Self::expression(&it.value, text) }
                }
                Structure::Block(it) if it.has_ident("dynamic") => Self::dynamic(it, text),
                Structure::Block(it) => Self::new(
                    it.ident.as_str(),
                    span(it).start,
                    Form::List(vec![Self::block(it, text)]),
                ),
            };
            let member = member.with(comments);
            match members.iter_mut().find(|it| it.name == member.name) {
                Some(first) => first.absorb(member),
                None => members.push(member),
            }
        }
        Self::new("", span(block).start, Form::Object(members)).with(rest)
    }

    fn new(name: &'a str, position: usize, form: Form<'a>) -> Self {
        Self { name, position, expression: None, constant: None, comments: Vec::new(), form }
    }

    fn with(mut self, comments: Vec<&'a str>) -> Self {
        self.comments.splice(0..0, comments);
        self
    }

    /// Takes in a later block of the same name.
    fn absorb(&mut self, other: Self) {
        if let (Form::List(elements), Form::List(_)) = (&mut self.form, &other.form) {
            let Form::List(more) = other.form else { return };
            elements.extend(more.into_iter().map(|it| it.with(other.comments.clone())));
        } else {
            // Nothing tells which entries in the state come from which of the blocks.
            self.comments = [self.all_comments(), other.all_comments()].concat();
            self.form = Form::Opaque;
        }
    }

    fn dynamic(block: &'a Block, text: &'a str) -> Self {
        let name = label(block, 0);
        let named = block.body.get_attribute("iterator").and_then(|it| it.value.as_variable());
        let form =
            match (block.body.get_attribute("for_each"), block.body.get_blocks("content").next()) {
                (Some(for_each), Some(content)) => Form::Dynamic {
                    iterator: named.map_or(name, |it| it.as_str()),
                    for_each: &text[span(&for_each.value)],
                    content: Box::new(Self::block(content, text)),
                },
                _ => Form::Opaque,
            };
        let extents: Vec<_> = block.body.iter().map(extent).collect();
        let (each, rest) = comments(text, inside(block, text), &extents);
        Self::new(name, span(block).start, form).with([each.concat(), rest].concat())
    }

    fn expression(expression: &'a Expression, text: &'a str) -> Self {
        let range = span(expression);
        let within = || range.start + 1..range.end - 1;
        let (form, rest) = match expression {
            Expression::Array(elements) => {
                let extents: Vec<_> = elements.iter().map(span).collect();
                let (each, rest) = comments(text, within(), &extents);
                let elements = elements
                    .iter()
                    .zip(each)
                    .map(|(it, comments)| Self::expression(it, text).with(comments));
                (Form::List(elements.collect()), rest)
            }
            Expression::Object(members)
                if members.iter().all(|(key, _)| key_name(key).is_some()) =>
            {
                let extents: Vec<_> =
                    members.iter().map(|(key, it)| span(key).start..span(it.expr()).end).collect();
                let (each, rest) = comments(text, within(), &extents);
                let members = members.iter().zip(each).map(|((key, it), comments)| {
                    Self {
                        name: key_name(key).unwrap_or_default(),
                        ..Self::expression(it.expr(), text)
                    }
                    .with(comments)
                });
                (Form::Object(members.collect()), rest)
            }
            Expression::FuncCall(call) if call.name.name.as_str() == "jsonencode" => {
                let inner = call.args.iter().next().map(|it| Box::new(Self::expression(it, text)));
                (inner.map_or(Form::Opaque, Form::Json), Vec::new())
            }
            _ => (Form::Opaque, Vec::new()),
        };
        let (expression, constant) = (Some(&text[range.clone()]), constant(expression));
        Self { expression, constant, ..Self::new("", range.start, form) }.with(rest)
    }

    pub fn children(&self) -> &[Self] {
        match &self.form {
            Form::Opaque => &[],
            Form::Object(children) | Form::List(children) => children,
            Form::Json(child) | Form::Dynamic { content: child, .. } => std::slice::from_ref(child),
        }
    }

    pub fn all_comments(&self) -> Vec<&'a str> {
        self.comments
            .iter()
            .copied()
            .chain(self.children().iter().flat_map(Self::all_comments))
            .collect()
    }

    /// What is known of its value without evaluating anything.
    pub fn known(&self) -> Value {
        match (&self.constant, &self.form) {
            (Some(value), _) => value.clone(),
            (None, Form::Object(members)) => {
                members.iter().map(|it| (it.name, it.known())).collect()
            }
            (None, Form::List(elements)) => elements.iter().map(Self::known).collect(),
            _ => Value::Null,
        }
    }
}

/// The comments of each item in a range, and those after the last. One at the end of a line belongs
/// to the item on that line.
fn comments<'a>(
    text: &'a str,
    range: Range<usize>,
    items: &[Range<usize>],
) -> (Vec<Vec<&'a str>>, Vec<&'a str>) {
    let mut all = vec![Vec::new(); items.len() + 1];
    let starts = [range.start].into_iter().chain(items.iter().map(|it| it.end));
    let ends = items.iter().map(|it| it.start).chain([range.end]);
    for (index, (start, end)) in starts.zip(ends).enumerate() {
        let (mut gap, mut owner) =
            (text.get(start..end).unwrap_or_default(), index.saturating_sub(1));
        while let Some(offset) = gap.find(['#', '/']) {
            if gap[..offset].contains('\n') {
                owner = index;
            }
            gap = &gap[offset..];
            let length = if gap.starts_with("/*") {
                gap.find("*/").map(|it| it + 2)
            } else {
                gap.find('\n')
            };
            let (comment, rest) = gap.split_at(length.unwrap_or(gap.len()));
            all[owner].push(comment.trim_end());
            gap = rest;
        }
    }
    let rest = all.pop().unwrap_or_default();
    (all, rest)
}
