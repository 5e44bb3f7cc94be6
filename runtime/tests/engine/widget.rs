//! A resource with one attribute of each kind that the engine treats differently.

use ccforge_runtime::schema::*;

pub const TEXT: Type = Type::String(&[]);
const NUMBER: Type = Type::Integer(&[]);

pub const fn optional(name: &'static str, property: &'static str, ty: Type) -> Attribute {
    Attribute { name, property, ty, ..Attribute::OPTIONAL }
}

pub const fn required(name: &'static str, property: &'static str, ty: Type) -> Attribute {
    Attribute { name, property, ty, ..Attribute::REQUIRED }
}

pub const fn create_only(attribute: Attribute) -> Attribute {
    Attribute { replace: Replace::Always, ..attribute }
}

pub const fn write_only(attribute: Attribute) -> Attribute {
    Attribute { write_only: true, ..attribute }
}

const SERIAL: Attribute =
    Attribute { name: "serial", property: "Serial", ty: TEXT, ..Attribute::READ_ONLY };

pub static WIDGET: Resource = Resource {
    name: "test_widget",
    type_name: "Test::Shop::Widget",
    shape: &Shape {
        attributes: &[
            optional("description", "Description", Type::String(&[Check::MinSize(1)])),
            optional("layers", "Layers", Type::List(&TEXT, Order::Ordered, &[])),
            optional("matchers", "Matchers", Type::Set(&Type::Object(&MATCHER), &[])),
            create_only(optional("name", "Name", TEXT)),
            optional("network", "Network", Type::Object(&NETWORK)),
            write_only(optional("password", "Password", TEXT)),
            optional("rules", "Rules", Type::List(&Type::Object(&RULE), Order::Unordered, &[])),
            create_only(write_only(optional("seed", "Seed", TEXT))),
            SERIAL,
            optional("settings", "Settings", Type::Map(&TEXT, &[])),
            Attribute {
                default: Some(DefaultValue::Shown(Literal::Integer(1000))),
                ..optional("size", "Size", NUMBER)
            },
            optional("steps", "Steps", Type::List(&Type::Object(&STEP), Order::Ordered, &[])),
            optional("tags", "Tags", Type::List(&Type::Object(&TAG), Order::Unordered, &[])),
            optional("template", "Template", Type::Json(&Type::Map(&Type::Any, &[]))),
        ],
        ..Shape::BASE
    },
    tags: Some(Tags {
        path: &["Tags"],
        form: TagForm::Pairs { key: "Key", value: "Value" },
        updatable: true,
    }),
    own: Own { all_tags: Some("tags_all"), ..Own::BASE },
    facts: &Place {
        below: &[
            Place { step: "Rules", facts: &Facts { key: &["Name"], ..Facts::NONE }, below: &[] },
            Place {
                step: "Tags",
                facts: &Facts {
                    key: &["Key"],
                    holds_tags: Some(TagKeys::In("Key")),
                    ..Facts::NONE
                },
                below: &[],
            },
        ],
        ..Place::NONE
    },
    ..Resource::BASE
};

static MATCHER: Shape = Shape {
    attributes: &[optional("field", "Field", TEXT), optional("filled", "Filled", TEXT)],
    ..Shape::BASE
};

static NETWORK: Shape = Shape {
    attributes: &[
        create_only(optional("family", "Family", TEXT)),
        optional("filled", "Filled", TEXT),
        SERIAL,
        write_only(optional("token", "Token", TEXT)),
    ],
    ..Shape::BASE
};

static RULE: Shape = Shape {
    attributes: &[
        optional("filled", "Filled", TEXT),
        required("name", "Name", TEXT),
        optional("ports", "Ports", Type::Set(&NUMBER, &[])),
        write_only(optional("secret", "Secret", TEXT)),
        SERIAL,
    ],
    ..Shape::BASE
};

static STEP: Shape = Shape {
    attributes: &[
        required("action", "Action", TEXT),
        optional("filled", "Filled", TEXT),
        SERIAL,
        Attribute {
            default: Some(DefaultValue::Shown(Literal::Integer(1000))),
            ..optional("size", "Size", NUMBER)
        },
    ],
    ..Shape::BASE
};

static TAG: Shape = Shape {
    attributes: &[required("key", "Key", TEXT), required("value", "Value", TEXT)],
    ..Shape::BASE
};
