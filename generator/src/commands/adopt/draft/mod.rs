//! Writes our block for a classic one.
//!
//! There is no table of attributes. Where one of ours holds the same value as a classic argument in
//! every instance, it takes that argument's expression. Its references are still the classic ones.

mod group;
mod lifecycle;
mod matching;
mod node;
mod pairing;
mod render;
mod sources;
mod special;
mod written;

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::structure::Structure;
use serde_json::Value;

use self::group::Group;
use self::node::Node;
use self::render::Renderer;
use self::special::Special;
use self::written::Written;
use super::likeness::leaves;
use super::parts::Folded;
use super::providers;
use super::subject::{Declared, Reason, Subject};
use super::syntax::{extent, object, quoted, span};
use crate::load::classic::classic;
use crate::model::{Provider, Type};

/// Terraform's own arguments, which stand before the resource's and after them.
const LEADING: [&str; 3] = ["count", "for_each", "provider"];
const TRAILING: [&str; 5] = ["connection", "depends_on", "lifecycle", "provisioner", "timeouts"];

/// A shorter id is a name that other texts equal by chance.
const SHORTEST_ID: usize = 10;

pub struct Draft<'a> {
    pub subject: &'a Subject<'a>,
    /// Those that are folded into it.
    pub parts: Vec<&'a Folded<'a>>,
    /// The `resource` block.
    pub text: String,
    /// Its arguments, each with its value in every instance.
    pub values: BTreeMap<String, Vec<Value>>,
    pub ignore_changes: Option<String>,
    /// What its user should look at.
    pub notes: Vec<String>,
}

/// The number of a block that must stay, and why.
pub type Refusal = (usize, Reason);

pub fn draft<'a>(
    subject: &'a Subject<'a>,
    parts: Vec<&'a Folded<'a>>,
    all: &[Declared],
    provider: &Provider,
) -> Result<Draft<'a>, Refusal> {
    let (declared, resource) = (subject.declared, subject.resource);
    let refuse = |reason| (declared.number, reason);
    let written = Written::block(declared.block, &declared.file.text);
    let written_parts: Vec<_> =
        parts.iter().map(|it| Written::block(it.declared.block, &it.declared.file.text)).collect();
    let Special { group: mut whole, settled, handled, notes } =
        Special::new(subject, written.children(), provider);
    let (references, secrets) = (&references(declared, all), &secrets(subject, &parts));
    let renderer = Renderer { resource, samples: declared.instances.clone(), references, secrets };
    let group =
        |nodes, arguments, instances| Group::new(subject, nodes, arguments, instances, &renderer);

    let mut nodes = Node::root(resource, &subject.reads);
    nodes.retain(|it| !settled.contains(&&*it.name));
    let is_condition = |name: &str| {
        let mut conditions = subject.known.iter().flat_map(|it| &it.when);
        conditions.any(|(it, texts)| it == name && texts.iter().all(|it| !it.is_empty()))
    };
    let mut arguments = own_arguments(&written);
    arguments.retain(|it| !handled.contains(&it.name));
    // An argument that only picks the type, as a rule's direction does, is said by the type.
    arguments
        .retain(|it| resource.root_shape().attribute(it.name).is_some() || !is_condition(it.name));

    for (property, inline) in classic().split_off(declared.type_name()) {
        let nodes: Vec<_> = nodes.extract_if(.., |it| it.place[0] == property).collect();
        let mut folded =
            parts.iter().zip(&written_parts).filter(|(it, _)| it.part.property == property);
        if let Some((part, written)) = folded.next() {
            let refuse = |reason| (part.declared.number, reason);
            if let Some((second, _)) = folded.next() {
                let reason = format!("{} sets the same thing", part.declared.address());
                return Err((second.declared.number, reason));
            }
            let mut arguments = own_arguments(written);
            arguments.retain(|it| it.name != part.part.link && it.name != "region");
            let mut group = group(nodes, arguments, &part.instances[..]).map_err(refuse)?;
            if group.arguments.is_empty() {
                let parent = declared.address();
                return Err(refuse(format!("AWS reports nothing of it for {parent}")));
            }
            group.renamings.clear();
            group.arguments.iter_mut().for_each(|(_, it)| it.position = usize::MAX - 1);
            whole.extend(group);
        } else if let Some(index) = arguments.iter().position(|it| Some(it.name) == inline) {
            let arguments = vec![arguments.remove(index)];
            whole.extend(group(nodes, arguments, &declared.instances[..]).map_err(refuse)?);
        }
    }
    whole.extend(group(nodes, arguments, &declared.instances[..]).map_err(refuse)?);

    let comments = written_parts.iter().chain([&written]).flat_map(Written::all_comments).collect();
    assemble(subject, parts, &written, whole, notes, comments, provider).map_err(refuse)
}

fn own_arguments<'a>(block: &'a Written<'a>) -> Vec<&'a Written<'a>> {
    let is_own = |it: &&Written| !LEADING.contains(&it.name) && !TRAILING.contains(&it.name);
    block.children().iter().filter(is_own).collect()
}

