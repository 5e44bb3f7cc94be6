//! One spelling for the many in which IAM accepts, and hands back, the same policy.

use crate::engine::document;
use crate::value::Value;

/// IAM gives this version to a policy that names none.
const DEFAULT_VERSION: &str = "2008-10-17";

/// The policy in its one spelling, or `None` if the document is not a policy.
pub fn canonical(policy: &Value) -> Option<Value> {
    let statements = one_or_many(policy.get("Statement"));
    if statements.is_empty() || statements.iter().any(|statement| statement.get("Effect").is_null())
    {
        return None;
    }
    let mut canonical = policy.clone();
    canonical.set("Statement", set_of(statements.iter().map(statement)));
    if policy.get("Version").is_null() {
        canonical.set("Version", DEFAULT_VERSION.into());
    }
    Some(canonical)
}

fn statement(statement: &Value) -> Value {
    map_members(statement, |key, value| match key {
        "Sid" | "Condition" if document::is_empty(value) => Value::Null,
        "Action" | "NotAction" => strings(value, |action| action.to_ascii_lowercase()),
        "Resource" | "NotResource" => strings(value, |resource| resource),
        "Principal" | "NotPrincipal" => principal(value),
        "Condition" => map_members(value, |_, test| {
            map_members(test, |_, values| strings(values, |each| each))
        }),
        _ => value.clone(),
    })
}

fn principal(principal: &Value) -> Value {
    match principal.as_str() {
        Some("*") => document::object([("AWS", Value::List(vec![principal.clone()]))]),
        _ => map_members(principal, |_, ids| strings(ids, account_id)),
    }
}

/// IAM turns an account's id into the ARN of its root.
fn account_id(principal: String) -> String {
    match principal.split(':').collect::<Vec<_>>()[..] {
        ["arn", _, "iam", "", account, "root"] => account.to_owned(),
        _ => principal,
    }
}

fn map_members(object: &Value, map: impl Fn(&str, &Value) -> Value) -> Value {
    match object {
        Value::Object(members) => {
            document::object(members.iter().map(|(key, value)| (key, map(key, value))))
        }
        other => other.clone(),
    }
}

fn strings(values: &Value, respell: impl Fn(String) -> String) -> Value {
    set_of(one_or_many(values).iter().map(|value| Value::String(respell(document::text(value)))))
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::List(many) => many,
        one => std::slice::from_ref(one),
    }
}

fn set_of(values: impl Iterator<Item = Value>) -> Value {
    let mut values: Vec<_> = values.collect();
    values.sort_by_cached_key(document::text);
    values.dedup();
    Value::List(values)
}
