//! Evaluates a schema's `propertyTransform`: what the service may report for a configured value.

use jsonata_core::evaluator::{Context, Evaluator, EvaluatorOptions};
use jsonata_core::value::JValue;

use crate::engine::document;
use crate::engine::validate::pattern;
use crate::value::Value;

/// The results of every alternative in every context. The format does not say whether names start
/// at the model's root or at the property's parent, and schemas do both. A failure gives no result.
pub fn results(source: &str, contexts: &[Value]) -> Vec<Value> {
    let outcomes = contexts.iter().flat_map(|context| evaluate(source, context));
    outcomes.filter_map(Result::ok).filter(|result| !result.is_null()).collect()
}

/// The outcome of each `$OR` alternative.
pub fn evaluate(source: &str, context: &Value) -> Vec<Result<Value, String>> {
    let context = document::to_json(context).to_string();
    let run = |expression: &str| -> Result<Value, Box<dyn std::error::Error>> {
        // A schema is data from elsewhere, and its expression must not hold up a plan.
        let limits = EvaluatorOptions {
            timeout_ms: Some(5_000),
            max_stack_depth: Some(500),
            ..Default::default()
        };
        let tree = jsonata_core::parser::parse(expression)?;
        let result = Evaluator::with_options(Context::new(), limits)
            .evaluate(&tree, &JValue::from_json_str(&context)?)?;
        Ok(document::parse(&result.to_json_string()?).unwrap_or_default())
    };
    source
        .split("$OR")
        .map(|expression| run(expression).map_err(|error| error.to_string()))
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
