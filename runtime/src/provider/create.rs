//! Creating is in `lifecycle`.

use crate::schema::Resource;
use crate::value::Value;

// `lifecycle::identifier` takes its place.
const _: fn(&Resource, &str, &Value) -> String = super::identity::address;
