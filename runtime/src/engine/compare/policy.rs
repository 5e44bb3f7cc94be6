//! One spelling for the many in which IAM accepts, and hands back, the same policy.

use crate::engine::document::Document;
use crate::engine::likeness::resource_of;

/// IAM gives this version to a policy that names none.
const DEFAULT_VERSION: &str = "2008-10-17";

/// The policy in its one spelling, or `None` if the document is not a policy.
pub fn canonical(policy: &Document) -> Option<Document> {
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

/// API Gateway writes `execute-api:/*` out as the ARN of the API that holds the policy. This gives
/// their policy in short form, if ours has that form. Both are canonical.
pub fn abbreviated(ours: &Document, theirs: &Document) -> Option<Document> {
    const SHORT: &str = "execute-api:/";
    let shorten = |resource: String| {
        let is_api = resource.split(':').nth(2) == Some("execute-api");
        let path = resource_of(&resource).filter(|_| is_api).and_then(|rest| rest.split_once('/'));
        path.map(|(_, path)| format!("{SHORT}{path}")).unwrap_or(resource)
    };
    let statement = |statement| {
        map_members(statement, |key, value| match key {
            "Resource" | "NotResource" => strings(value, shorten),
            _ => value.clone(),
        })
    };
    ours.to_string().contains(&format!("\"{SHORT}")).then(|| {
        let mut short = theirs.clone();
        short.set("Statement", set_of(theirs.get("Statement").elements().iter().map(statement)));
        short
    })
}

fn statement(statement: &Document) -> Document {
    map_members(statement, |key, value| match key {
        "Sid" | "Condition" if value.is_empty() => Document::Null,
        "Action" | "NotAction" => strings(value, |action| action.to_ascii_lowercase()),
        "Resource" | "NotResource" => strings(value, |resource| resource),
        "Principal" | "NotPrincipal" => principal(value),
        "Condition" => map_members(value, |_, test| {
            map_members(test, |_, values| strings(values, |each| each))
        }),
        _ => value.clone(),
    })
}

fn principal(principal: &Document) -> Document {
    match principal.as_str() {
        Some("*") => Document::object([("AWS", Document::List(vec![principal.clone()]))]),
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

fn map_members(object: &Document, map: impl Fn(&str, &Document) -> Document) -> Document {
    match object {
        Document::Object(members) => {
            Document::object(members.iter().map(|(key, value)| (key, map(key, value))))
        }
        other => other.clone(),
    }
}

fn strings(values: &Document, respell: impl Fn(String) -> String) -> Document {
    set_of(one_or_many(values).iter().map(|value| Document::String(respell(value.text()))))
}

fn one_or_many(value: &Document) -> &[Document] {
    match value {
        Document::Null => &[],
        Document::List(many) => many,
        one => std::slice::from_ref(one),
    }
}

fn set_of(values: impl Iterator<Item = Document>) -> Document {
    let mut values: Vec<_> = values.collect();
    values.sort_by_cached_key(Document::text);
    values.dedup();
    Document::List(values)
}
