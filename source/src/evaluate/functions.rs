//! Terraform's functions and operators, as far as they carry objects or decide conditions. Any
//! other one gives an unknown value, and counts as reading all of its arguments.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{Evaluator, File, Scope};
use crate::syntax::{Expr, JOIN, SPLAT, SPREAD, Text, data};
use crate::value::{Candidate, Certainty, Literal, Object, Value};

/// A longer text is no path and no key.
const MOST_JOINED_BYTES: usize = 4096;

impl<'a> Evaluator<'a> {
    pub(super) fn call(
        &mut self,
        name: &'a str,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
    ) -> Value {
        if matches!(name, "try" | "coalesce" | "coalescelist") {
            return self.first_of(name, arguments, scope);
        }
        let arguments: Vec<_> = arguments.iter().map(|it| self.expression(it, scope)).collect();
        let value = match (name, &arguments[..]) {
            ("lookup", [map, key, default @ ..]) => {
                self.inspect(map);
                let found = map.index(key);
                let certainty =
                    if found.is_settled() { Certainty::Unused } else { Certainty::Sure };
                return found.or(default.iter().cloned().collect::<Value>().at_most(certainty));
            }
            ("element", [list, index]) => {
                let found = list.index(index);
                // An index past the end wraps around.
                return if found.is_live() { found } else { list.elements().picked() };
            }
            ("file", [path]) => self.file(path),
            ("jsondecode" | "yamldecode", [text]) => match self.decode(name, text) {
                Some(decoded) => return decoded.at_most(scope.certainty),
                None => None,
            },
            ("abspath" | "nonsensitive" | "sensitive" | "tolist" | "tomap", [same]) => {
                return same.clone();
            }
            _ => collection(name, &arguments).or_else(|| scalar(name, &arguments)),
        };
        let Some(value) = value else {
            arguments.iter().for_each(Value::use_whole);
            return Value::unknown();
        };
        self.steps += value.candidates().iter().map(size).sum::<usize>() / 4;
        value
    }

    fn first_of(&mut self, name: &str, arguments: &'a [Expr], scope: &Scope<'a>) -> Value {
        let is_passed_over = |it: &Candidate| match (name, it.literal()) {
            ("coalesce", Literal::Scalar(scalar)) => scalar.is_null() || **scalar == "",
            ("coalescelist", Literal::Tuple(_) | Literal::Many(_)) => size(it) == 0,
            _ => false,
        };
        let (mut result, mut certainty) = (Value::default(), Certainty::Sure);
        for argument in arguments {
            let before = self.inspections;
            let value = self.guarded(argument, certainty, scope);
            let may_be_passed_over = value.live().any(is_passed_over);
            let value = value.without(is_passed_over);
            if value.is_settled() && !may_be_passed_over {
                certainty = Certainty::Unused;
            } else if value.is_live() {
                certainty = certainty.min(self.undecided_since(before));
            }
            result = result.or(value);
        }
        result
    }

    /// One file is one value, however its path is spelt, so that all who read it are known.
    fn file(&mut self, path: &Value) -> Option<Value> {
        let path = self.configuration.root.join(&*path.as_name()?);
        let real = path.canonicalize().ok()?;
        let file = || File { text: Literal::File(real.clone()).into(), path, decoded: None };
        Some(self.outcome.files.entry(real.clone()).or_insert_with(file).text.clone())
    }

    fn decode(&mut self, decoder: &str, text: &Value) -> Option<Value> {
        let real = text.agreed(|it| match it.literal() {
            Literal::File(real) => Some(real),
            _ => None,
        })?;
        let File { path, decoded, .. } = self.outcome.files.get_mut(real)?;
        let parse = || {
            let text = if path.is_file() { Text::read(path).ok()? } else { return None };
            if decoder == "jsondecode" { data::json(&text).ok() } else { data::yaml(&text) }
        };
        let decode = || parse().map_or_else(Value::unknown, |it| constant(&it));
        Some(decoded.get_or_insert_with(decode).clone())
    }
}

/// The value of a JSON or YAML document.
fn constant(document: &Expr) -> Value {
    match document {
        Expr::Scalar(scalar) => Literal::Scalar(scalar.clone()).into(),
        Expr::List(items) => Literal::Tuple(items.iter().map(constant).collect()).into(),
        Expr::Object(entries) => Value::object(entries.iter().filter_map(|entry| {
            Some((entry.name.as_text()?, constant(&entry.value).under(&entry.key)))
        })),
        Expr::Call(name, arguments) => {
            let arguments: Vec<_> = arguments.iter().map(constant).collect();
            collection(name, &arguments).unwrap_or_else(Value::unknown)
        }
        _ => Value::unknown(),
    }
}

fn size(candidate: &Candidate) -> usize {
    match candidate.literal() {
        Literal::Tuple(items) => items.len(),
        Literal::Many(elements) => elements.candidates().len(),
        Literal::Object(it) => it.members.len() + it.others.candidates().len(),
        Literal::Unknown | Literal::Scalar(_) | Literal::File(_) => 0,
    }
}

