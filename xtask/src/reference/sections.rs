//! What the generator's modules say of their own rules: the part of a module's comment from its
//! first heading on, and the lists of words that the rules go by.

use std::fs;

use anyhow::{Context, Result};
use syn::{Attribute, Expr, Item, Lit};

use crate::repository;

/// The sections of these modules, each given by its file without `.rs`.
pub fn sections(modules: &[&str]) -> Result<String> {
    let of = |module: &&str| section(module).with_context(|| format!("in {module}.rs"));
    modules.iter().map(of).collect()
}

fn section(module: &str) -> Result<String> {
    let path = repository().join(format!("generator/src/{module}.rs"));
    let file = syn::parse_file(&fs::read_to_string(path)?)?;
    let comment = comment(&file.attrs);
    let (_, section) = comment.split_once("\n# ").context("its comment has no heading")?;
    let mut text = format!("## {}\n\n", section.replace("\n# ", "\n## "));
    let lists: String = file.items.iter().filter_map(word_list).collect();
    if !lists.is_empty() {
        text += &format!("{lists}\n");
    }
    Ok(text)
}

/// A constant list of strings that has a comment, as an item of a list.
fn word_list(item: &Item) -> Option<String> {
    let Item::Const(constant) = item else { return None };
    let Expr::Reference(slice) = &*constant.expr else { return None };
    let Expr::Array(array) = &*slice.expr else { return None };
    let words = array.elems.iter().map(|word| Some(format!("`{}`", text(word)?.trim())));
    let words: Vec<_> = words.collect::<Option<_>>()?;
    let meaning = comment(&constant.attrs).replace('\n', " ");
    if meaning.is_empty() {
        return None;
    }
    Some(format!("- {meaning} The words are {}.\n", words.join(", ")))
}

fn comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| {
        let line = text(&attribute.meta.require_name_value().ok()?.value)?;
        Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn text(expression: &Expr) -> Option<String> {
    let Expr::Lit(literal) = expression else { return None };
    let Lit::Str(text) = &literal.lit else { return None };
    Some(text.value())
}
