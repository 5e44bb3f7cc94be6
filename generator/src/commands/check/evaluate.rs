//! Follows expressions back to the literals that they are made of.

use std::collections::HashMap;

use hcl_edit::expr::{
    Expression, ForExpr, FuncCall, Object, ObjectKey, Traversal, TraversalOperator,
};
use hcl_edit::structure::{Body, Structure};
use hcl_edit::template::Element;
use hcl_edit::{Decorated, Span};

use super::literal::{Literal, Member, Value};
use super::syntax::{Block, Json, Locals, Written};
use crate::commands::used_by::modules::File;

/// How many locals may wait on each other, so that the stack holds.
const MOST_NESTED_LOCALS: usize = 64;

/// The values of one module.
pub struct Evaluator<'a> {
    /// A local leaves here as its evaluation starts, so one that refers to itself is unknown.
    unevaluated: Locals<'a>,
    evaluated: HashMap<&'a str, Value<'a>>,
    depth: usize,
}

#[derive(Clone)]
struct Scope<'a> {
    file: &'a File,
    /// In JSON, where the enclosing key is. An expression in a string has no place of its own.
    json_offset: Option<usize>,
    variables: HashMap<String, Value<'a>>,
}

impl<'a> Scope<'a> {
    fn new(file: &'a File) -> Self {
        Self { file, json_offset: None, variables: HashMap::new() }
    }

