//! Whether a resource of terraform-provider-aws fits a move, and which identifier it then has.

use serde_json::Value;

/// The parts of our primary identifier, or `None` if the move does not fit these attributes.
///
/// A part is an attribute's name, or a template such as `{cluster_name}/{node_group_name}`. Each
/// attribute that it names must be set, and each in `when` must hold one of the given texts.
pub fn identifier<Text: AsRef<str>, Texts: AsRef<[Text]>>(
    parts: &[Text],
    when: &[(Text, Texts)],
    attributes: &Value,
) -> Option<Vec<String>> {
    for (name, allowed) in when {
        let value = text(&attributes[name.as_ref()]);
        if !allowed.as_ref().iter().any(|each| each.as_ref() == value) {
            return None;
        }
    }
    parts.iter().map(|part| fill(part.as_ref(), attributes)).collect()
}

/// The classic attributes that a part is made of.
pub fn names(part: &str) -> Vec<&str> {
    if !part.contains('{') {
        return vec![part];
    }
    part.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0)).collect()
}

fn fill(part: &str, attributes: &Value) -> Option<String> {
    let value = |name: &str| Some(text(&attributes[name])).filter(|text| !text.is_empty());
    let Some((start, rest)) = part.split_once('{') else { return value(part) };
    let mut filled = start.to_owned();
    for piece in rest.split('{') {
        let (name, after) = piece.split_once('}')?;
        filled += &value(name)?;
        filled += after;
    }
    Some(filled)
}

/// Empty for what is not set.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null | Value::Array(_) | Value::Object(_) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_move_fits_only_if_its_attributes_are_set_and_its_conditions_hold() {
        let state = json!({"cluster": "c{x}", "group": "g", "port": 80, "empty": "", "type": "a"});
        let id = |parts: &[&str], when: &[(&str, &[&str])]| identifier(parts, when, &state);
        assert_eq!(id(&["{cluster}/{group}", "port"], &[]).unwrap(), ["c{x}/g", "80"]);
        assert_eq!(id(&["group"], &[("type", &["a", "b"]), ("absent", &[""])]).unwrap(), ["g"]);
        assert_eq!(id(&["group"], &[("type", &["b"])]), None);
        assert_eq!(id(&["group", "empty"], &[]), None);
        assert_eq!(id(&["{group}/{absent}"], &[]), None);
        assert_eq!(names("{cluster}/{group}"), ["cluster", "group"]);
    }
}
