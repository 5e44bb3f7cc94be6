//! Durations as users write them.

use std::time::Duration;

use super::Answer;
use crate::diagnostic::{Diagnostic, Path};
use crate::value::Value;

/// The duration in the value at this path, if it is set and known.
pub fn duration(value: &Value, path: [&str; 2]) -> Answer<Option<Duration>> {
    let Some(text) = value.as_str().filter(|text| !text.is_empty()) else { return Ok(None) };
    humantime::parse_duration(text).map(Some).map_err(|error| {
        let detail = format!("{text:?} is not a duration such as \"30m\" or \"1h15m\": {error}.");
        Diagnostic::error("Invalid duration", detail).at(Path::of(path))
    })
}