    fn member(&self, name: Option<&str>, key: &impl Span, value: Value<'a>) -> Member<'a> {
        let offset = self.json_offset.or(key.span().map(|span| span.start)).unwrap_or_default();
        Member { name: name.map(Into::into), file: self.file, offset, value }
    }

    /// Defines `each` or `count`.
    fn define(&mut self, variable: &str, members: Vec<(&str, Value<'a>)>) {
        let (file, offset) = (self.file, 0);
        let member =
            |(name, value): (&str, _)| Member { name: Some(name.into()), file, offset, value };
        let object = Literal::Object(members.into_iter().map(member).collect());
        self.variables.insert(variable.into(), object.into());
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(locals: Locals<'a>) -> Self {
        Self { unevaluated: locals, evaluated: HashMap::new(), depth: 0 }
    }

    /// The body of a block as an object, in which nested blocks are members.
    pub fn body(&mut self, block: &Block<'a>) -> Value<'a> {
        let mut scope = Scope::new(block.file);
        let instances = block.for_each.map(|it| self.written(it, &scope)).unwrap_or_default();
        scope.define(
            "each",
            vec![("key", Literal::EveryKey.into()), ("value", instances.elements())],
        );
        scope.define("count", vec![("index", Literal::EveryKey.into())]);
        self.written(block.body, &scope)
    }

    fn local(&mut self, name: &str) -> Value<'a> {
        if self.depth < MOST_NESTED_LOCALS
            && let Some((name, (file, written))) = self.unevaluated.remove_entry(name)
        {
            let mut scope = Scope::new(file);
            scope.json_offset = matches!(written, Written::Json(_)).then(|| offset_in(file, name));
            self.depth += 1;
            let value = self.written(written, &scope);
            self.depth -= 1;
            self.evaluated.insert(name, value);
        }
        self.evaluated.get(name).cloned().unwrap_or_default()
    }

    fn written(&mut self, written: Written, scope: &Scope<'a>) -> Value<'a> {
        match written {
            Written::Expression(expression) => self.expression(expression, scope),
            Written::Body(body) => self.structures(body, scope),
            Written::Json(json) => self.json(json, scope),
        }
    }

    fn structures(&mut self, body: &Body, scope: &Scope<'a>) -> Value<'a> {
        let members = body.iter().map(|structure| {
            let (key, value) = match structure {
                Structure::Attribute(it) => (&it.key, self.expression(&it.value, scope)),
                Structure::Block(it) => (&it.ident, self.structures(&it.body, scope)),
            };
            scope.member(Some(key.as_str()), structure, value)
        });
        Literal::Object(members.collect()).into()
    }

    fn json(&mut self, json: &Json, scope: &Scope<'a>) -> Value<'a> {
        match json {
            Json::List(items) => {
                Literal::Tuple(items.iter().map(|item| self.json(item, scope)).collect()).into()
            }
            Json::Object(entries) => {
                let members = entries.iter().map(|(key, value)| {
                    let (file, offset) = (scope.file, offset_in(scope.file, key));
                    let is_literal = *key != "//" && !key.contains("${");
                    let value =
                        self.json(value, &Scope { json_offset: Some(offset), ..scope.clone() });
                    Member { name: is_literal.then(|| (*key).into()), file, offset, value }
                });
                Literal::Object(members.collect()).into()
            }
            Json::Text(text) => {
                let template = hcl_edit::parser::parse_template(text).unwrap_or_default();
                self.template(template.as_single_element(), scope)
            }
            Json::Other(_) => Value::default(),
        }
    }

    /// A template that is one interpolation has that expression's value, and not its text.
    fn template(&mut self, only: Option<&Element>, scope: &Scope<'a>) -> Value<'a> {
        match only {
            Some(Element::Interpolation(it)) => self.expression(&it.expr, scope),
            _ => Value::default(),
        }
    }

    fn expression(&mut self, expression: &Expression, scope: &Scope<'a>) -> Value<'a> {
        match expression {
            Expression::String(text) => Literal::Key(text.as_str().into()).into(),
            Expression::Number(number) => Literal::Key(number.value().to_string()).into(),
            Expression::StringTemplate(it) => self.template(it.as_single_element(), scope),
            Expression::Array(items) => {
                Literal::Tuple(items.iter().map(|it| self.expression(it, scope)).collect()).into()
            }
            Expression::Object(object) => self.object(object, scope),
            Expression::Parenthesis(it) => self.expression(it.inner(), scope),
            Expression::Variable(name) => {
                scope.variables.get(name.as_str()).cloned().unwrap_or_default()
            }
            Expression::Conditional(it) => [&it.true_expr, &it.false_expr]
                .into_iter()
                .map(|branch| self.expression(branch, scope))
                .collect(),
            Expression::Traversal(traversal) => self.traversal(traversal, scope),
            Expression::ForExpr(it) => self.comprehension(it, scope),
            Expression::FuncCall(call) => self.call(call, scope),
            _ => Value::default(),
        }
    }

    fn object(&mut self, object: &Object, scope: &Scope<'a>) -> Value<'a> {
        let members = object.iter().map(|(key, value)| {
            let value = self.expression(value.expr(), scope);
            match key {
                ObjectKey::Ident(name) => scope.member(Some(name.as_str()), name, value),
                ObjectKey::Expression(computed) => {
                    scope.member(self.expression(computed, scope).as_key(), computed, value)
                }
            }
        });
        Literal::Object(members.collect()).into()
    }

    fn traversal(&mut self, traversal: &Traversal, scope: &Scope<'a>) -> Value<'a> {
        let is_local = traversal.expr.as_variable().is_some_and(|name| name.as_str() == "local")
            && !scope.variables.contains_key("local");
        let (start, steps) = match traversal.operators.split_first() {
            Some((first, rest)) if is_local => match first.value() {
                TraversalOperator::GetAttr(name) => (self.local(name.as_str()), rest),
                _ => return Value::default(),
            },
            _ => (self.expression(&traversal.expr, scope), &traversal.operators[..]),
        };
        self.steps(start, steps, scope)
    }

    fn steps(
        &mut self,
        mut value: Value<'a>,
        steps: &[Decorated<TraversalOperator>],
        scope: &Scope<'a>,
    ) -> Value<'a> {
        for (position, step) in steps.iter().enumerate() {
            value = match step.value() {
                TraversalOperator::GetAttr(name) => value.get(name.as_str()),
                TraversalOperator::Index(key) => value.index(&self.expression(key, scope)),
                TraversalOperator::LegacyIndex(index) => value.get(&index.value().to_string()),
                TraversalOperator::FullSplat(_) => {
                    // A splat makes a list of one out of what is no list.
                    let is_object = value.members().next().is_some();
                    let each = if is_object { value } else { value.elements() };
                    return Value::collection_of(self.steps(each, &steps[position + 1..], scope));
                }
                TraversalOperator::AttrSplat(_) => return Value::default(),
            };
        }
        value
    }

    fn comprehension(&mut self, it: &ForExpr, scope: &Scope<'a>) -> Value<'a> {
        let (mut key, mut element) = Default::default();
        // A condition may be there to keep out the very elements that would not fit.
        if it.cond.is_none() {
            key = Literal::EveryKey.into();
            element = self.expression(&it.intro.collection_expr, scope).elements();
        }
        let mut scope = scope.clone();
        scope.variables.extend(it.intro.key_var.as_ref().map(|name| (name.as_str().into(), key)));
        scope.variables.insert(it.intro.value_var.as_str().into(), element);
        let value = self.expression(&it.value_expr, &scope);
        Value::collection_of(if it.grouping { Value::collection_of(value) } else { value })
    }

    fn call(&mut self, call: &FuncCall, scope: &Scope<'a>) -> Value<'a> {
        if !call.name.namespace.is_empty() {
            return Value::default();
        }
        let mut arguments: Vec<_> = call.args.iter().map(|it| self.expression(it, scope)).collect();
        if let Some(last) = arguments.last_mut().filter(|_| call.args.expand_final()) {
            *last = last.elements();
        }
        match (call.name.name.as_str(), &arguments[..]) {
            ("merge", _) => Value::merge(&arguments),
            ("try" | "coalesce" | "coalescelist", _)
            | ("tolist" | "tomap" | "sensitive" | "nonsensitive", _) => {
                arguments.into_iter().collect()
            }
            ("concat" | "setunion" | "toset" | "distinct" | "reverse" | "values", _) => {
                Value::collection_of(arguments.iter().map(Value::elements).collect())
            }
            ("flatten", [lists]) => lists.flatten(),
            ("one", [list]) => list.elements(),
            ("zipmap", [_, values]) => Value::collection_of(values.elements()),
            ("lookup" | "element", [collection, key, default @ ..]) => {
                default.iter().cloned().chain([collection.index(key)]).collect()
            }
            _ => Value::default(),
        }
    }
}

/// Where a slice of the file's text starts.
fn offset_in(file: &File, slice: &str) -> usize {
    slice.as_ptr().addr().saturating_sub(file.text.as_ptr().addr())
}
