//! IAM policies, as expressions.

use crate::model::Resource;
use crate::outputs::example::hcl::{braced, bracketed, quoted};
use crate::outputs::example::references::action_prefix;
use crate::outputs::example::references::vocabulary::vocabulary;

/// The service that assumes the roles which a resource is given.
pub fn principal(resource: &Resource) -> String {
    let principals = &vocabulary().principals;
    let stated = principals.get(&resource.type_name).or_else(|| principals.get(resource.service()));
    stated.cloned().unwrap_or_else(|| action_prefix(resource)) + ".amazonaws.com"
}

pub fn trust(principal: &str) -> String {
    let principal = format!("{{ Service = {} }}", quoted(principal));
    allowing("sts:AssumeRole", [("Principal", principal)])
}

/// Its action takes no resource, so the policy is whole without one.
pub fn identity() -> String {
    allowing("cloudwatch:PutMetricData", [("Resource", quoted("*"))])
}

/// Lets `reader` read a resource of the type `subject`. Both others are expressions.
pub fn resource(subject: &Resource, reader: &str, arn: Option<String>) -> String {
    let prefix = action_prefix(subject);
    let reads = subject.handlers.read.permissions.iter();
    let verbs = reads.filter_map(|action| action.strip_prefix(&prefix)?.strip_prefix(':'));
    let verb = verbs.min_by_key(|verb| (verb.starts_with("List"), verb.len())).unwrap_or("Get*");
    let members = [
        ("Principal", format!("{{ AWS = {reader} }}")),
        ("Resource", arn.unwrap_or_else(|| quoted("*"))),
    ];
    allowing(&format!("{prefix}:{verb}"), members)
}

fn allowing(action: &str, more: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let mut statement = vec![("Effect", quoted("Allow")), ("Action", quoted(action))];
    statement.extend(more);
    braced(&[("Version", quoted("2012-10-17")), ("Statement", bracketed(&[braced(&statement)]))])
}
