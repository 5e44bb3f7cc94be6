//! Attributes that an override keeps after the schema has dropped them.

use ccforge::model::Presence;
use ccforge::model::behaviour::Kind;
use ccforge::{Project, Sources};
use serde_json::json;

use crate::{OVERRIDES, errors, infer_from, place, reference, sources, string};

fn keeping(pointer: &str, schema: &str) -> Sources {
    let keys = json!({
        "definitions": { "Rule": { "type": "object", "properties": { "Name": string() } } },
        "properties": { "Rules": { "type": "array", "items": reference("Rule") } },
    });
    let entry = format!(
        "[[kept]]\ntype = 'AWS::Test::Thing'\npointer = '/properties/{pointer}'\n\
         schema = {schema}\nreason = 'users need a release in which to move'"
    );
    sources(keys).with(OVERRIDES, entry)
}

#[test]
fn a_kept_attribute_is_optional_and_deprecated_at_any_depth() {
    for (pointer, schema, path) in [
        ("Size", "{ type = 'integer', default = 3 }", "size"),
        ("Rules/*/Size", r#"'{"type": "integer"}'"#, "rules.size"),
    ] {
        let resource = infer_from(keeping(pointer, schema));
        let kept = place(&resource, path).attribute;
        assert_eq!((kept.ty.terraform().as_str(), kept.presence), ("number", Presence::Optional));
        assert!(kept.deprecated && kept.default.is_none());

        let behaviours = &resource.facts;
        let withdrawn = behaviours.iter().filter(|it| it.kind == Kind::Withdrawn);
        assert_eq!(withdrawn.map(|it| it.path.join("/")).collect::<Vec<_>>(), [pointer]);
    }
}

#[test]
fn an_entry_that_keeps_nothing_is_reported() {
    let warning = |pointer| {
        let project = Project::from_sources(keeping(pointer, "{ type = 'string' }")).unwrap();
        project.infer().unwrap().slips.remove(0).message
    };
    assert_eq!(warning("Rules/*/Name"), "the schema still declares /properties/Rules/*/Name");
    assert_eq!(warning("Gone/Name"), "the schema has no parent for /properties/Gone/Name");
    assert!(errors(keeping("Size", "'integer'")).contains("line 1: `schema` is not a JSON object"));
}