fn assemble<'a>(
    subject: &'a Subject<'a>,
    parts: Vec<&'a Folded<'a>>,
    written: &Written,
    mut group: Group,
    mut notes: Vec<String>,
    mut comments: Vec<&str>,
    provider: &Provider,
) -> Result<Draft<'a>, Reason> {
    let mut remarks: Vec<_> = notes.iter().map(|it| format!("# adopt: {it}.")).collect();
    for (name, expression) in &group.lost {
        let value = expression.as_ref().map(|it| format!(" = {it}")).unwrap_or_default();
        remarks.push(format!("# adopt: not carried over: {name}{value}"));
    }
    let doubted = group.arguments.iter().filter(|(_, it)| it.has_doubt);
    let doubted: Vec<_> = doubted.map(|(name, _)| name.clone()).collect();
    let has_doubt = !doubted.is_empty();
    for (clause, names) in [
        ("not carried over", group.lost.into_iter().map(|(name, _)| name).collect()),
        ("the first apply may put these in the order of their `for`", group.looped),
        ("with literals read from AWS", doubted),
    ] {
        if !names.is_empty() {
            notes.push(format!("{clause}: {}", names.join(", ")));
        }
    }

    group.arguments.sort_by_key(|(_, it)| it.position);
    let mut arguments = Vec::new();
    for (name, rendered) in &group.arguments {
        if rendered.has_doubt {
            arguments.push("# adopt: check the literals here, which were read from AWS.".into());
        }
        arguments.push(rendered.line(name));
    }
    let (mut leading, mut trailing, mut ignore_changes) = (Vec::new(), Vec::new(), None);
    let text = &subject.declared.file.text;
    for structure in &subject.declared.block.body {
        let name = match structure {
            Structure::Attribute(it) => it.key.as_str(),
            Structure::Block(it) => it.ident.as_str(),
        };
        let rewritten = match (name, structure) {
            ("provider", Structure::Attribute(it)) => {
                match providers::ours(&text[span(&it.value)], provider) {
                    Some(ours) if !ours.contains('[') => format!("provider = {ours}"),
                    _ => return Err("its `provider` is not a plain alias of `aws`".into()),
                }
            }
            ("lifecycle", Structure::Block(block)) => {
                let (rewritten, ignored) =
                    lifecycle::rewrite(block, subject, &group.renamings, has_doubt)?;
                ignore_changes = ignored;
                rewritten
            }
            ("timeouts", Structure::Block(block)) => {
                let all = block.body.attributes().map(|it| (it.key.as_str(), span(&it.value)));
                let known = all.filter(|(key, _)| matches!(*key, "create" | "update" | "delete"));
                let lines = known.map(|(key, range)| format!("{key} = {}", &text[range]));
                format!("{} {}", subject.resource.own.timeouts, object(lines))
            }
            _ => text[extent(structure)].to_owned(),
        };
        let above =
            written.children().iter().filter(|it| it.name == name).flat_map(|it| &it.comments);
        let above: String =
            above.filter(|it| !rewritten.contains(**it)).map(|it| format!("{it}\n")).collect();
        if LEADING.contains(&name) {
            leading.push(above + &rewritten);
        } else if TRAILING.contains(&name) {
            trailing.push(above + &rewritten);
        }
    }

    let mut sections = Vec::from([leading, arguments, remarks].map(|lines| lines.join("\n")));
    sections.extend(trailing);
    // The comments that have found no place stand first.
    comments.retain(|it| !sections.iter().any(|section| section.contains(it)));
    sections.insert(0, comments.join("\n"));
    sections.retain(|it| !it.is_empty());
    let body = if sections.is_empty() { "{}".to_owned() } else { object([sections.join("\n\n")]) };
    let labels = [subject.resource.name.as_str(), subject.declared.name()].map(quoted).join(" ");
    let text = format!("resource {labels} {body}");
    let values = group.arguments.into_iter().map(|(name, it)| (name, it.values)).collect();
    Ok(Draft { subject, parts, text, values, ignore_changes, notes })
}

/// The ids of the other resources in its module, to which it can refer without making a cycle.
fn references<'a>(
    declared: &Declared,
    all: &[Declared<'a>],
) -> BTreeMap<(&'a str, &'a str), String> {
    let mut references = BTreeMap::new();
    let is_independent = |it: &&Declared| {
        it.is_in(declared.module)
            && classic().part(it.type_name()).is_none()
            && !it.module.closure([it.address()]).contains(&declared.address())
    };
    for other in all.iter().filter(is_independent) {
        for &instance in &other.instances {
            for name in ["arn", "id"] {
                let id = instance.attributes[name].as_str().unwrap_or_default();
                if id.len() >= SHORTEST_ID && id.contains(|it: char| it.is_ascii_digit()) {
                    let reference = format!("{}.{name}", instance.address(&other.address()));
                    references.entry((instance.module.as_str(), id)).or_insert(reference);
                }
            }
        }
    }
    references
}

/// The texts that either provider holds to be sensitive.
fn secrets(subject: &Subject, parts: &[&Folded]) -> BTreeSet<String> {
    let instances =
        subject.declared.instances.iter().chain(parts.iter().flat_map(|it| &it.instances));
    let root = Type::Object(subject.resource.root.clone());
    let ours = subject.reads.iter().flat_map(|it| node::secrets(subject.resource, &root, it));
    let values = instances.flat_map(|it| it.sensitive_values()).chain(ours);
    values.flat_map(leaves).filter_map(|(_, it)| it.as_str().map(String::from)).collect()
}
