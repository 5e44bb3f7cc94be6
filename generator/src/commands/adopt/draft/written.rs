//! A classic block as its user wrote it: a tree of arguments, with their texts and comments.

use std::ops::Range;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Structure};
use serde_json::Value;

use crate::commands::adopt::syntax::{argument, constant, extent, inside, key_name, label, span};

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
        let (comments, rest) = comments(text, inside(block, text), block.body.iter().map(extent));
        let mut members: Vec<Self> = Vec::new();
        for (structure, comments) in block.body.iter().zip(comments) {
            let member = match structure {
                Structure::Attribute(it) => Self::expression(it.key.as_str(), &it.value, text),
                Structure::Block(it) if it.has_ident("dynamic") => Self::dynamic(it, text),
                Structure::Block(it) => {
                    let form = Form::List(vec![Self::block(it, text)]);
                    Self::new(it.ident.as_str(), span(it).start, form)
                }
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
    fn absorb(&mut self, mut other: Self) {
        if let (Form::List(elements), Form::List(more)) = (&mut self.form, &mut other.form) {
            elements.extend(more.drain(..).map(|it| it.with(other.comments.clone())));
        } else {
            // Nothing tells which entries in the state come from which of the blocks.
            self.comments = [self.all_comments(), other.all_comments()].concat();
            self.form = Form::Opaque;
        }
    }

    fn dynamic(block: &'a Block, text: &'a str) -> Self {
        let name = label(block, 0);
        let named = argument(block, "iterator").and_then(Expression::as_variable);
        let form = match (argument(block, "for_each"), block.body.get_blocks("content").next()) {
            (Some(for_each), Some(content)) => Form::Dynamic {
                iterator: named.map_or(name, |it| it.as_str()),
                for_each: &text[span(for_each)],
                content: Box::new(Self::block(content, text)),
            },
            _ => Form::Opaque,
        };
        let (each, rest) = comments(text, inside(block, text), block.body.iter().map(extent));
        Self::new(name, span(block).start, form).with([each.concat(), rest].concat())
    }

    fn expression(name: &'a str, expression: &'a Expression, text: &'a str) -> Self {
        let range = span(expression);
        let within = || range.start + 1..range.end - 1;
        let child = |name, expression| Self::expression(name, expression, text);
        let (form, rest) = match expression {
            Expression::Array(elements) => {
                let (each, rest) = comments(text, within(), elements.iter().map(span));
                let elements = elements.iter().zip(each).map(|(it, own)| child("", it).with(own));
                (Form::List(elements.collect()), rest)
            }
            Expression::Object(members)
                if members.iter().all(|(key, _)| key_name(key).is_some()) =>
            {
                let extents = members.iter().map(|(key, it)| span(key).start..span(it.expr()).end);
                let (each, rest) = comments(text, within(), extents);
                let members = members.iter().zip(each).map(|((key, it), own)| {
                    child(key_name(key).unwrap_or_default(), it.expr()).with(own)
                });
                (Form::Object(members.collect()), rest)
            }
            Expression::FuncCall(call) if call.name.name.as_str() == "jsonencode" => {
                let inner = call.args.iter().next().map(|it| Box::new(child("", it)));
                (inner.map_or(Form::Opaque, Form::Json), Vec::new())
            }
            _ => (Form::Opaque, Vec::new()),
        };
        let (expression, constant) = (Some(&text[range.clone()]), constant(expression));
        Self { expression, constant, ..Self::new(name, range.start, form) }.with(rest)
    }

    pub fn children(&self) -> &[Self] {
        match &self.form {
            Form::Opaque => &[],
            Form::Object(children) | Form::List(children) => children,
            Form::Json(child) | Form::Dynamic { content: child, .. } => std::slice::from_ref(child),
        }
    }

    pub fn all_comments(&self) -> Vec<&'a str> {
        let below = self.children().iter().flat_map(Self::all_comments);
        self.comments.iter().copied().chain(below).collect()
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
fn comments(
    text: &str,
    range: Range<usize>,
    items: impl Iterator<Item = Range<usize>>,
) -> (Vec<Vec<&str>>, Vec<&str>) {
    let items: Vec<_> = items.collect();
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
