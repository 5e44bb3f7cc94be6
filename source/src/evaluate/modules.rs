//! The calls of modules, and the values that a module names. Each is worked out when first asked for.

use super::{Calls, Evaluator, Scope};
use crate::module::{Module, VALUE};
use crate::syntax::Expr;
use crate::value::{Candidate, Object, Value};

impl<'a> Evaluator<'a> {
    /// Nothing for a module that is not installed, or that calls itself.
    pub(super) fn callee(&self, instance: usize, position: usize) -> Option<&'a Module> {
        let callee = self.instances[instance].module.callees.get(&position)?;
        let callee = &self.configuration.modules[*callee];
        let caller = |it: &usize| Some(self.instances[*it].caller.as_ref()?.instance);
        let mut callers = std::iter::successors(Some(instance), caller);
        if callers.any(|it| std::ptr::eq(self.instances[it].module, callee)) {
            return None;
        }
        Some(callee)
    }

    pub(super) fn calls(&mut self, instance: usize, position: usize) -> Option<Calls> {
        if let Some(known) = self.instances[instance].calls.get(&position) {
            self.has_gaps |= known.is_none();
            return known.clone();
        }
        let callee = self.callee(instance, position)?;
        self.instances[instance].calls.insert(position, None);
        let module = self.instances[instance].module;
        let repetitions = self.repetitions(&Scope::new(instance, &module.blocks[position]));
        let call = |(key, scope)| (key, self.add_instance(callee, Some(scope)));
        let calls: Calls = repetitions.into_iter().map(call).collect();
        self.instances[instance].calls.insert(position, Some(calls.clone()));
        Some(calls)
    }

    /// `module.NAME`, with only the output that the steps after it ask for, since the others may
    /// wait on the very expression that asks.
    pub(super) fn outputs(&mut self, instance: usize, position: usize, steps: &[Expr]) -> Value {
        let Some(calls) = self.calls(instance, position) else { return Value::unknown() };
        let block = &self.instances[instance].module.blocks[position];
        let is_counted = block.argument("count").is_some();
        let is_repeated = is_counted || block.argument("for_each").is_some();
        let wanted = steps.get(usize::from(is_repeated)).and_then(Expr::as_text);
        let by_key = steps.first().and_then(Expr::as_text).filter(|_| is_repeated);
        let mut instances = Object::default();
        for (key, callee) in calls.iter() {
            self.steps += 1;
            let name = key.as_name();
            if name.as_deref().zip(by_key).is_some_and(|(name, asked)| name != asked) {
                continue;
            }
            let module = self.instances[*callee].module;
            let positions: Vec<_> = match wanted {
                Some(name) => module.position("output", name).into_iter().collect(),
                None => (0..module.blocks.len())
                    .filter(|it| &*module.blocks[*it].word == "output")
                    .collect(),
            };
            let output = |at: usize| (module.blocks[at].label(), self.named(*callee, at));
            let outputs = Value::object(positions.into_iter().map(output));
            if !is_repeated {
                return outputs;
            }
            instances.add(name.as_deref(), outputs);
        }
        let instances = instances.finish();
        if is_counted && steps.is_empty() { Value::many(instances.elements()) } else { instances }
    }

    /// The value of a local, a variable or an output.
    pub(super) fn named(&mut self, instance: usize, position: usize) -> Value {
        match self.instances[instance].values.get(&position) {
            Some(Some((value, inspects))) => {
                self.inspections += usize::from(*inspects);
                return value.clone();
            }
            // It waits on itself.
            Some(None) => {
                self.has_gaps = true;
                return Value::unknown();
            }
            None => self.instances[instance].values.insert(position, None),
        };
        let (module, before) = (self.instances[instance].module, self.inspections);
        let scope = Scope::new(instance, &module.blocks[position]);
        let value = match scope.block.argument(VALUE) {
            _ if &*scope.block.word == "variable" => self.variable(&scope),
            Some(value) => self.expression(value, &scope),
            None => Value::unknown(),
        };
        let known = (value.clone(), self.inspections > before);
        self.instances[instance].values.insert(position, Some(known));
        value
    }

    fn variable(&mut self, scope: &Scope<'a>) -> Value {
        let (block, configuration) = (scope.block, self.configuration);
        let default = block.argument("default");
        let mut value = match self.instances[scope.instance].caller.clone() {
            Some(caller) => match (caller.block.argument(block.label()), default) {
                (Some(argument), _) => self.expression(argument, &caller),
                (None, Some(default)) => self.expression(default, scope),
                (None, None) => Value::unknown(),
            },
            None => {
                let usual = configuration.assigned.get(block.label()).or(default);
                let offered = configuration.offered.get(block.label()).into_iter().flatten();
                let written = offered.chain(usual).map(|it| self.expression(it, scope));
                // The command line and the environment can give any other value.
                written.chain([Value::unknown()]).collect()
            }
        };
        let nullable = block.argument("nullable").map(|it| self.expression(it, scope).as_bool());
        if let (Some(Some(false)), Some(default)) = (nullable, default)
            && value.live().any(Candidate::is_null)
        {
            value = value.without(Candidate::is_null).or(self.expression(default, scope));
        }
        match block.argument("type") {
            Some(constraint) => self.convert(value, constraint, scope),
            None => value,
        }
    }
}
