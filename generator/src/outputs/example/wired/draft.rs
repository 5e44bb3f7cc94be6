//! One example as it grows: each block that is printed may call for more.

use std::collections::BTreeSet;

use serde_json::Value;

use super::need::{self, Need};
use super::variables::{self, Kind, Variable};
use super::{Example, Examples, policy};
use crate::model::{Check, Presence, Resource, Type};
use crate::outputs::example::hcl::{self, Argument, Position, bracketed, quoted};
use crate::outputs::example::hints::Policy;
use crate::outputs::example::references::phrase::{self, Phrase};
use crate::outputs::example::references::vocabulary::vocabulary;
use crate::outputs::example::references::{Mention, Target};

/// How many references deep an example declares resources.
const MAX_DEPTH: usize = 2;

/// The labels of the resources of one type. Their number is also the most resources in an example.
const LABELS: [&str; 8] =
    ["example", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

pub fn example<'a>(examples: &Examples<'a>, resource: &'a Resource, model: &Value) -> Example<'a> {
    let mut draft = Draft {
        examples,
        nodes: Vec::new(),
        current: 0,
        uses: Vec::new(),
        data_sources: BTreeSet::new(),
        variables: Vec::new(),
    };
    draft.declare(resource, 0, resource, 0);
    let mut blocks = vec![draft.block(model)];
    while draft.current < draft.nodes.len() {
        let Node { resource, ordinal, .. } = draft.nodes[draft.current];
        blocks.push(draft.block(&examples.model(resource, ordinal)));
    }
    let provider = &examples.provider.name;
    let data = draft.data_sources.iter();
    blocks.extend(data.map(|name| format!("data \"{provider}_{name}\" \"current\" {{}}\n")));
    blocks.extend(draft.variables.iter().map(|variable| variable.block.clone()));
    Example { text: blocks.join("\n"), variables: draft.variables }
}

struct Draft<'a, 'b> {
    examples: &'b Examples<'a>,
    nodes: Vec<Node<'a>>,
    /// The node that is being printed.
    current: usize,
    /// What it has referred to so far.
    uses: Vec<Use<'a>>,
    data_sources: BTreeSet<&'static str>,
    variables: Vec<Variable<'a>>,
}

/// A resource of the example.
struct Node<'a> {
    resource: &'a Resource,
    ordinal: usize,
    label: &'static str,
    /// Whom it trusts, if it has a trust policy.
    principal: Option<String>,
    depth: usize,
    needs: Vec<usize>,
}

/// One value that a block takes from elsewhere.
struct Use<'a> {
    /// The type of the resource, or the name of the variable.
    source: String,
    property: &'a str,
    /// Uses of one source share it where these are equal: a word such as `peer`, and how many
    /// values the property has had before.
    role: (String, usize),
}

