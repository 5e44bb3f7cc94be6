//! The schemas in `schemas/types/`, and the names that they are stored under.

use rayon::prelude::*;

use crate::load::cfn::Schema;
use crate::outputs::write::Edits;
use crate::{Sources, TYPES_DIR};

/// The name that AWS's bundle uses. A type name has only letters, digits and colons.
pub fn file_name(type_name: &str) -> String {
    format!("{}.json", type_name.replace("::", "-").to_ascii_lowercase())
}

/// Where `sync` puts a type's schema.
pub fn usual_path(type_name: &str) -> String {
    format!("{TYPES_DIR}/{}", file_name(type_name))
}

/// The path and the type of each file that is a schema.
pub fn types(sources: &Sources) -> Vec<(&str, String)> {
    types_unlike(sources, &Sources::default())
}

/// The same for only those files that `other` lacks or has otherwise, so the rest are not parsed.
pub fn types_unlike<'a>(sources: &'a Sources, other: &Sources) -> Vec<(&'a str, String)> {
    let files = sources.under(TYPES_DIR).filter(|(path, bytes)| other.get(path) != Some(bytes));
    let type_of = |(path, bytes)| Some((path, Schema::parse(path, bytes).ok()?.type_name));
    files.collect::<Vec<_>>().into_par_iter().filter_map(type_of).collect()
}

/// The path of a type's schema, and the type's name as that spells it.
pub fn find<'a>(types: &'a [(&'a str, String)], type_name: &str) -> Option<(&'a str, &'a str)> {
    let found = types.iter().find(|(_, name)| name.eq_ignore_ascii_case(type_name));
    found.map(|(path, name)| (*path, name.as_str()))
}

/// The same without a list of types. It looks first where `sync` would have put the schema.
pub fn locate(sources: &Sources, type_name: &str) -> Option<(String, String)> {
    let usual = usual_path(type_name);
    if let Some(Ok(schema)) = sources.get(&usual).map(|bytes| Schema::parse(&usual, bytes))
        && schema.type_name.eq_ignore_ascii_case(type_name)
    {
        return Some((usual, schema.type_name));
    }
    find(&types(sources), type_name).map(|(path, name)| (path.into(), name.into()))
}

/// Adds what it takes to turn the files `before` into those `after`.
pub fn add_edits<'a>(edits: &mut Edits<'a>, before: &Sources, after: &'a Sources) {
    for path in before.0.keys().filter(|path| after.get(path).is_none()) {
        edits.remove(path);
    }
    for (path, bytes) in after.0.iter().filter(|(path, bytes)| before.0.get(*path) != Some(bytes)) {
        edits.write(path, bytes);
    }
}
