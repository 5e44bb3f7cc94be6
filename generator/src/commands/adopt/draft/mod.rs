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
use self::lifecycle::Renaming;
use self::node::Node;
use self::render::{Rendered, Renderer};
use self::special::Special;
use self::written::Written;
use super::likeness::leaves;
use super::parts::Folded;
use super::providers;
use super::subject::{Declared, Reason, Subject};
use super::syntax::{extent, object, quoted, span};
use crate::load::classic::classic;
use crate::model::Provider;

/// Terraform's own arguments, which stand before the resource's and after them.
const LEADING: [&str; 3] = ["count", "for_each", "provider"];
const TRAILING: [&str; 5] = ["connection", "depends_on", "lifecycle", "provisioner", "timeouts"];

/// A shorter id is a name that other texts equal by chance.
const SHORTEST_ID: usize = 10;

pub struct Draft {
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

pub fn draft(
    subject: &Subject,
    parts: &[&Folded],
    all: &[Declared],
    provider: &Provider,
) -> Result<Draft, Refusal> {
    let declared = subject.declared;
    let refuse = |reason| (declared.number, reason);
    let written = Written::block(declared.block, &declared.file.text);
    let written_parts: Vec<_> =
        parts.iter().map(|it| Written::block(it.declared.block, &it.declared.file.text)).collect();
    let mut special = Special::new(subject, written.children(), provider);
    let (references, secrets) = (references(declared, all), secrets(subject, parts));
    let samples = declared.instances.clone();
    let renderer = Renderer {
        resource: subject.resource,
        samples,
        references: &references,
        secrets: &secrets,
    };

    let mut nodes = Node::root(subject.resource, &subject.reads);
    nodes.retain(|it| !special.settled.contains(&&*it.name));
    let is_condition = |name: &str| {
        subject.known.is_some_and(|it| {
            it.when.iter().any(|(it, texts)| it == name && texts.iter().all(|it| !it.is_empty()))
        })
    };
    let has_namesake = |name: &str| subject.resource.root_shape().attribute(name).is_some();
    let mut arguments = own_arguments(&written);
    // An argument that only picks the type, as a rule's direction does, is said by the type.
    arguments
        .retain(|it| !special.has(it.name) && (has_namesake(it.name) || !is_condition(it.name)));

    let mut groups = Vec::new();
    for (property, inline) in classic().split_off(declared.type_name()) {
        let nodes: Vec<_> = nodes.extract_if(.., |it| it.place[0] == property).collect();
        let mut folded =
            parts.iter().zip(&written_parts).filter(|(it, _)| it.part.property == property);
        if let Some((part, written)) = folded.next() {
            let refuse = |reason| (part.declared.number, reason);
            if let Some((second, _)) = folded.next() {
                return Err((
                    second.declared.number,
                    format!("{} sets the same thing", part.declared.address()),
                ));
            }
            let mut arguments = own_arguments(written);
            arguments.retain(|it| it.name != part.part.link && it.name != "region");
            let mut group = Group::new(subject, nodes, arguments, &part.instances, &renderer)
                .map_err(refuse)?;
            if group.arguments.is_empty() {
                return Err(refuse(format!(
                    "AWS reports nothing of it for {}",
                    declared.address()
                )));
            }
            group.renamings.clear();
            group.arguments.iter_mut().for_each(|(_, it)| it.position = usize::MAX - 1);
            groups.push(group);
        } else if let Some(index) = arguments.iter().position(|it| Some(it.name) == inline) {
            let arguments = vec![arguments.remove(index)];
            groups.push(
                Group::new(subject, nodes, arguments, &declared.instances, &renderer)
                    .map_err(refuse)?,
            );
        }
    }
    groups.push(
        Group::new(subject, nodes, arguments, &declared.instances, &renderer).map_err(refuse)?,
    );

    let mut whole = Group::default();
    for (name, classic, rendered) in special.arguments.drain(..) {
        whole.renamings.push(Renaming {
            classic: vec![classic.to_owned()],
            ours: vec![name.clone()],
            is_cut: false,
        });
        whole.arguments.push((name, rendered));
    }
    for group in groups {
        whole.arguments.extend(group.arguments);
        whole.renamings.extend(group.renamings);
        whole.lost.extend(group.lost);
        whole.looped.extend(group.looped);
    }
    let notes = special.dropped.into_iter().filter_map(|(_, note)| note).collect();
    let comments = written_parts.iter().chain([&written]).flat_map(Written::all_comments).collect();
    assemble(subject, &written, whole, notes, comments, provider).map_err(refuse)
}

fn own_arguments<'a>(block: &'a Written<'a>) -> Vec<&'a Written<'a>> {
    block
        .children()
        .iter()
        .filter(|it| !LEADING.contains(&it.name) && !TRAILING.contains(&it.name))
        .collect()
}

