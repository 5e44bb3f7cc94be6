//! Terraform's native syntax.

use std::borrow::Cow;
use std::sync::Arc;

use hcl_edit::expr::{Expression, ForExpr, ObjectKey, TraversalOperator as Operator};
use hcl_edit::structure::{self, Body, Structure};
use hcl_edit::template::{Directive, Element};
use hcl_edit::{Decorated, Span, parser};
use serde_json::Value as Json;

use super::{Block, Entry, Expr, For, JOIN, Key, Lines, OPAQUE, Reference, SPLAT, SPREAD, Text};
use crate::report::Problem;

/// Terraform takes an object that repeats a key, and the parser does not. So each repetition is
/// made into a sum that starts with a variable of this name, and is taken out of it again.
const REPEATED: &str = "ccforge_repeated_key_";
/// Each one costs a parse of the file.
const MOST_REPEATED_KEYS: usize = 200;

pub fn blocks(text: &Text) -> Result<Vec<Block>, Problem> {
    let (body, lowering) = parse(text)?;
    let mut blocks = Vec::new();
    for block in body.blocks() {
        let mut lowered = lowering.block(block);
        if block.has_ident("check") {
            lowered.entries.retain(|entry| !entry.is("data"));
            blocks.extend(block.body.get_blocks("data").map(|data| lowering.block(data)));
        }
        blocks.push(lowered);
    }
    Ok(blocks)
}

/// The assignments of a `.tfvars` file, as an object.
pub fn assignments(text: &Text) -> Result<Expr, Problem> {
    let (body, lowering) = parse(text)?;
    Ok(Expr::Object(lowering.body(&body)))
}

/// A JSON string that holds a template.
pub fn template(text: &str, key: &Key) -> Expr {
    match with_repeated_keys(text, parser::parse_template) {
        Ok((template, _)) => Lowering::within(key).template(template.iter()),
        Err(_) => Expr::Unparsed,
    }
}

/// A JSON string that holds a type or an address.
pub fn expression(text: &str, key: &Key) -> Expr {
    parser::parse_expr(text.trim()).map_or(Expr::Unparsed, |it| Lowering::within(key).expr(&it))
}

fn parse(text: &Text) -> Result<(Body, Lowering), Problem> {
    let (body, parsed) =
        with_repeated_keys(&text.content, parser::parse_body).map_err(|error| {
            let at = error.location();
            Problem::syntax(&text.name, error.message(), at.line(), at.column())
        })?;
    Ok((body, Lowering { file: text.name.clone(), lines: Lines::of(&parsed) }))
}

/// Also gives the text that parsed, which has the same lines.
fn with_repeated_keys<T>(
    text: &str,
    parse: fn(&str) -> Result<T, parser::Error>,
) -> Result<(T, Cow<'_, str>), parser::Error> {
    let (mut text, mut repeated) = (Cow::from(text), 0);
    loop {
        let error = match parse(&text) {
            Ok(parsed) => return Ok((parsed, text)),
            Err(error) => error,
        };
        let offset = error.location().offset();
        let is_repeated = error.message().contains("redefined object key");
        if !is_repeated || repeated == MOST_REPEATED_KEYS || !text.is_char_boundary(offset) {
            return Err(error);
        }
        repeated += 1;
        text.to_mut().insert_str(offset, &format!("{REPEATED}{repeated} + "));
    }
}

struct Lowering {
    file: Arc<str>,
    lines: Lines,
}

impl Lowering {
    fn within(key: &Key) -> Self {
        Self { file: key.file.clone(), lines: Lines::all_on(key.line) }
    }

    fn line(&self, node: &impl Span) -> usize {
        self.lines.at(node.span().map_or(0, |span| span.start))
    }

    fn key(&self, node: &impl Span, is_block: bool) -> Arc<Key> {
        Key::new(&self.file, self.line(node), is_block)
    }

    fn block(&self, block: &structure::Block) -> Block {
        Block {
            word: block.ident.as_str().into(),
            labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
            key: self.key(&block.ident, true),
            entries: self.body(&block.body),
        }
    }

    fn body(&self, body: &Body) -> Vec<Entry> {
        let entry = |structure: &Structure| {
            let (name, value) = match structure {
                Structure::Attribute(it) => (&it.key, self.expr(&it.value)),
                Structure::Block(it) => (&it.ident, Expr::Object(self.body(&it.body))),
            };
            let key = self.key(name, structure.is_block());
            Entry { name: Expr::scalar(name.as_str()), key, value }
        };
        body.iter().map(entry).collect()
    }

