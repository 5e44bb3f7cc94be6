//! The value of an HCL expression that refers to nothing, as the service spells it.

use hcl_edit::expr::{Expression, ObjectKey};
use serde_json::{Map, Value};

use crate::model::{Resource, Type};

pub fn value(resource: &Resource, ty: &Type, expression: &Expression) -> Option<Value> {
    match (ty, expression) {
        (Type::Json(..), _) => plain(encoded(expression)?),
        (Type::String(_), Expression::FuncCall(_)) => {
            let mut document = plain(encoded(expression)?)?;
            document.sort_all_objects();
            Some(Value::from(document.to_string()))
        }
        (Type::Object(name), Expression::Object(members)) => {
            let members = members.iter().map(|(key, member)| {
                let attribute = resource.shape(name).attribute(&text(key)?)?;
                Some((attribute.property.clone(), value(resource, &attribute.ty, member.expr())?))
            });
            members.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        (Type::Map(element, _), Expression::Object(entries)) => {
            let entries = entries
                .iter()
                .map(|(key, it)| Some((text(key)?, value(resource, element, it.expr())?)));
            entries.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        (Type::List(element, ..) | Type::Set(element, _), Expression::Array(items)) => {
            items.iter().map(|item| value(resource, element, item)).collect()
        }
        (Type::String(_), Expression::String(_))
        | (Type::Bool, Expression::Bool(_))
        | (Type::Integer(_) | Type::Number(_), Expression::Number(_)) => plain(expression),
        _ => None,
    }
}

/// The argument of `jsonencode`.
fn encoded(expression: &Expression) -> Option<&Expression> {
    let call = expression.as_func_call().filter(|call| call.name.name.as_str() == "jsonencode")?;
    call.args.get(0)
}

fn plain(expression: &Expression) -> Option<Value> {
    match expression {
        Expression::Bool(flag) => Some(Value::Bool(*flag.value())),
        Expression::Number(number) => number.value().to_string().parse().ok(),
        Expression::String(text) => Some(text.as_str().into()),
        Expression::Array(items) => items.iter().map(plain).collect(),
        Expression::Object(members) => {
            let members =
                members.iter().map(|(key, member)| Some((text(key)?, plain(member.expr())?)));
            members.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        _ => None,
    }
}

fn text(key: &ObjectKey) -> Option<String> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
        ObjectKey::Expression(expression) => expression.as_str().map(str::to_owned),
    }
}
