//! Keeps `terraform test` working with `mock_provider`.
//!
//! A mock makes up every member of a computed object, write-only ones too, and Terraform then
//! refuses its own values. The provider is asked for nothing but its schema and validation. So in a
//! module with mocks, a nested `_wo` argument that no file names is not declared write-only.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value as Json;

const TEST_FOLDERS: [&str; 2] = [".", "tests"];
const TEST_FILES: [&str; 2] = [".tftest.hcl", ".tftest.json"];
const MODULE_FILES: [&str; 6] =
    [".tf", ".tf.json", ".tofu", ".tofu.json", ".tfvars", ".tfvars.json"];

/// Whether the module has mocks, and no file of it has this name.
pub fn hides(name: &str) -> bool {
    static SOURCE: LazyLock<Option<String>> = LazyLock::new(source_with_mocks);
    SOURCE.as_ref().is_some_and(|source| !source.contains(name))
}

/// Terraform starts a provider in the root module's folder.
fn source_with_mocks() -> Option<String> {
    let mut source = text_of(TEST_FOLDERS.map(PathBuf::from), &TEST_FILES);
    if !source.contains("mock_provider") {
        return None;
    }
    let manifest = fs::read(".terraform/modules/modules.json").unwrap_or_default();
    let manifest: Json = serde_json::from_slice(&manifest).unwrap_or_default();
    let children = manifest["Modules"].as_array().into_iter().flatten();
    let folders = children.filter_map(|module| module["Dir"].as_str()).chain(["."]);
    source += &text_of(folders.map(PathBuf::from), &MODULE_FILES);
    Some(source)
}

/// Terraform reports what cannot be read.
fn text_of(folders: impl IntoIterator<Item = PathBuf>, endings: &[&str]) -> String {
    let is_wanted = |file: &Path| endings.iter().any(|it| file.to_string_lossy().ends_with(it));
    let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let files = entries.map(|entry| entry.path()).filter(|file| is_wanted(file));
    files.flat_map(fs::read_to_string).collect()
}
