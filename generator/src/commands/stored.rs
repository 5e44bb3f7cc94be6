//! The schemas in `schemas/types/`, and the names that they are stored under.

use rayon::prelude::*;

use crate::load::cfn::Schema;
use crate::{Sources, TYPES_DIR};

/// The name that AWS's bundle uses. A type name has only letters, digits and colons.
pub fn file_name(type_name: &str) -> String {
    format!("{}.json", type_name.replace("::", "-").to_ascii_lowercase())
}

/// The path and the type of each file that is a schema.
pub fn types(sources: &Sources) -> Vec<(&str, String)> {
    let files: Vec<_> = sources.under(TYPES_DIR).collect();
    let type_of = |(path, bytes)| Some((path, Schema::parse(path, bytes).ok()?.type_name));
    files.into_par_iter().filter_map(type_of).collect()
}

/// The path of a type's schema, and the type's name as that spells it.
pub fn find<'a>(types: &'a [(&'a str, String)], type_name: &str) -> Option<(&'a str, &'a str)> {
    let found = types.iter().find(|(_, name)| name.eq_ignore_ascii_case(type_name));
    found.map(|(path, name)| (*path, name.as_str()))
}
