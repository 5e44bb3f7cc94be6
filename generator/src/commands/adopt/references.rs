//! Points the references in a module at the resources that take the classic ones' places.

use std::collections::BTreeMap;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ForExpr, FuncCall, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{self, Visit};
use serde_json::Value;

use super::likeness::{KINDRED, affinity, is_distinctive, is_same, text};
use super::subject::Refusals;
use super::syntax::{self, Edit, argument, attribute_name, label, quoted, span};

/// A classic block that goes.
pub struct Target<'a> {
    pub number: usize,
    /// The address of what takes its place.
    pub address: String,
    /// It is folded into that resource.
    pub is_part: bool,
    pub shape: Shape,
    /// The classic attributes of each instance, and ours.
    pub instances: Vec<(&'a Value, Value)>,
}

/// How many instances a value holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    One,
    List,
    Map,
}

/// A value that is whole instances of a target.
type Held<'a> = (&'a Target<'a>, Shape);

/// The new text, or why some targets must stay. `targets` go by their classic addresses.
pub fn rewrite(
    text: &str,
    body: &Body,
    targets: &BTreeMap<String, Target>,
) -> Result<String, Refusals> {
    let (scope, edits, refusals, place) = Default::default();
    let mut rewriter = Rewriter { text, targets, scope, edits, refusals, place };
    for block in body.blocks().filter(|it| !it.has_ident("moved") && !it.has_ident("removed")) {
        let labels = block.labels.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(".");
        let own = targets.values().find(|it| it.address == labels && !it.is_part);
        rewriter.scope = vec![("self".to_owned(), own.map(|it| (it, Shape::One)))];
        rewriter.place = format!("{} {labels}", block.ident.as_str()).trim().to_owned();
        rewriter.visit_block(block);
    }
    if rewriter.refusals.is_empty() {
        Ok(syntax::apply(text, rewriter.edits))
    } else {
        Err(rewriter.refusals)
    }
}

struct Rewriter<'a> {
    text: &'a str,
    targets: &'a BTreeMap<String, Target<'a>>,
    /// What the names in scope hold, such as `each.value` and a `for`'s variable. The last one wins.
    scope: Vec<(String, Option<Held<'a>>)>,
    edits: Vec<Edit>,
    refusals: Refusals,
    /// The top-level block, for messages.
    place: String,
}

impl Visit for Rewriter<'_> {
    fn visit_block(&mut self, block: &Block) {
        if block.has_ident("locals") {
            return visit::visit_block(self, block);
        }
        let depth = self.scope.len();
        if let Some(for_each) = argument(block, "for_each") {
            let named = argument(block, "iterator").and_then(Expression::as_variable);
            let usual = if block.has_ident("dynamic") { label(block, 0) } else { "each" };
            let element = self.element(for_each);
            self.scope.push((format!("{}.value", named.map_or(usual, |it| it.as_str())), element));
        }
        for attribute in block.body.attributes() {
            match attribute.key.as_str() {
                "for_each" => {}
                "ignore_changes" if block.has_ident("lifecycle") => {}
                "depends_on" => {
                    for entry in attribute.value.as_array().into_iter().flatten() {
                        self.follow(entry);
                    }
                }
                _ => self.visit_attr(attribute),
            }
        }
        block.body.blocks().for_each(|it| self.visit_block(it));
        self.scope.truncate(depth);
    }

    fn visit_expr(&mut self, expression: &Expression) {
        if let Some((target, _)) = self.follow(expression) {
            self.refuse(target, "uses it whole, and its attributes have other names here");
        }
    }
}

impl<'a> Rewriter<'a> {
    fn refuse(&mut self, target: &Target, clause: &str) {
        self.refusals.entry(target.number).or_insert(format!("{} {clause}", self.place));
    }

