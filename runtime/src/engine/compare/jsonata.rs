//! Runs the JSONata in a `propertyTransform`. It uses nothing else in this crate, so that the test
//! on AWS's schemas can compile it alone.

use std::error::Error;

use jsonata_core::evaluator::{Context, Evaluator, EvaluatorOptions};
use jsonata_core::value::JValue;
use serde_json::Value as Json;

/// The outcome of each `$OR` alternative.
pub fn evaluate(source: &str, context: &Json) -> Vec<Result<Json, Box<dyn Error>>> {
    let context = context.to_string();
    source.split("$OR").map(|expression| run(expression, &context)).collect()
}

fn run(expression: &str, context: &str) -> Result<Json, Box<dyn Error>> {
    // A schema is data from elsewhere, and its expression must not hold up a plan.
    let limits = EvaluatorOptions {
        timeout_ms: Some(5_000),
        max_stack_depth: Some(500),
        ..Default::default()
    };
    let tree = jsonata_core::parser::parse(expression)?;
    let result = Evaluator::with_options(Context::new(), limits)
        .evaluate(&tree, &JValue::from_json_str(context)?)?;
    Ok(serde_json::to_value(result)?)
}
