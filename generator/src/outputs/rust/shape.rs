//! The static of one shape. Shapes are most of the generated code, and parsing them all with syn
//! took a third of a run. So their template lays them out, and only a field that is too long for
//! its line goes through syn and prettyplease.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Display};

use askama::Template;

use super::code::{Code, Prose, Static, Str};
use crate::model::{Replace, Shape};

/// prettyplease's longest line.
const MARGIN: usize = 89;

#[derive(Template)]
#[template(path = "rust/shape.rs.txt")]
pub struct ShapeItem<'a> {
    pub shape: &'a Shape,
}

struct Optional<T>(T);

impl<T: Display> Display for Optional<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Some({})", self.0)
    }
}

fn attribute_field(name: &str, value: impl Display) -> syn::Result<String> {
    let line = format!("            {name}: {value},");
    if line.len() <= MARGIN {
        return Ok(line);
    }
    inner_lines(&format!("static S: S = S {{ a: &[A {{ {line} ..A }}] }};"), 3, 4)
}

fn rules_field(rules: impl Display) -> syn::Result<String> {
    // The long name breaks the struct into lines, however short the rules are.
    inner_lines(&format!("static S: S = S {{ {}, rules: {rules} }};", "a".repeat(MARGIN)), 2, 1)
}

/// An item as prettyplease prints it, without so many lines at its start and at its end.
fn inner_lines(item: &str, before: usize, after: usize) -> syn::Result<String> {
    thread_local! {
        /// Many attributes have the same type, within a service above all.
        static PRINTED: RefCell<HashMap<String, String>> = RefCell::default();
    }
    if let Some(known) = PRINTED.with_borrow(|printed| printed.get(item).cloned()) {
        return Ok(known);
    }
    let printed = prettyplease::unparse(&syn::parse_file(item)?);
    let lines: Vec<_> = printed.lines().collect();
    let inner = lines[before..lines.len() - after].join("\n");
    PRINTED.with_borrow_mut(|printed| printed.insert(item.to_owned(), inner.clone()));
    Ok(inner)
}
