//! References, objects, conditions and loops.

use super::{Evaluator, MOST_DEPTH, MOST_STEPS, STEPS_IN_DETAIL, Scope, use_of};
use crate::module::LOCAL;
use crate::syntax::{Entry, Expr, For, Reference};
use crate::value::{Certainty, Literal, Object, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr, scope: &Scope<'a>) -> Value {
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            self.has_gaps = true;
            return Value::unknown();
        }
        self.depth += 1;
        let value = match expression {
            Expr::Scalar(scalar) | Expr::Attribute(scalar) => {
                Literal::Scalar(scalar.clone()).into()
            }
            Expr::List(items) => {
                Literal::Tuple(items.iter().map(|it| self.expression(it, scope)).collect()).into()
            }
            Expr::Object(entries) => self.object(entries.iter(), scope),
            Expr::Reference(reference) => self.reference(reference, scope).at_most(scope.certainty),
            Expr::Index(start, steps) => {
                let start = self.expression(start, scope);
                self.follow(start, steps, scope)
            }
            Expr::Call(name, arguments) => self.call(name, arguments, scope),
            Expr::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let decision = self.decide(condition, scope);
                let then = self.guarded(then, decision.of(true), scope);
                then.or(self.guarded(otherwise, decision.of(false), scope))
            }
            Expr::For(comprehension) => self.comprehension(comprehension, scope),
            Expr::Unparsed => {
                self.has_gaps = true;
                Value::unknown()
            }
        };
        self.depth -= 1;
        self.steps += 1 + value.candidates().len() / 4;
        value
    }

    pub(super) fn object(
        &mut self,
        entries: impl Iterator<Item = &'a Entry>,
        scope: &Scope<'a>,
    ) -> Value {
        let mut object = Object::default();
        for entry in entries {
            let computed;
            let name = match entry.name.as_text() {
                Some(name) => Some(name.into()),
                None => {
                    computed = self.expression(&entry.name, scope);
                    computed.as_name()
                }
            };
            // Of a repeated key, the last one counts. Blocks may be repeated.
            if let (Some(name), false) = (name.as_deref(), entry.key.is_block) {
                object.members.remove(name);
            }
            object.add(name.as_deref(), self.expression(&entry.value, scope).under(&entry.key));
        }
        object.finish()
    }

    fn reference(&mut self, reference: &'a Reference, scope: &Scope<'a>) -> Value {
        let (root, steps) = (&*reference.root, &reference.steps[..]);
        if let Some((_, value)) = scope.bound.iter().rfind(|(name, _)| *name == root) {
            if self.outcome.is_shallow {
                return Value::unknown();
            }
            // Which element a loop is at is a way of looking into the collection.
            let value = self.follow(value.clone(), steps, scope);
            self.inspect(&value);
            return value;
        }
        let module = self.instances[scope.instance].module;
        let name = steps.first().and_then(Expr::as_text).unwrap_or_default();
        let rest = steps.get(1..).unwrap_or_default();
        let word = match (root, name) {
            ("path", "module") => return Value::scalar(module.folder.to_string_lossy()),
            ("path", "root") => return Value::scalar("."),
            ("local", _) => LOCAL,
            ("var", _) => "variable",
            ("module", _) => "module",
            _ => {
                self.outcome.references.push((scope.block, reference));
                return self.follow(Value::unknown(), steps, scope);
            }
        };
        let start = match module.position(word, name) {
            _ if self.outcome.is_shallow => Value::unknown(),
            Some(position) if word == "module" => self.outputs(scope.instance, position, rest),
            Some(position) => self.named(scope.instance, position),
            None => Value::unknown(),
        };
        self.follow(start, rest, scope)
    }

    fn follow(&mut self, mut value: Value, steps: &'a [Expr], scope: &Scope<'a>) -> Value {
        for step in steps {
            self.inspect(&value);
            self.steps += value.candidates().len() / 4;
            value = match step.as_text() {
                Some(name) => value.get(name),
                None => value.index(&self.expression(step, scope)),
            };
        }
        value
    }

    pub(super) fn inspect(&mut self, value: &Value) {
        self.inspections += usize::from(value.live().any(|it| !it.is_unknown()));
    }

    fn decide(&mut self, condition: &'a Expr, scope: &Scope<'a>) -> Decision {
        let before = self.inspections;
        match self.expression(condition, scope).as_bool() {
            Some(holds) => Decision::Known(holds),
            None => Decision::Open(self.undecided_since(before)),
        }
    }

    /// Evaluates what stands behind a condition. Doubt does not touch what is written right there,
    /// which can be meant for nothing else.
    pub(super) fn guarded(
        &mut self,
        value: &'a Expr,
        certainty: Certainty,
        scope: &Scope<'a>,
    ) -> Value {
        match certainty {
            Certainty::Sure => self.expression(value, scope),
            Certainty::Doubtful => self.expression(value, &scope.at_most(certainty)),
            Certainty::Unused => self.expression(value, scope).at_most(certainty),
        }
    }

    fn comprehension(&mut self, it: &'a For, outer: &Scope<'a>) -> Value {
        let entries = self.expression(&it.collection, outer).entries();
        let mut rounds = self.rounds(entries).into_iter();
        let mut result = Object::default();
        while let Some((key, element)) = rounds.next() {
            let mut scope = outer.clone().with(&it.value_name, element.clone().unkeyed());
            if let Some(name) = &it.key_name {
                scope = scope.with(name, key);
            }
            let decision = match &it.condition {
                Some(condition) => self.decide(condition, &scope),
                None => Decision::Known(true),
            };
            let certainty = decision.of(true).min(use_of(&element));
            let name = it.key.as_ref().map(|key| self.expression(key, &scope));
            let mut value = self.guarded(&it.value, certainty, &scope);
            if it.passes_members_on() && matches!(decision, Decision::Known(true)) {
                value = element;
            } else {
                element.read();
            }
            if it.is_grouped {
                value = Value::many(value);
            }
            result.add(name.as_ref().and_then(Value::as_name).as_deref(), value);
            if self.steps > STEPS_IN_DETAIL && rounds.len() > 1 {
                rounds = self.rounds(rounds.collect()).into_iter();
            }
        }
        if it.key.is_some() {
            result.finish()
        } else {
            Value::many(std::iter::once(result.others).collect())
        }
    }
}

#[derive(Clone, Copy)]
enum Decision {
    Known(bool),
    Open(Certainty),
}

impl Decision {
    /// Of the branch that is taken for this outcome.
    fn of(self, outcome: bool) -> Certainty {
        match self {
            Self::Known(known) if known == outcome => Certainty::Sure,
            Self::Known(_) => Certainty::Unused,
            Self::Open(certainty) => certainty,
        }
    }
}

impl For {
    /// Whether it has the form `{ for k, v in object : k => v }`, which only filters.
    fn passes_members_on(&self) -> bool {
        let is = |value: &Expr, name: &str| matches!(value, Expr::Reference(it) if *it.root == *name && it.steps.is_empty());
        let key = self.key.as_ref().zip(self.key_name.as_deref());
        !self.is_grouped
            && is(&self.value, &self.value_name)
            && key.is_some_and(|it| is(it.0, it.1))
    }
}