    fn expr(&self, expression: &Expression) -> Expr {
        match expression {
            Expression::Null(_) => Expr::scalar(Json::Null),
            Expression::Bool(it) => Expr::scalar(*it.value()),
            Expression::Number(it) => {
                Expr::scalar(it.as_i64().map_or_else(|| Json::from(it.as_f64()), Json::from))
            }
            Expression::String(it) => Expr::scalar(it.as_str()),
            Expression::Array(items) => Expr::List(items.iter().map(|it| self.expr(it)).collect()),
            Expression::Object(object) => {
                Expr::Object(object.iter().map(|(key, it)| self.entry(key, it.expr())).collect())
            }
            Expression::StringTemplate(it) => self.template(it.iter()),
            Expression::HeredocTemplate(it) => {
                Expr::Call(OPAQUE.into(), vec![self.template(it.template.iter())])
            }
            Expression::Parenthesis(it) => self.expr(it.inner()),
            Expression::Variable(name) => reference(name.as_str(), self.line(name)),
            Expression::Conditional(it) => {
                let parts = [&it.cond_expr, &it.true_expr, &it.false_expr];
                Expr::Conditional(Box::new(parts.map(|part| self.expr(part))))
            }
            Expression::FuncCall(call) => {
                let mut arguments: Vec<_> = call.args.iter().map(|it| self.expr(it)).collect();
                if call.args.expand_final() {
                    let last = arguments.split_off(arguments.len().saturating_sub(1));
                    arguments.push(Expr::Call(SPREAD.into(), last));
                }
                let is_built_in = call.name.namespace.iter().all(|it| it.as_str() == "core");
                let name = if is_built_in { call.name.name.as_str() } else { OPAQUE };
                Expr::Call(name.into(), arguments)
            }
            Expression::Traversal(it) => self.traversal(self.expr(&it.expr), &it.operators),
            Expression::UnaryOp(it) => {
                Expr::Call(it.operator.as_str().into(), vec![self.expr(&it.expr)])
            }
            Expression::BinaryOp(it) => {
                let operands = vec![self.expr(&it.lhs_expr), self.expr(&it.rhs_expr)];
                Expr::Call(it.operator.as_str().into(), operands)
            }
            Expression::ForExpr(it) => self.comprehension(it),
        }
    }

    fn entry(&self, key: &ObjectKey, value: &Expression) -> Entry {
        let is_mark = |it: &Expression| it.as_variable().is_some_and(|it| it.starts_with(REPEATED));
        let name = match key {
            ObjectKey::Ident(name) => Expr::scalar(name.as_str()),
            ObjectKey::Expression(Expression::BinaryOp(sum)) if is_mark(&sum.lhs_expr) => {
                match &sum.rhs_expr {
                    Expression::Variable(name) => Expr::scalar(name.as_str()),
                    computed => self.expr(computed),
                }
            }
            ObjectKey::Expression(computed) => self.expr(computed),
        };
        Entry { name, key: self.key(key, false), value: self.expr(value) }
    }

    fn traversal(&self, mut value: Expr, mut operators: &[Decorated<Operator>]) -> Expr {
        let is_bracket = |it: &Decorated<Operator>| {
            matches!(it.value(), Operator::Index(_) | Operator::FullSplat(_))
        };
        while let Some(operator) = operators.split_off_first() {
            value = match operator.value() {
                Operator::GetAttr(it) => step(value, Expr::Attribute(Arc::new(it.as_str().into()))),
                Operator::LegacyIndex(index) => step(value, Expr::scalar(*index.value())),
                Operator::Index(key) => step(value, self.expr(key)),
                Operator::FullSplat(_) => return self.splat(value, operators),
                Operator::AttrSplat(_) => {
                    let reach = operators.iter().position(is_bracket).unwrap_or(operators.len());
                    let (within, after) = operators.split_at(reach);
                    operators = after;
                    self.splat(value, within)
                }
            };
        }
        value
    }

    /// A splat becomes the `for` expression that it is short for.
    fn splat(&self, list: Expr, operators: &[Decorated<Operator>]) -> Expr {
        Expr::For(Box::new(For {
            key_name: None,
            value_name: SPLAT.into(),
            collection: Expr::Call(SPLAT.into(), vec![list]),
            key: None,
            value: self.traversal(reference(SPLAT, 0), operators),
            is_grouped: false,
            condition: None,
        }))
    }

    fn comprehension(&self, it: &ForExpr) -> Expr {
        Expr::For(Box::new(For {
            key_name: it.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: it.intro.value_var.as_str().into(),
            collection: self.expr(&it.intro.collection_expr),
            key: it.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&it.value_expr),
            is_grouped: it.grouping,
            condition: it.cond.as_ref().map(|condition| self.expr(&condition.expr)),
        }))
    }

    /// A template that is one interpolation has that expression's value, and not its text.
    fn template<'e>(&self, elements: impl Iterator<Item = &'e Element>) -> Expr {
        let part = |element: &Element| match element {
            Element::Literal(text) => Expr::scalar(text.as_str()),
            Element::Interpolation(it) => self.expr(&it.expr),
            Element::Directive(it) => Expr::Call(OPAQUE.into(), self.directive(it)),
        };
        match <[Expr; 1]>::try_from(elements.map(part).collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(parts) => Expr::Call(JOIN.into(), parts),
        }
    }

    fn directive(&self, directive: &Directive) -> Vec<Expr> {
        match directive {
            Directive::If(it) => {
                let otherwise = it.else_expr.iter().map(|it| &it.template);
                let branches = otherwise.chain([&it.if_expr.template]);
                let branches = branches.map(|branch| self.template(branch.iter()));
                branches.chain([self.expr(&it.if_expr.cond_expr)]).collect()
            }
            Directive::For(it) => vec![Expr::For(Box::new(For {
                key_name: it.for_expr.key_var.as_ref().map(|name| name.as_str().into()),
                value_name: it.for_expr.value_var.as_str().into(),
                collection: self.expr(&it.for_expr.collection_expr),
                key: None,
                value: self.template(it.for_expr.template.iter()),
                is_grouped: false,
                condition: None,
            }))],
        }
    }
}

fn reference(root: &str, line: usize) -> Expr {
    Expr::Reference(Reference { root: root.into(), steps: Vec::new(), line })
}

fn step(mut value: Expr, key: Expr) -> Expr {
    match &mut value {
        Expr::Reference(Reference { steps, .. }) | Expr::Index(_, steps) => steps.push(key),
        _ => return Expr::Index(Box::new(value), vec![key]),
    }
    value
}