fn collection(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("merge", _) => merge(arguments),
        ("concat" | "distinct" | "reverse" | "setunion" | "toset" | "values", _) => {
            Value::many(arguments.iter().map(Value::elements).collect())
        }
        ("slice", [list, _, _]) => Value::many(list.elements().picked()),
        ("flatten", [lists]) => flatten(lists),
        ("one" | SPREAD, [list]) => list.elements(),
        ("keys", [map]) => {
            let key = |(key, member): (Value, Value)| key.at_most(super::use_of(&member.read()));
            Value::many(map.entries().into_iter().map(key).collect())
        }
        ("zipmap", [_, values]) => {
            Literal::Object(Object { others: values.elements(), ..Object::default() }).into()
        }
        (SPLAT, [value]) => {
            let as_list = |it: &Candidate| match it.literal() {
                Literal::Object(_) => Value::many(it.clone().into()),
                _ => it.clone().into(),
            };
            value.candidates().iter().map(as_list).collect()
        }
        _ => return None,
    })
}

/// A member that a later argument is sure to replace is unused.
fn merge(arguments: &[Value]) -> Value {
    let (mut merged, mut replaced) = (Object::default(), HashSet::new());
    for argument in arguments.iter().rev() {
        for (candidate, object) in argument.objects() {
            for (name, member) in &object.members {
                let is_replaced = replaced.contains(name);
                let certainty = if is_replaced { Certainty::Unused } else { candidate.certainty };
                merged.add(Some(name), member.clone().at_most(certainty));
            }
            merged.add(None, object.others.clone().at_most(candidate.certainty));
        }
        if argument.live().any(Candidate::is_unknown) {
            merged.add(None, Value::unknown());
        }
        let mut live = argument.live();
        if let (Some(only), None) = (live.next(), live.next())
            && let Literal::Object(object) = only.literal()
        {
            let members = object.members.iter().filter(|(_, member)| member.is_live());
            replaced.extend(members.map(|(name, _)| name.clone()));
        }
    }
    merged.finish()
}

fn flatten(lists: &Value) -> Value {
    let (mut pending, mut seen, mut leaves) = (vec![lists.clone()], HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        for candidate in value.candidates() {
            if !matches!(candidate.literal(), Literal::Tuple(_) | Literal::Many(_)) {
                leaves.push(Value::from(candidate.clone()));
            } else if seen.insert((Rc::as_ptr(&candidate.node), candidate.certainty)) {
                pending.push(Value::from(candidate.clone()).elements());
            }
        }
    }
    Value::many(leaves.into_iter().collect())
}

/// Nothing where the function may look at the members of its arguments.
fn scalar(name: &str, arguments: &[Value]) -> Option<Value> {
    let known = |it: Option<Json>| Some(it.map_or_else(Value::unknown, Value::scalar));
    let truth = |it: Option<bool>| known(it.map(Json::from));
    match (name, arguments) {
        (JOIN, parts) => {
            let text: String = parts.iter().map(Value::as_name).collect::<Option<_>>()?;
            if text.len() > MOST_JOINED_BYTES { None } else { known(Some(text.into())) }
        }
        ("length", [value]) => known(value.agreed(|it| match it.literal() {
            Literal::Tuple(items) => Some(items.len().into()),
            _ => None,
        })),
        ("can", [value]) if value.candidates().is_empty() => truth(Some(false)),
        ("can", [value]) => truth(if value.is_settled() { Some(true) } else { None }),
        ("contains", [list, value]) => {
            let (wanted, elements) = (value.as_name()?, list.elements());
            let mut names = elements.live().map(|it| Value::from(it.clone()));
            let is_known = list.live().count() == 1 && elements.is_settled();
            let is_there = names.any(|it| it.as_name().as_ref() == Some(&wanted));
            truth(if is_known { Some(is_there) } else { None })
        }
        ("!", [value]) => truth(value.as_bool().map(|it| !it)),
        ("&&" | "||", [left, right]) => {
            let deciding = name == "||";
            truth(match (left.as_bool(), right.as_bool()) {
                (left, right) if left == Some(deciding) || right == Some(deciding) => {
                    Some(deciding)
                }
                (Some(_), Some(_)) => Some(!deciding),
                _ => None,
            })
        }
        ("==" | "!=", [left, right]) => {
            let is_bare = |it: &Value| it.live().all(|it| !it.is_unknown() && size(it) == 0);
            if !is_bare(left) && !is_bare(right) {
                return None;
            }
            let is_equal = equals(left, right).or_else(|| equals(right, left));
            truth(is_equal.map(|it| it == (name == "==")))
        }
        ("<" | "<=" | ">" | ">=", [left, right]) => {
            let (left, right) = (left.as_scalar()?.as_f64()?, right.as_scalar()?.as_f64()?);
            let or_equal = name.ends_with('=') && left == right;
            truth(Some(or_equal || if name.starts_with('<') { left < right } else { left > right }))
        }
        _ => None,
    }
}

/// Scalars of different kinds may be equal after a variable has converted one.
fn equals(value: &Value, constant: &Value) -> Option<bool> {
    let constant = constant.as_scalar()?;
    value.agreed(|candidate| match candidate.literal() {
        Literal::Unknown => None,
        _ if constant.is_null() || candidate.is_null() => {
            Some(constant.is_null() && candidate.is_null())
        }
        Literal::Scalar(it)
            if std::mem::discriminant(&**it) == std::mem::discriminant(constant) =>
        {
            Some(**it == *constant)
        }
        _ => None,
    })
}
