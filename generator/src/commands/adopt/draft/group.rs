//! Drafts some of our attributes from some classic arguments, and accounts for those that none takes.

use serde_json::Value;

use super::lifecycle::Renaming;
use super::matching::Matcher;
use super::node::{Content, Node};
use super::render::{Keep, Rendered, Renderer};
use super::sources::{Source, Unwritten};
use super::written::Written;
use crate::commands::adopt::likeness::{is_distinctive, is_same, is_zero, leaves};
use crate::commands::adopt::state::Instance;
use crate::commands::adopt::subject::{Reason, Subject};
use crate::load::classic::classic;
use crate::model::{Order, Type};

#[derive(Default)]
pub struct Group {
    pub arguments: Vec<(String, Rendered)>,
    pub renamings: Vec<Renaming>,
    /// The classic arguments that nothing takes, each with its expression if that is safe to show.
    pub lost: Vec<(String, Option<String>)>,
    /// The ordered lists that come from a dynamic block. The state does not show its order.
    pub looped: Vec<String>,
}

impl Group {
    pub fn new<'a>(
        subject: &'a Subject<'a>,
        mut nodes: Vec<Node<'a>>,
        arguments: Vec<&'a Written<'a>>,
        instances: &[&Instance],
        renderer: &Renderer,
    ) -> Result<Self, Reason> {
        let objects: Vec<_> = instances.iter().map(|it| it.attributes.clone()).collect();
        let sources = Source::all(arguments, &[], &objects);
        let mut unwritten = Unwritten::default();
        unwritten.add(&[], &objects, &sources);
        let (resource, generated) = (subject.resource, &subject.generated);
        let mut matcher = Matcher { resource, generated, unwritten, looped: Vec::new() };
        matcher.fill(&mut nodes, &sources, &[]);

        let carried: Vec<_> = nodes.iter().flat_map(Node::carried).collect();
        let taken: Vec<_> = carried.iter().map(|(_, source)| source.written).collect();
        let is_lost = |it: &&Source| it.is_leaf() && !it.is_within(&taken);
        let is_sensitive = |source: &Source| {
            let mut secrets =
                instances.iter().flat_map(|it| it.sensitive_values()).filter(|it| !is_zero(it));
            secrets.any(|secret| {
                instances.iter().any(|it| holds(&it.attributes[&source.path[0]], secret))
            })
        };
        let mut group = Self::default();
        let mut weighty = None;
        for source in sources.iter().chain(&matcher.looped).filter(is_lost) {
            let name = source.path.join(".");
            if matters(source, subject) {
                if is_sensitive(source) {
                    return Err(format!("no attribute here takes its sensitive `{name}`"));
                }
                weighty = weighty.or(Some(name.clone()));
            }
            let shown =
                source.written.expression.filter(|it| !it.contains('\n') && !is_sensitive(source));
            if group.lost.iter().all(|(other, _)| *other != name) {
                group.lost.push((name, shown.map(String::from)));
            }
        }

        let keep = if weighty.is_some() { Keep::All } else { Keep::Nothing };
        for node in &nodes {
            group.arguments.extend(renderer.render(node, keep)?.map(|it| (node.name.clone(), it)));
        }
        if let Some(name) = weighty {
            // An update would send a write-only object without what is lost.
            let is_partial =
                carried.iter().any(|(node, _)| node.is_write_only && node.path.len() > 1);
            let has_literals = group.arguments.iter().any(|(_, it)| it.has_doubt);
            if is_partial || !has_literals || subject.known.is_none() {
                return Err(format!("no attribute here takes its `{name}`"));
            }
        }
        for (node, _) in &carried {
            if let (Content::Loop { rounds, .. }, Type::List(_, Order::Ordered, _)) =
                (&node.content, node.ty)
                && rounds.iter().any(|count| *count > 1)
            {
                group.looped.push(node.path.join("."));
            }
        }
        nodes.iter().for_each(|it| group.add_renamings(it, &[]));
        Ok(group)
    }

    pub fn extend(&mut self, other: Self) {
        self.arguments.extend(other.arguments);
        self.renamings.extend(other.renamings);
        self.lost.extend(other.lost);
        self.looped.extend(other.looped);
    }

    fn add_renamings(&mut self, node: &Node, above: &[String]) {
        let ours = [above, std::slice::from_ref(&node.name)].concat();
        if let (Content::Members(members), Some(_)) = (&node.content, node.ty.nested_shape()) {
            members.iter().for_each(|it| self.add_renamings(it, &ours));
            return;
        }
        for (inner, source) in node.carried() {
            let is_cut = !std::ptr::eq(inner, node);
            let classic = source.path.clone();
            self.renamings.push(Renaming { classic, ours: ours.clone(), is_cut });
        }
    }
}

fn holds(value: &Value, part: &Value) -> bool {
    value == part
        || leaves(part).iter().all(|(_, it)| leaves(value).iter().any(|(_, leaf)| leaf == it))
}

/// Whether an argument that nothing takes says something about the resource.
fn matters(source: &Source, subject: &Subject) -> bool {
    let is_assigned = |(value, read): (&Value, &Value)| {
        let mut assigned = subject.resource.identifier.iter().map(|part| &read[&part.path[0]]);
        is_distinctive(value) && assigned.any(|it| is_same(it, value))
    };
    !classic().steering.contains(&source.path[0])
        && !source.values.iter().all(is_zero)
        && !source.values.iter().zip(&subject.reads).all(is_assigned)
}
