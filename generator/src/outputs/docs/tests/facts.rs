//! What pages say of behaviours, write-only values, moves and missing types.

use serde_json::json;

use super::{PAGE, schema, thing_page, try_pages};

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    &page[page.find(start).expect(page)..page.find(end).expect(page)]
}

#[test]
fn behaviours_and_write_only_values_are_put_in_a_users_words() {
    let text = json!({"type": "string"});
    let code = json!({"type": "object", "properties": {"Zip": text, "Hash": text}});
    let thing = json!({
        "properties": {"Mode": text, "Kind": text, "Label": text, "Seed": text, "Note": text, "Code": code},
        "writeOnlyProperties": ["/properties/Seed", "/properties/Note", "/properties/Code"],
        "createOnlyProperties": ["/properties/Seed"],
    });
    let entries = [
        ("Mode", "usual = 'a|b'\nreset = 'off'\nbasis = 'observed'\nsource = 'someone/somewhere'"),
        ("Kind", "twin = '/properties/Mode'\nbasis = 'model-labelled'"),
        ("Label", "spelling = ['any-case']\nremoval_ignored = true"),
        ("Code/Zip", "resend = false\nbasis = 'documented'"),
    ];
    let entries = entries.map(|(property, keys)| {
        format!("[[behaviour]]\ntype = 'AWS::Demo::Thing'\npointer = '/properties/{property}'\nreason = 'we *saw* it'\n{keys}\n")
    });
    let page = thing_page(thing, &[("a.toml", &entries.concat())]);
    insta::assert_snapshot!(between(&page, "## Service Behaviour", "## Timeouts"));
}

#[test]
fn a_page_says_when_every_update_is_refused() {
    let source =
        json!({"type": "object", "required": ["Seed"], "properties": {"Seed": {"type": "string"}}});
    let page = |pointer: &str, required: &[&str]| {
        let properties = json!({"Source": source, "Seed": {"type": "string"}});
        let thing = json!({
            "properties": properties, "required": required,
            "writeOnlyProperties": [pointer], "createOnlyProperties": [pointer],
        });
        thing_page(thing, &[])
    };
    let refusal = "!> **Cloud Control refuses every update of this resource";
    assert!(
        page("/properties/Seed", &["Seed"])
            .contains(&format!("{refusal}.** An update must hold `seed`"))
    );
    assert!(
        page("/properties/Source/Seed", &[])
            .contains(&format!("{refusal} if you set `source.seed`.**"))
    );
    assert!(!page("/properties/Seed", &[]).contains(refusal));
    assert!(!page("/properties/Source", &[]).contains(refusal));
}

#[test]
fn guides_list_moves_and_the_types_without_handlers() {
    let bare = schema("AWS::Demo::Bare", json!({"handlers": {}}));
    let moved = "[[moved]]\nfrom = 'aws_thing'\ntype = 'AWS::Demo::Thing'\nidentifier = ['arn']";
    let pages =
        try_pages(&[schema("AWS::Demo::Thing", json!({})), bare], &[("a.toml", moved)]).unwrap();
    for (path, text) in [
        (PAGE, "moved {\n  from = aws_thing.example\n  to   = awscc_demo_thing.example\n}"),
        ("docs/guides/moving-in.md", "| `aws_thing` | [`awscc_demo_thing`]("),
        (
            "docs/guides/missing-types.md",
            "| `AWS::Demo::Bare` | It has no create, read or delete handler. |",
        ),
    ] {
        assert!(pages.text(path).unwrap().contains(text), "{}", pages.text(path).unwrap());
    }
}
