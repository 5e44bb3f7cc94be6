//! The value of an HCL expression that refers to nothing, as the service spells it.

use hcl_edit::expr::{Expression, ObjectKey};
use serde_json::{Map, Value};

use crate::model::{Resource, Type};

pub fn value(resource: &Resource, ty: &Type, expression: &Expression) -> Option<Value> {
    let element = ty.element().unwrap_or(&Type::Any);
    match (ty, expression) {
        (Type::Json(..), _) => value(resource, &Type::Any, encoded(expression)?),
        (Type::String(_), Expression::FuncCall(_)) => {
            let mut document = value(resource, &Type::Any, encoded(expression)?)?;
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
        (Type::Map(..) | Type::Any, Expression::Object(entries)) => {
            let entries = entries
                .iter()
                .map(|(key, it)| Some((text(key)?, value(resource, element, it.expr())?)));
            entries.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        (Type::List(..) | Type::Set(..) | Type::Any, Expression::Array(items)) => {
            items.iter().map(|item| value(resource, element, item)).collect()
        }
        (Type::String(_) | Type::Any, Expression::String(text)) => Some(text.as_str().into()),
        (Type::Bool | Type::Any, Expression::Bool(flag)) => Some(Value::Bool(*flag.value())),
        (Type::Integer(_) | Type::Number(_) | Type::Any, Expression::Number(number)) => {
            number.value().to_string().parse().ok()
        }
        _ => None,
    }
}

/// The argument of `jsonencode`.
fn encoded(expression: &Expression) -> Option<&Expression> {
    let call = expression.as_func_call().filter(|call| call.name.name.as_str() == "jsonencode")?;
    call.args.get(0)
}

fn text(key: &ObjectKey) -> Option<String> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
        ObjectKey::Expression(expression) => expression.as_str().map(str::to_owned),
    }
}