fn assemble(
    subject: &Subject,
    written: &Written,
    mut group: Group,
    mut notes: Vec<String>,
    comments: Vec<&str>,
    provider: &Provider,
) -> Result<Draft, Reason> {
    let mut remarks: Vec<_> = notes.iter().map(|it| format!("# adopt: {it}.")).collect();
    for (name, expression) in &group.lost {
        let value = expression.as_ref().map(|it| format!(" = {it}")).unwrap_or_default();
        remarks.push(format!("# adopt: not carried over: {name}{value}"));
    }
    let mut note = |names: Vec<&String>, clause: &str| {
        if !names.is_empty() {
            notes.push(format!(
                "{clause}: {}",
                names.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", ")
            ));
        }
    };
    note(group.lost.iter().map(|(name, _)| name).collect(), "not carried over");
    note(
        group.looped.iter().collect(),
        "the first apply may put these in the order of their `for`",
    );
    let doubted: Vec<_> =
        group.arguments.iter().filter(|(_, it)| it.has_doubt).map(|(name, _)| name).collect();
    let has_doubt = !doubted.is_empty();
    note(doubted, "with literals read from AWS");

    group.arguments.sort_by_key(|(_, it)| it.position);
    let line = |(name, rendered): &(String, Rendered)| {
        let doubt = if rendered.has_doubt {
            "# adopt: check the literals here, which were read from AWS.\n"
        } else {
            ""
        };
        format!("{doubt}{}", rendered.line(name))
    };
    let (mut leading, mut trailing, mut ignore_changes) = (Vec::new(), Vec::new(), None);
    let text = &subject.declared.file.text;
    for structure in &subject.declared.block.body {
        let (name, original) = match structure {
            Structure::Attribute(it) => (it.key.as_str(), &text[extent(structure)]),
            Structure::Block(it) => (it.ident.as_str(), &text[extent(structure)]),
        };
        let rewritten = match (name, structure) {
            ("provider", Structure::Attribute(it)) => {
                let ours = providers::ours(&text[span(&it.value)], provider)
                    .filter(|it| !it.contains('['));
                format!(
                    "provider = {}",
                    ours.ok_or("its `provider` is not a plain alias of `aws`")?
                )
            }
            ("lifecycle", Structure::Block(block)) => {
                let (rewritten, ignored) =
                    lifecycle::rewrite(block, subject, &group.renamings, has_doubt)?;
                ignore_changes = ignored;
                rewritten
            }
            ("timeouts", Structure::Block(block)) => {
                let known = block
                    .body
                    .attributes()
                    .filter(|it| matches!(it.key.as_str(), "create" | "update" | "delete"));
                let lines =
                    known.map(|it| format!("{} = {}", it.key.as_str(), &text[span(&it.value)]));
                format!("{} {}", subject.resource.own.timeouts, object(lines))
            }
            _ => original.to_owned(),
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

    let arguments = group.arguments.iter().map(line).collect::<Vec<_>>().join("\n");
    let mut sections = [vec![leading.join("\n"), arguments, remarks.join("\n")], trailing].concat();
    let stranded =
        comments.into_iter().filter(|it| !sections.iter().any(|section| section.contains(it)));
    let stranded = stranded.collect::<Vec<_>>().join("\n");
    sections.insert(0, stranded);
    sections.retain(|it| !it.is_empty());
    let body = if sections.is_empty() { "{}".to_owned() } else { object([sections.join("\n\n")]) };
    let text = format!(
        "resource {} {} {body}",
        quoted(&subject.resource.name),
        quoted(subject.declared.name())
    );
    let values = group.arguments.into_iter().map(|(name, it)| (name, it.values)).collect();
    Ok(Draft { text, values, ignore_changes, notes })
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
    let ours = subject
        .reads
        .iter()
        .flat_map(|it| node::secrets(subject.resource, subject.resource.root_shape(), it));
    let values = instances.flat_map(|it| it.sensitive_values()).chain(ours);
    values.flat_map(leaves).filter_map(|(_, it)| it.as_str().map(String::from)).collect()
}
