//! Evaluates a schema's `propertyTransform`: what the service may report for a configured value.

use super::jsonata;
use crate::engine::document;
use ccforge_constraints::pattern;

use crate::value::Value;

/// The results of every alternative in every context. The format does not say whether names start
/// at the model's root or at the property's parent, and schemas do both. A failure gives no result.
pub fn results(source: &str, contexts: &[Value]) -> Vec<Value> {
    let outcomes =
        contexts.iter().flat_map(|context| jsonata::evaluate(source, &document::to_json(context)));
    outcomes
        .filter_map(Result::ok)
        .filter(|result| !result.is_null())
        .map(|result| document::from_json(&result))
        .collect()
}

/// Whether a result is a regular expression that matches all of what the service reported. It is
/// one only if the transform itself added pattern syntax: the dots in a lowercased name are dots.
pub fn matches_as_pattern(result: &Value, configured: Option<&str>, reported: &Value) -> bool {
    let syntax = |text: &str| text.matches(['[', '(', '*', '+', '?', '^', '$', '\\', '{']).count();
    let (Some(result), Some(reported)) = (result.as_str(), reported.as_str()) else { return false };
    // Schemas write a literal bracket as Java reads it.
    let source = result.replace("[]]", r"\]");
    syntax(result) > configured.map_or(0, syntax)
        && pattern::is_match(&format!("^(?:{source})$"), reported) == Some(true)
}
