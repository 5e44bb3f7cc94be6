//! The sections of a shared file, as leniently as the AWS SDK for Go reads them.

use std::collections::BTreeMap;

use ini::{Ini, ParseOption};

/// By key, in lower case. A key with indented keys below it has those lines as its value.
pub type Section = BTreeMap<String, String>;

/// The sections by their headings. The parser gets a line at a time, so that one which it cannot
/// read spoils no other.
pub fn sections(text: &str) -> BTreeMap<String, Section> {
    let mut sections = BTreeMap::<String, Section>::new();
    let (mut heading, mut parent) = (None, None::<(String, usize)>);
    for line in text.trim_start_matches('\u{feff}').lines() {
        let options =
            ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
        let content = without_comment(line.trim());
        let parsed = Ini::load_from_str_opt(content, options).unwrap_or_default();
        if content.starts_with('[') {
            // The keys under a broken heading must not pass for the previous profile's.
            (heading, parent) = (parsed.sections().flatten().next().map(str::to_owned), None);
        }
        let Some(heading) = &heading else { continue };
        let section = sections.entry(heading.clone()).or_default();
        let Some((key, value)) = parsed.iter().flat_map(|(_, pairs)| pairs.iter()).next() else {
            continue;
        };
        let (key, value) = (key.to_lowercase(), unquoted(value));
        let indent = line.len() - line.trim_start().len();
        match &parent {
            Some((name, depth)) if indent > *depth => {
                *section.entry(name.clone()).or_default() += &format!("\n  {key} = {value}");
            }
            _ => {
                parent = if value.is_empty() { Some((key.clone(), indent)) } else { None };
                section.insert(key, value.to_owned());
            }
        }
    }
    sections
}

/// Within a value, only a mark after a space starts a comment.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices(['#', ';']).map(|(at, _)| &line[..at]);
    let before = marks
        .find(|before| before.is_empty() || before.ends_with([' ', '\t']) || line.starts_with('['));
    before.unwrap_or(line).trim_end()
}

/// A command such as `"my tool" "argument"` is not one quoted text.
pub fn unquoted(text: &str) -> &str {
    for quote in ['"', '\''] {
        match text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            Some(inner) if !inner.contains(quote) => return inner,
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::sections;

    #[test]
    fn a_file_as_people_save_it_reads_as_the_clean_one() {
        let clean = json!({ "profile a": { "region": "eu-west-1", "output": "a#b;c" } });
        for text in [
            "[profile a]\nregion = eu-west-1\noutput = a#b;c\n",
            "\u{feff}[profile a]\r\nregion=eu-west-1\r\noutput=a#b;c",
            "  [ profile a ] # work\n  # old\n  region = eu-west-1 ; Ireland\n\toutput = a#b;c\n",
            "[profile a];work\nRegion: eu-west-1\noutput = 'a#b;c'\n",
            "stray = 1\n[profile a]\nregion = \"eu-west-1\"\nnonsense\n= 2\n[profile a]\noutput = a#b;c",
            "[profile a]\nregion = eu-west-1\noutput = a#b;c\n[profile b\nregion = us-east-1\n",
        ] {
            assert_eq!(json!(sections(text)), clean, "{text:?}");
        }
    }

    #[test]
    fn commands_and_nested_keys_keep_their_form() {
        let text = "[a]\nrun = \"C:\\my tool\" \"x\"\ns3 =\n  region = inner\nregion = outer\n";
        let expected =
            json!({ "run": r#""C:\my tool" "x""#, "s3": "\n  region = inner", "region": "outer" });
        assert_eq!(json!(sections(text)["a"]), expected);
    }
}
