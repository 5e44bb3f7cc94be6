//! Finds the level at which a type with too many attributes turns to JSON strings.
//!
//! Levels are counted one by one and counting stops at the limit, so definitions that fan out
//! exponentially are never expanded.

use crate::load::lock::Pins;
use crate::resolve::{BodyId, Form, Graph};

pub const MAX_ATTRIBUTES: usize = 5_000;

/// How far a released type may grow over the budget so that its attributes keep their types.
pub const MAX_LOCKED_ATTRIBUTES: usize = 50_000;

/// The deepest level of attributes, whatever their number.
pub const MAX_DEPTH: usize = 32;

/// The deepest level to keep, or `None` if the lock asks for more than can be given.
pub fn depth(graph: &Graph, root: BodyId, pins: Option<&Pins>) -> Option<usize> {
    let fitting = deepest_level(graph, root, MAX_ATTRIBUTES);
    match pins {
        Some(pins) if pins.depth > fitting => {
            (deepest_level(graph, root, MAX_LOCKED_ATTRIBUTES) >= pins.depth).then_some(pins.depth)
        }
        Some(pins) if pins.cut => Some(pins.depth.max(1)),
        _ => Some(fitting),
    }
}

fn deepest_level(graph: &Graph, root: BodyId, limit: usize) -> usize {
    let width = |body| graph.body(body).object.properties.len();
    let mut total = width(root);
    // Each object of a level, after the objects that lead to it.
    let mut level = vec![vec![root]];
    for depth in 1..MAX_DEPTH {
        let mut next = Vec::new();
        for ancestors in &level {
            let owner = graph.body(ancestors[ancestors.len() - 1]);
            for &property in owner.object.properties.values() {
                let leaf = graph.through_collections(property).last().map(|node| node.body);
                let is_new_object = |body: &BodyId| {
                    graph.body(*body).form() == Form::Object && !ancestors.contains(body)
                };
                let Some(nested) = leaf.filter(is_new_object) else { continue };
                total += width(nested);
                if total > limit {
                    return depth;
                }
                next.push([ancestors, &[nested][..]].concat());
            }
        }
        level = next;
    }
    MAX_DEPTH
}
