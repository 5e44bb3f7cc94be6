//! Whole-model validation.

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, Keyword, ValidationError};
use regress::Regex;
use serde_json::{Map, Value, json};

use crate::json::{elements, members};
use crate::pointer;

/// Stands for `pattern`, which the validation crate would read in another dialect.
const ECMA_PATTERN: &str = "ecmaPattern";
/// The definition that holds the resource's own schema.
const ROOT: &str = "simulator.root";
const KEPT_KEYWORDS: [&str; 19] = [
    "type",
    "enum",
    "const",
    "format",
    "required",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
    "dependencies",
    "additionalProperties",
];

/// A schema that does not compile refuses every model, with the reason.
pub struct Validator(Result<jsonschema::Validator, String>);

pub struct Violation {
    /// The JSON pointer to the value that is wrong or missing.
    pub path: String,
    pub message: String,
}

impl Validator {
    /// Compiles the resource's schema, or another one that may refer into it.
    pub fn new(document: &Value, other: Option<&Value>) -> Self {
        let mut definitions = translate_each(document, &document["definitions"]);
        definitions.insert(ROOT.to_owned(), translate(document, document));
        let target = other.map_or(json!({ "$ref": format!("#/definitions/{ROOT}") }), |other| {
            translate(document, other)
        });
        let compiled = jsonschema::options()
            .with_draft(Draft::Draft7)
            .with_keyword(ECMA_PATTERN, |_, source, _| {
                let source = source.as_str().unwrap_or_default().to_owned();
                Ok(Box::new(Pattern { regex: compile_pattern(&source), source }))
            })
            .build(&json!({ "definitions": definitions, "allOf": [target] }));
        Self(compiled.map_err(|error| {
            format!("the type's schema is invalid at {}: {error}", error.instance_path())
        }))
    }

    pub fn defect(&self) -> Option<&str> {
        self.0.as_ref().err().map(String::as_str)
    }

    pub fn violations(&self, model: &Value) -> Vec<Violation> {
        match &self.0 {
            Ok(validator) if validator.is_valid(model) => Vec::new(),
            Ok(validator) => {
                validator.iter_errors(model).map(|error| Violation::new(&error)).collect()
            }
            Err(reason) => vec![Violation { path: String::new(), message: reason.clone() }],
        }
    }
}

impl Violation {
    fn new(error: &ValidationError) -> Self {
        let at = error.instance_path().to_string();
        let (path, text) = match error.kind() {
            ValidationErrorKind::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                (pointer::child(&at, name), format!("required key [{name}] not found"))
            }
            ValidationErrorKind::AdditionalProperties { unexpected } => {
                (at.clone(), format!("extraneous key [{}] is not permitted", unexpected.join(", ")))
            }
            // AWS never echoes a value, which may be a secret.
            _ => (at.clone(), error.masked().to_string()),
        };
        Self { path, message: format!("#{at}: {text}") }
    }
}

/// Compiles an ECMA-262 pattern, with the `u` flag where it allows that.
pub fn compile_pattern(source: &str) -> Option<Regex> {
    // Without the flag these escapes of other dialects compile, but as plain letters.
    let foreign = [r"\p", r"\P", r"\A", r"\Z", r"\z", r"\Q", r"\h", r"\x{"]
        .iter()
        .any(|escape| source.contains(escape));
    Regex::with_flags(source, "u").ok().or_else(|| Regex::new(source).ok().filter(|_| !foreign))
}

struct Pattern {
    source: String,
    regex: Option<Regex>,
}

impl<'i> Keyword<'i> for Pattern {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            return Ok(());
        }
        Err(ValidationError::custom(format!(
            "failed validation constraint for keyword [pattern] {}",
            self.source
        )))
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        let (Some(regex), Some(text)) = (&self.regex, instance.as_str()) else { return true };
        regex.find(text).is_some()
    }
}

/// Rewrites a subschema as plain draft 7 that refers to nothing outside the document.
fn translate(document: &Value, schema: &Value) -> Value {
    let mut translated = Map::new();
    for (keyword, value) in members(schema) {
        let (keyword, value) = match keyword.as_str() {
            "$ref" => {
                return reference(document, value)
                    .map_or(json!({}), |target| json!({ "$ref": target }));
            }
            "pattern" => (ECMA_PATTERN, value.clone()),
            "properties" => ("properties", translate_each(document, value).into()),
            keyword @ ("items" | "contains") => (keyword, translate(document, value)),
            keyword @ ("allOf" | "anyOf" | "oneOf") => {
                (keyword, elements(value).map(|branch| translate(document, branch)).collect())
            }
            keyword if KEPT_KEYWORDS.contains(&keyword) => (keyword, value.clone()),
            _ => continue,
        };
        translated.insert(keyword.to_owned(), value);
    }
    if let Some(patterns) =
        schema["patternProperties"].as_object().filter(|patterns| !patterns.is_empty())
    {
        if schema["additionalProperties"] == false {
            let declared = members(&schema["properties"]).map(|(name, _)| json!({ "const": name }));
            let names =
                patterns.keys().map(|pattern| json!({ ECMA_PATTERN: pattern })).chain(declared);
            translated.insert("propertyNames".to_owned(), any_of(names.collect()));
        }
        let values = patterns.values().map(|values| translate(document, values));
        translated.insert("additionalProperties".to_owned(), any_of(values.collect()));
    }
    translated.into()
}

fn translate_each(document: &Value, schemas: &Value) -> Map<String, Value> {
    members(schemas).map(|(name, schema)| (name.clone(), translate(document, schema))).collect()
}

/// A lone schema stands as it is, which keeps its error precise.
fn any_of(mut schemas: Vec<Value>) -> Value {
    if schemas.len() == 1 { schemas.remove(0) } else { json!({ "anyOf": schemas }) }
}

/// List handlers put a file name before the `#`, but mean the same document.
fn reference(document: &Value, target: &Value) -> Option<String> {
    let path = target.as_str()?.split_once('#')?.1;
    document.pointer(path)?;
    Some(if path.starts_with("/definitions/") {
        format!("#{path}")
    } else {
        format!("#/definitions/{ROOT}{path}")
    })
}