    fn lookup(&self, name: &str) -> Option<Option<Held<'a>>> {
        self.scope.iter().rev().find(|(it, _)| it == name).map(|(_, held)| *held)
    }

    /// Rewrites an expression, and says whether its value is whole instances.
    fn follow(&mut self, expression: &Expression) -> Option<Held<'a>> {
        match expression {
            Expression::Variable(name) => self.lookup(name.as_str())?,
            Expression::Parenthesis(it) => self.follow(it.inner()),
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::ForExpr(it) => self.for_expression(it),
            Expression::FuncCall(call) => self.call(call),
            _ => {
                visit::visit_expr(self, expression);
                None
            }
        }
    }

    fn call(&mut self, call: &FuncCall) -> Option<Held<'a>> {
        let result = match call.name.name.as_str() {
            "values" | "tolist" => Some(Shape::List),
            "one" | "element" => Some(Shape::One),
            "length" | "keys" => None,
            _ => {
                visit::visit_func_call(self, call);
                return None;
            }
        };
        call.args.iter().skip(1).for_each(|it| self.visit_expr(it));
        let (target, _) = self.follow(call.args.iter().next()?)?;
        Some((target, result?))
    }

    /// Rewrites a collection, and says whether each element is a whole instance.
    fn element(&mut self, collection: &Expression) -> Option<Held<'a>> {
        Some((self.follow(collection)?.0, Shape::One))
    }

    fn for_expression(&mut self, it: &ForExpr) -> Option<Held<'a>> {
        let element = self.element(&it.intro.collection_expr);
        self.scope.push((it.intro.value_var.as_str().to_owned(), element));
        let condition = it.cond.as_ref().map(|it| &it.expr);
        it.key_expr.iter().chain(condition).for_each(|it| self.visit_expr(it));
        let value = self.follow(&it.value_expr);
        self.scope.pop();
        Some((value?.0, if it.key_expr.is_some() { Shape::Map } else { Shape::List }))
    }

    fn traversal(&mut self, traversal: &Traversal) -> Option<Held<'a>> {
        for operator in &traversal.operators {
            if let TraversalOperator::Index(index) = operator.value() {
                self.visit_expr(index);
            }
        }
        let ((target, mut shape), start) = self.head(traversal)?;
        let mut is_splat = false;
        for (position, operator) in traversal.operators.iter().enumerate().skip(start) {
            match (operator.value(), shape) {
                (TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_), _) => {
                    is_splat = true
                }
                (_, Shape::One) => {
                    self.attribute(target, traversal, position, is_splat);
                    return None;
                }
                _ => {}
            }
            shape = Shape::One;
        }
        Some((target, if is_splat { Shape::List } else { shape }))
    }

    /// The instances that a traversal starts from, and how many of its operators name them.
    fn head(&mut self, traversal: &Traversal) -> Option<(Held<'a>, usize)> {
        let Some(root) = traversal.expr.as_variable().map(|it| it.as_str()) else {
            return Some((self.follow(&traversal.expr)?, 0));
        };
        if let Some(held) = self.lookup(root) {
            return Some((held?, 0));
        }
        let first = traversal.operators.first()?;
        let address = format!("{root}.{}", attribute_name(first)?);
        if let Some(held) = self.lookup(&address) {
            return Some((held?, 1));
        }
        let target = self.targets.get(&address)?;
        let start = self.text[..span(first).start].rfind(root)?;
        self.edits.push((start..span(first).end, target.address.clone()));
        Some(((target, target.shape), 1))
    }

    /// Renames the shortest path from `start` on whose value one of our attributes holds.
    fn attribute(&mut self, target: &Target, traversal: &Traversal, start: usize, is_splat: bool) {
        let operators = &traversal.operators[start..];
        let mut values: Vec<&Value> =
            target.instances.iter().map(|(classic, _)| *classic).collect();
        let mut path = Vec::new();
        for (index, operator) in operators.iter().enumerate() {
            let step = match operator.value() {
                TraversalOperator::GetAttr(name) => Some(Value::from(name.as_str())),
                TraversalOperator::LegacyIndex(index) => Some(Value::from(*index.value())),
                TraversalOperator::Index(index) => syntax::constant(index),
                _ => None,
            };
            match step {
                Some(Value::String(name)) => {
                    values = values.iter().map(|it| &it[&name]).collect();
                    path.push(name);
                }
                Some(Value::Number(number)) => {
                    let index = number.as_u64().unwrap_or_default() as usize;
                    values = values.iter().map(|it| &it[index]).collect();
                }
                _ => break,
            }
            let range = span(&operators[0]).start..span(operator).end;
            if let Some(ours) = counterpart(target, &path, &values, "") {
                return self.edits.push((range, ours));
            }
            // A log group's ARN and a zone's name have endings that the classic provider cuts off.
            let is_last = !is_splat && index + 1 == operators.len();
            if is_last && let Some(whole) = traversal.span() {
                for ending in [":*", "."] {
                    if let Some(ours) = counterpart(target, &path, &values, ending) {
                        self.edits.push((whole.start..whole.start, "trimsuffix(".into()));
                        return self.edits.push((range, format!("{ours}, {})", quoted(ending))));
                    }
                }
            }
        }
        let name = path.join(".");
        self.refuse(target, &format!("reads its `{name}`, which no attribute here holds"));
    }
}

/// The operators that lead to our attribute which has these values, each with this ending.
fn counterpart(
    target: &Target,
    classic: &[String],
    values: &[&Value],
    ending: &str,
) -> Option<String> {
    let mut paths = Vec::new();
    add_paths(&target.instances.first()?.1, &[], &mut paths);
    let holds = |path: &Vec<String>| {
        target.instances.iter().zip(values).all(|((_, ours), classic)| {
            let ours = path.iter().fold(ours, |value, name| &value[name]);
            match text(classic) {
                Some(classic) if !ending.is_empty() => *ours == classic + ending,
                Some(_) => !ours.is_null() && is_same(ours, classic),
                None => ending.is_empty() && ours == *classic,
            }
        })
    };
    let least = if values.iter().any(|it| is_distinctive(it)) { 0 } else { KINDRED };
    let scored = paths.into_iter().filter(holds).map(|path| (affinity(&path, classic), path));
    // Of equals, the last in this order wins: the shortest path, and then the first name.
    let (_, path) = scored
        .filter(|(score, _)| *score >= least)
        .rev()
        .max_by_key(|(score, path)| (*score, std::cmp::Reverse(path.len())))?;
    let step = |name: &String| match syntax::key(name) {
        key if key == *name => format!(".{name}"),
        key => format!("[{key}]"),
    };
    Some(path.iter().map(step).collect())
}

fn add_paths(value: &Value, path: &[String], paths: &mut Vec<Vec<String>>) {
    for (name, member) in value.as_object().into_iter().flatten() {
        let path = [path, std::slice::from_ref(name)].concat();
        add_paths(member, &path, paths);
        paths.push(path);
    }
}
