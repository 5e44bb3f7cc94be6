//! A classic block's `ignore_changes`, under our names.

use hcl_edit::expr::{Expression, TraversalOperator};
use hcl_edit::structure::Block;

use crate::commands::adopt::likeness::is_namesake;
use crate::commands::adopt::subject::{Reason, Subject};
use crate::commands::adopt::syntax::{self, argument, names, span};
use crate::model::Presence;

/// The path of a classic argument, and of the attribute that takes it.
pub struct Renaming {
    pub classic: Vec<String>,
    /// It ends at the first list, whose elements have no names.
    pub ours: Vec<String>,
    /// It ends before it reaches the attribute.
    pub is_cut: bool,
}

/// The text of a `lifecycle` block, and its `ignore_changes`.
pub fn rewrite(
    block: &Block,
    subject: &Subject,
    renamings: &[Renaming],
    has_doubt: bool,
) -> Result<(String, Option<String>), Reason> {
    let text = &subject.declared.file.text;
    let Some(argument) = argument(block, "ignore_changes") else {
        return Ok((text[span(block)].to_owned(), None));
    };
    let mut ignored = text[span(argument)].to_owned();
    if let Some(entries) = argument.as_array() {
        let mut ours = Vec::new();
        for entry in entries {
            let Some(paths) = rename(entry, subject, renamings, has_doubt) else {
                let entry = &text[span(entry)];
                return Err(format!(
                    "its `ignore_changes` has `{entry}`, which cannot be said here"
                ));
            };
            for path in paths {
                if !ours.contains(&path) {
                    ours.push(path);
                }
            }
        }
        ignored = syntax::list(&ours);
    }
    Ok((syntax::replaced(text, block, span(argument), &ignored), Some(ignored)))
}

fn rename(
    entry: &Expression,
    subject: &Subject,
    renamings: &[Renaming],
    has_doubt: bool,
) -> Option<Vec<String>> {
    let mut path: Vec<String> =
        entry.as_str().map_or(names(entry), |it| vec![it]).into_iter().map(String::from).collect();
    for operator in entry.as_traversal().into_iter().flat_map(|it| &it.operators) {
        if let TraversalOperator::Index(index) = operator.value() {
            path.extend(index.as_str().map(String::from));
        }
    }
    if renamings.iter().any(|it| path.len() > it.classic.len() && path.starts_with(&it.classic)) {
        return None;
    }
    let below: Vec<_> = renamings.iter().filter(|it| it.classic.starts_with(&path)).collect();
    if path.len() > 1 && below.iter().any(|it| it.is_cut) {
        return None;
    }
    if !below.is_empty() {
        return Some(below.iter().map(|it| it.ours.join(".")).collect());
    }
    // What is not configured is still planned back to its default.
    let attributes = subject.resource.root_shape().attributes.iter();
    let settable = attributes.filter(|it| it.presence != Presence::ReadOnly);
    let mut namesakes: Vec<_> = settable.map(|it| it.name.clone()).collect();
    namesakes.retain(|it| is_namesake(std::slice::from_ref(it), &path));
    let may_be_a_literal = has_doubt && subject.declared.has(path.first()?);
    if namesakes.is_empty() && may_be_a_literal { None } else { Some(namesakes) }
}
