//! The generated crate.

use ccforge::Output;
use serde_json::json;

use crate::*;

const MODULE: &str = "src/resources/test_thing.rs";

fn render(sources: Sources) -> Output {
    let project = Project::from_sources(sources).unwrap();
    project.render(&project.infer().unwrap()).unwrap()
}

#[test]
fn text_from_a_schema_stays_text() {
    let hostile = "\" }; fn main() {} /* \\ \u{202e}\n};\n";
    let output = render(sources(json!({
        "description": "One sentence. And \"another\".",
        "definitions": {
            "Resource": { "properties": { "Size": { "type": "number", "maximum": 1e300, "default": -0.5 } } },
            "self::*/": { "properties": { hostile: { "enum": [hostile], "pattern": "\\d\"" } } },
        },
        "properties": { "A": reference("Resource"), "B": reference("self::*~1"), "C": { "type": "string", "pattern": "\\d" } },
        "oneOf": [{ "required": ["A"] }, { "required": ["B"] }],
    })));
    snapshot!(output.text(MODULE).unwrap());
}

#[test]
fn the_manifest_names_the_runtimes_source() {
    for (setting, dependency) in [
        ("", "{ path = \"runtime\" }"),
        ("runtime = \"bundled\"", "{ path = \"runtime\" }"),
        ("runtime.path = \"lib/runtime\"", "{ path = \"../lib/runtime\" }"),
        ("runtime.version = \"0.1\"", "{ version = \"0.1\" }"),
        ("runtime.git = \"file:///repo#v1\"", "{ git = \"file:///repo\", rev = \"v1\" }"),
    ] {
        let output = render(Sources::default().with("schemas/ccforge.toml", setting));
        let manifest = output.text("Cargo.toml").unwrap();
        assert!(manifest.contains(&format!("\nccforge-runtime = {dependency}\n")), "{manifest}");
    }
}

#[test]
fn encodings_line_ends_and_file_names_make_no_difference() {
    let thing = format!(
        "{:#}\n",
        schema(
            json!({ "properties": { "Size": { "type": "string", "description": "Gr\u{f6}\u{df}e" } } })
        )
    );
    let config = "[provider]\nname = \"acme\"\n";
    let note = overrides(&[("Size", "note = \"\"\"\nTwo\nlines\"\"\"")]);
    let saved = |name: &str, save: fn(&str) -> Vec<u8>| {
        let sources = Sources::default()
            .with(&format!("schemas/types/{name}"), save(&thing))
            .with("schemas/types/README.md", save("# Our schemas"))
            .with("schemas/ccforge.toml", save(config))
            .with(OVERRIDES, save(&note));
        render(sources)
    };
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let plain = saved("thing.json", |text| text.into());
    assert!(plain.text(MODULE).unwrap().contains("name: \"acme_test_thing\""));
    assert!(plain == saved("My Thing (1).JSON", |text| format!("\u{feff}{text}").into()));
    assert!(plain == saved("thing.txt", |text| text.replace('\n', "\r\n").into()));
    assert!(plain == saved("folder/thing", |text| utf16(text, u16::to_le_bytes)));
    assert!(plain == saved("thing.json", |text| utf16(text, u16::to_be_bytes)));
}

#[test]
fn one_more_property_is_one_more_hunk() {
    let mut keys = fan_out(3, 2);
    let before = render(sources(keys.clone()));
    keys["definitions"]["D1"]["properties"]["Added"] = string();
    let after = render(sources(keys));
    let added = "        Attribute {\n            name: \"added\",\n            property: \"Added\",\n            \
                 ty: Type::String(&[]),\n            ..Attribute::OPTIONAL\n        },\n";
    assert_eq!(after.text(MODULE).unwrap().replacen(added, "", 1), before.text(MODULE).unwrap());
    let changed = after.0.iter().filter(|(path, bytes)| before.0[*path] != **bytes);
    assert!(
        changed.clone().count() > 0 && changed.clone().all(|(path, _)| path.contains("test_thing"))
    );
}