impl<'a> Draft<'a, '_> {
    fn block(&mut self, model: &Value) -> String {
        let Node { resource, label, .. } = self.nodes[self.current];
        let block = hcl::block_with(resource, label, model, &mut |at, it| self.arguments(at, it));
        self.current += 1;
        self.uses.clear();
        block
    }

    fn arguments(&mut self, at: &Position<'a, '_>, value: &Value) -> Option<Vec<Argument>> {
        let (owner, attribute) = (self.nodes[self.current].resource, at.attribute);
        let parent = at.above.last().map_or("", |parent| parent.property.as_str());
        let mention = Mention { owner, parent, attribute };
        if let Some(policy) = self.policy(mention, value) {
            let is_inline = at.in_json && !matches!(attribute.ty, Type::String(_));
            let policy = if is_inline { policy } else { format!("jsonencode({policy})") };
            return Some(vec![(at.name(), policy)]);
        }
        let path = || at.above.iter().chain([&attribute]).map(|attribute| &attribute.name);
        let secrets = &owner.secrets;
        if let Some(secret) = secrets.iter().find(|secret| secret.path.iter().eq(path())) {
            let value = self.variable(mention, &attribute.ty, Kind::Ephemeral);
            let version = (secret.version_name.clone(), "1".into());
            return Some(vec![(secret.value_name.clone(), value), version]);
        }
        let references = &self.examples.references;
        let first = value.as_str().or_else(|| value.get(0)?.as_str());
        let first = first.filter(|_| need::holds_strings(&attribute.ty))?;
        let need = (need::by_name(references, mention))
            .or_else(|| need::by_value(references, mention, first))?;
        let expression = match (&need, value.as_array().map(Vec::as_slice)) {
            (_, None) => self.expression(mention, &need),
            (Need::Resource(target), Some(values)) if self.may_declare(target.resource) => {
                let is_single = attribute.ty.checks().contains(&Check::MaxSize(1));
                let is_pair = !is_single && vocabulary().pairs.contains(&target.resource.type_name);
                let count = values.len().max(1 + usize::from(is_pair));
                bracketed(&Vec::from_iter((0..count).map(|_| self.expression(mention, &need))))
            }
            (Need::Account | Need::Region(_) | Need::BucketUri(..), Some([_])) => {
                bracketed(&[self.expression(mention, &need)])
            }
            _ => self.variable(mention, &attribute.ty, Kind::Plain),
        };
        Some(vec![(at.name(), expression)])
    }

    /// One string.
    fn expression(&mut self, mention: Mention<'a>, need: &Need<'a>) -> String {
        let (expression, kind) = match need {
            Need::Resource(target) => (self.reference(mention, target), Kind::Existing(target)),
            Need::BucketUri(bucket, path) => {
                let name = self.reference(mention, bucket);
                (name.map(|name| interpolated("s3://", &name, path)), Kind::Plain)
            }
            Need::Variable => (None, Kind::Plain),
            Need::Account => return self.data("caller_identity", "account_id"),
            Need::Region(zone) if zone.is_empty() => return self.data("region", "region"),
            Need::Region(zone) => return interpolated("", &self.data("region", "region"), zone),
            Need::Label(label) => return label.to_string(),
        };
        expression.unwrap_or_else(|| self.variable(mention, mention.attribute.ty.leaf(), kind))
    }

    fn policy(&mut self, mention: Mention<'a>, value: &Value) -> Option<String> {
        let Mention { owner, attribute, .. } = mention;
        let is_policy = match value {
            Value::String(text) => text.starts_with("{\"Statement\"") || is_policy_text(mention),
            _ => value.get("Statement").is_some() && matches!(attribute.ty, Type::Json(..)),
        };
        if !is_policy {
            return None;
        }
        Some(match mention.policy_kind()? {
            Policy::Trust => {
                let principal = self.nodes[self.current].principal.clone();
                policy::trust(&principal.unwrap_or_else(|| policy::principal(owner)))
            }
            Policy::Identity => policy::identity(),
            Policy::Resource => {
                let partition = self.data("partition", "partition");
                let account = self.data("caller_identity", "account_id");
                let root = format!("\"arn:${{{partition}}}:iam::${{{account}}}:root\"");
                let (subject, arn) = self.guarded().unzip();
                policy::resource(subject.unwrap_or(owner), &root, arn)
            }
        })
    }

    /// The resource that the current one is the policy of, and its ARN.
    fn guarded(&mut self) -> Option<(&'a Resource, String)> {
        let (owner, references) = (self.nodes[self.current].resource, &self.examples.references);
        let attributes = owner.root_shape().attributes.iter();
        let targets =
            attributes.filter(|it| it.presence == Presence::Required).filter_map(|attribute| {
                references.taken_by(Mention { owner, parent: "", attribute }).into_iter().next()
            });
        let resource = targets.map(|it| it.resource).find(|it| it.service() == owner.service())?;
        let arn = references.arn_of(resource)?;
        Some((resource, format!("{}.{}", self.address(resource, 0)?, arn.name)))
    }

    fn reference(&mut self, mention: Mention<'a>, target: &Target<'a>) -> Option<String> {
        let ordinal = self.ordinal(mention, &target.resource.name);
        Some(format!("{}.{}", self.address(target.resource, ordinal)?, target.attribute))
    }

    /// Which of the resources or variables of one source a value takes.
    fn ordinal(&mut self, mention: Mention<'a>, source: &str) -> usize {
        let property = mention.attribute.property.as_str();
        let words = Phrase::of_property(property, "").words;
        let word = words.into_iter().find(|word| phrase::is_neutral(word)).unwrap_or_default();
        let earlier = || self.uses.iter().filter(|it| it.source == source);
        let role = (word, earlier().filter(|it| it.property == property).count());
        let mut roles = Vec::new();
        for other in earlier().map(|it| &it.role).take_while(|other| **other != role) {
            if !roles.contains(&other) {
                roles.push(other);
            }
        }
        let ordinal = roles.len();
        self.uses.push(Use { source: source.into(), property, role });
        ordinal
    }

    /// The address of a resource, which is declared if need be and if the example has room.
    fn address(&mut self, resource: &'a Resource, ordinal: usize) -> Option<String> {
        let Node { resource: user, depth, .. } = self.nodes[self.current];
        let is_same = |node: &Node| {
            (&node.resource.name, node.ordinal) == (&resource.name, ordinal)
                && node.principal.as_ref().is_none_or(|it| *it == policy::principal(user))
        };
        let index = match self.nodes.iter().position(is_same) {
            Some(index) if self.reaches(index, self.current) => return None,
            Some(index) => index,
            None if self.may_declare(resource) => self.declare(resource, ordinal, user, depth + 1),
            None => return None,
        };
        self.nodes[self.current].needs.push(index);
        Some(format!("{}.{}", resource.name, self.nodes[index].label))
    }

    fn may_declare(&self, resource: &Resource) -> bool {
        let node = &self.nodes[self.current];
        // The vocabulary's types are small, and need only each other.
        let depth = MAX_DEPTH + usize::from(vocabulary().models.contains_key(&resource.type_name));
        node.depth < depth && self.nodes.len() < LABELS.len() && node.resource.name != resource.name
    }

    fn declare(
        &mut self,
        resource: &'a Resource,
        ordinal: usize,
        user: &Resource,
        depth: usize,
    ) -> usize {
        let label =
            LABELS[self.nodes.iter().filter(|it| it.resource.name == resource.name).count()];
        let mut attributes = resource.root_shape().attributes.iter();
        let trusts = attributes.any(|attribute| attribute.property.starts_with("AssumeRolePolicy"));
        let principal = trusts.then(|| policy::principal(user));
        self.nodes.push(Node { resource, ordinal, label, principal, depth, needs: Vec::new() });
        self.nodes.len() - 1
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        from == to || self.nodes[from].needs.iter().any(|&next| self.reaches(next, to))
    }

    fn data(&mut self, name: &'static str, attribute: &str) -> String {
        self.data_sources.insert(name);
        format!("data.{}_{name}.current.{attribute}", self.examples.provider.name)
    }

    fn variable(&mut self, mention: Mention<'a>, ty: &'a Type, kind: Kind) -> String {
        let ordinal = self.ordinal(mention, &variables::stem(mention));
        variables::expression(&mut self.variables, mention, ty, ordinal, kind)
    }
}

/// A string that is called a policy, and that no check keeps from being an IAM one.
fn is_policy_text(mention: Mention) -> bool {
    let attribute = mention.attribute;
    let is_loose = |check: &Check| match check {
        Check::MaxSize(size) => *size > 1000,
        Check::Pattern(pattern) => {
            [r"\u00FF", r"\s\S", r"\S"].iter().any(|it| pattern.contains(it))
        }
        _ => matches!(check, Check::MinSize(_)),
    };
    ["Policy", "PolicyDocument", "ResourcePolicy"].contains(&attribute.property.as_str())
        && matches!(&attribute.ty, Type::String(checks) if checks.iter().all(is_loose))
        && !attribute.description.contains("Cedar")
}

fn interpolated(before: &str, expression: &str, after: &str) -> String {
    format!("\"{before}${{{expression}}}{}", &quoted(after)[1..])
}
