//! What `terraform validate` refuses, and how it says so.

use ccforge_runtime::engine::validate;
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::widget::{TEXT, optional, required, write_only};
use crate::world::{UNKNOWN, value};

static FORM: Shape = Shape {
    attributes: &[
        optional(
            "code",
            "Code",
            Type::String(&[Check::Pattern(r"\A[\p{L}\_]+\Z"), Check::MaxSize(3)]),
        ),
        optional("count", "Count", Type::Integer(&[Check::Minimum(1.0), Check::MultipleOf(2.0)])),
        optional("filter", "Filter", Type::Json(&Type::Object(&FILTER))),
        optional(
            "items",
            "Items",
            Type::List(
                &Type::String(&[Check::Enum(&["a", "b"])]),
                Order::Ordered,
                &[Check::Unique],
            ),
        ),
        optional("java", "Java", Type::String(&[Check::Pattern(r"^\p{Alnum}++$")])),
        write_only(optional("password", "Password", Type::String(&[Check::MinSize(8)]))),
        Attribute { name: "serial", property: "Serial", ty: TEXT, ..Attribute::READ_ONLY },
        optional("source", "Source", Type::Object(&SOURCE)),
        optional(
            "template",
            "Template",
            Type::Json(&Type::Union(&[TEXT, Type::Map(&Type::Any, &[])])),
        ),
    ],
    ..Shape::BASE
};

static FILTER: Shape = Shape {
    attributes: &[required("field", "Field", TEXT), optional("not", "Not", Type::Object(&FILTER))],
    ..Shape::BASE
};

static SOURCE: Shape = Shape {
    attributes: &[
        optional("bucket", "Bucket", TEXT),
        optional("text", "Text", TEXT),
        optional("version", "Version", TEXT),
    ],
    rules: &[
        Rule::ExactlyOne(&[
            Branch { required: &["bucket"], ..Branch::BASE },
            Branch { required: &["text"], ..Branch::BASE },
        ]),
        Rule::Needs("version", &["bucket"]),
    ],
};

fn errors(config: &Json) -> Vec<(String, String)> {
    validate(&FORM, &value(config))
        .into_iter()
        .map(|error| (error.path.to_string(), error.detail))
        .collect()
}

#[test]
fn valid_and_unknown_values_pass() {
    for config in [
        json!({"code": "é_a", "count": 2, "items": ["b", "a"], "source": {"bucket": "b", "version": "1"}}),
        json!({"filter": r#"{"Field": "a", "Not": {"Field": "b"}}"#, "template": "Resources: {}"}),
        json!({"java": "a pattern that does not compile is skipped"}),
        json!({"code": UNKNOWN, "items": [UNKNOWN, UNKNOWN], "source": {"bucket": UNKNOWN, "text": "t"}}),
    ] {
        assert_eq!(errors(&config), [], "{config}");
    }
}

#[test]
fn a_pattern_that_backtracks_without_end_passes_the_text_that_it_cannot_decide() {
    const WORDS: Type = Type::String(&[Check::Pattern("^([a-z]+-?)*(?=x)$")]);
    static SHAPE: Shape = Shape { attributes: &[optional("name", "Name", WORDS)], ..Shape::BASE };
    let count = |name: &str| validate(&SHAPE, &value(&json!({ "name": name }))).len();
    assert_eq!([count("a!"), count(&"a".repeat(80)), count("a!")], [1, 0, 1]);
}

#[test]
fn each_error_points_at_its_attribute() {
    for (config, path, detail) in [
        (json!({"code": "a1"}), "code", r#"code must match the pattern \A[\p{L}\_]+\Z."#),
        (json!({"code": "éééé"}), "code", r#"code must have at most 3 characters, and has 4."#),
        (json!({"count": 0}), "count", "count is 0, but must be at least 1."),
        (json!({"count": 3}), "count", "count is 3, but must be a multiple of 2."),
        (json!({"count": 2.5}), "count", "count must be a whole number."),
        (
            json!({"items": ["a", "c"]}),
            "items[1]",
            r#"items[1] is "c", but must be one of "a", "b"."#,
        ),
        (json!({"items": ["a", null]}), "items[1]", "items[1] must be a string."),
        (
            json!({"items": ["a", "a"]}),
            "items",
            "items must not repeat an element, and elements 0 and 1 are equal.",
        ),
        (
            json!({"password": "secret"}),
            "password",
            "password must have at least 8 characters, and has 6.",
        ),
        (
            json!({"serial": "s"}),
            "serial",
            "serial is set by the service. Remove it from the configuration.",
        ),
        (json!({"source": {}}), "source", "source must set exactly one of: bucket; text."),
        (
            json!({"source": {"bucket": "b", "text": "t"}}),
            "source",
            "source must set exactly one of: bucket; text.",
        ),
        (
            json!({"source": {"text": "t", "version": "1"}}),
            "source",
            "source sets version, so it must set bucket too.",
        ),
        (
            json!({"filter": r#"{"Field": "a", "Not": {}}"#}),
            "filter",
            "/Not/Field in the JSON of filter is required.",
        ),
        (
            json!({"filter": r#"{"Field": "a", "not": {}}"#}),
            "filter",
            r#"The JSON in filter has the key "not", but takes only Field, Not."#,
        ),
        (
            json!({"filter": "{Field}"}),
            "filter",
            "filter is not JSON (key must be a string at line 1 column 2). Build it with jsonencode().",
        ),
    ] {
        assert_eq!(errors(&config), [(path.to_owned(), detail.to_owned())]);
    }
}
