//! What a variable's `type` does to its value: it drops the members that it does not declare, and
//! fills in defaults.

use serde_json::Value as Json;

use super::{Evaluator, Scope};
use crate::syntax::{Entry, Expr};
use crate::value::{Candidate, Literal, Object, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn convert(
        &mut self,
        value: Value,
        constraint: &'a Expr,
        scope: &Scope<'a>,
    ) -> Value {
        let Expr::Call(name, arguments) = constraint else { return value };
        let convert = |candidate: &Candidate| {
            self.steps += 1;
            let converted = match (&**name, &arguments[..], candidate.literal()) {
                (_, _, Literal::Unknown | Literal::Scalar(_)) => return candidate.clone().into(),
                ("object", [Expr::Object(declared)], Literal::Object(object)) => {
                    self.declared_members(object, declared, scope)
                }
                ("map", [element], Literal::Object(Object { members, others })) => {
                    let others = self.convert(others.clone(), element, scope);
                    let members = members.iter().map(|(name, member)| {
                        (name.clone(), self.convert(member.clone(), element, scope))
                    });
                    Literal::Object(Object { members: members.collect(), others }).into()
                }
                ("list", [element], Literal::Tuple(items)) => {
                    let items = items.iter().map(|it| self.convert(it.clone(), element, scope));
                    Literal::Tuple(items.collect()).into()
                }
                ("list" | "set", [element], _) => {
                    let elements = Value::from(candidate.clone()).elements();
                    Value::many(self.convert(elements, element, scope))
                }
                _ => {
                    Value::from(candidate.clone()).use_whole();
                    Value::unknown()
                }
            };
            let converted = converted.at_most(candidate.certainty);
            match &candidate.key {
                Some(key) => converted.under(key),
                None => converted,
            }
        };
        value.candidates().iter().map(convert).collect()
    }

    fn declared_members(
        &mut self,
        given: &Object,
        declared: &'a [Entry],
        scope: &Scope<'a>,
    ) -> Value {
        let mut object = Object::default();
        given.others.use_whole();
        for entry in declared {
            let Some(name) = entry.name.as_text() else { continue };
            let mut value = match given.members.get(name) {
                Some(value) => value.clone(),
                None if given.others.is_live() => Value::unknown(),
                None => Value::scalar(Json::Null),
            };
            let mut constraint = &entry.value;
            if let Expr::Call(name, arguments) = constraint
                && let ("optional", [inner, default @ ..]) = (&**name, &arguments[..])
            {
                constraint = inner;
                if let [default] = default
                    && value.live().any(Candidate::is_null)
                {
                    let default = self.expression(default, scope).under(&entry.key);
                    value = value.without(Candidate::is_null).or(default);
                }
            }
            object.add(Some(name), self.convert(value, constraint, scope));
        }
        object.finish()
    }
}
