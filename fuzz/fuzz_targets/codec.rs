//! Any bytes decode or are refused, and what decodes survives a round trip.

#![no_main]

// Taken by path, because the whole runtime would bring an instrumented AWS SDK with it.
#[path = "../../runtime/src/codec.rs"]
pub mod codec;
#[path = "../../runtime/src/diagnostic.rs"]
pub mod diagnostic;
#[path = "../../runtime/src/schema/mod.rs"]
pub mod schema;
#[path = "../../runtime/src/value.rs"]
pub mod value;

use codec::Layout;
use schema::{Attribute, Order, Shape, Type};

/// Has every type, and itself. One-letter names are quick for the fuzzer to find.
static SHAPE: Shape = Shape {
    attributes: &[
        member("b", Type::Bool),
        member("i", Type::Integer(&[])),
        member("j", Type::Json(&Type::Any)),
        member("l", Type::List(&Type::Object(&SHAPE), Order::Ordered, &[])),
        member("m", Type::Map(&Type::Number(&[]), &[])),
        member("n", Type::Number(&[])),
        member("o", Type::Object(&SHAPE)),
        member("s", Type::String(&[])),
        member("t", Type::Set(&Type::String(&[]), &[])),
    ],
    ..Shape::BASE
};

const fn member(name: &'static str, ty: Type) -> Attribute {
    Attribute { name, ty, ..Attribute::OPTIONAL }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let layout = Layout::of(&SHAPE);
    let stored = serde_json::from_slice(bytes).ok().map(|json| layout.decode_json(&json));
    for decoded in stored.into_iter().chain([layout.decode(bytes)]) {
        match decoded {
            Ok(value) => assert_eq!(layout.decode(&layout.encode(&value)), Ok(value)),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
