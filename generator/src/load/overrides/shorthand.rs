//! Writes out what an overrides file may say once for several entries.

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

/// Gives each entry the file's `reason`, `basis` and `source` where it has none, and makes one
/// entry for each `type` and `pointer` of an entry that lists several.
pub fn expand(file: &mut DeTable) {
    let mut heading = DeTable::new();
    for key in ["reason", "basis", "source"] {
        if let Some((key, value)) = file.get_key_value(key) {
            heading.insert(key.clone(), value.clone());
        }
    }
    for (kind, entries) in file.iter_mut() {
        let DeValue::Array(entries) = entries.get_mut() else { continue };
        for key in ["type", "pointer"] {
            let written = std::mem::replace(entries, DeArray::new());
            written.into_iter().for_each(|entry| add_one_for_each(key, entry, entries));
        }
        for entry in entries.iter_mut() {
            if let DeValue::Table(entry) = entry.get_mut() {
                inherit(kind.get_ref(), entry, &heading);
            }
        }
    }
}

fn add_one_for_each<'i>(key: &str, mut entry: Spanned<DeValue<'i>>, all: &mut DeArray<'i>) {
    let listed = entry.get_ref().get(key).and_then(|value| value.get_ref().as_array());
    let Some(listed) = listed.filter(|listed| !listed.is_empty()).cloned() else {
        return all.push(entry);
    };
    for value in listed {
        if let DeValue::Table(table) = entry.get_mut()
            && let Some(slot) = table.get_mut(key)
        {
            *slot = value;
        }
        all.push(entry.clone());
    }
}

fn inherit<'i>(kind: &str, entry: &mut DeTable<'i>, heading: &DeTable<'i>) {
    let basis = |table: &DeTable| Some(table.get("basis")?.get_ref().as_str()?.to_owned());
    // The file's source is no credit for an entry that is known in another way.
    let is_known_alike = basis(entry).is_none() || basis(entry) == basis(heading);
    for (key, value) in heading.iter() {
        let applies = match &**key.get_ref() {
            "reason" => kind != "moved",
            _ => kind != "kept" && is_known_alike,
        };
        if applies && !entry.contains_key(&**key.get_ref()) {
            entry.insert(key.clone(), value.clone());
        }
    }
}
