//! Takes the schemas out of one file, which may hold what several calls of
//! `aws cloudformation describe-type` printed, in JSON or in YAML.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Error;
use crate::load::cfn::{self, Schema};
use crate::support::text;

/// How the archives and compressed files that people have start, with the offset of that mark.
const ARCHIVES: [(&str, usize, &[u8]); 7] = [
    ("a 7z archive", 0, b"7z\xbc\xaf"),
    ("a bzip2 file", 0, b"BZh"),
    ("a gzip file", 0, b"\x1f\x8b"),
    ("a tar archive", 257, b"ustar"),
    ("an xz file", 0, b"\xfd7zXZ"),
    ("a zip archive", 0, b"PK\x03\x04"),
    ("a Zstandard file", 0, b"\x28\xb5\x2f\xfd"),
];

/// The kind of archive that a file is, if it is one.
pub(super) fn archive(bytes: &[u8]) -> Option<&'static str> {
    let is_marked = |at: usize, mark| bytes.get(at..).is_some_and(|it| it.starts_with(mark));
    ARCHIVES.iter().find(|(_, at, mark)| is_marked(*at, mark)).map(|(kind, ..)| *kind)
}

/// Where there are several, each schema's `file` also says which of them it is.
pub(super) fn schemas(file: &str, bytes: &[u8]) -> Vec<Result<Schema, Error>> {
    let documents = match documents(file, bytes) {
        Ok(documents) => documents,
        Err(error) => return vec![Err(error)],
    };
    let mut results = Vec::new();
    for document in documents {
        match document {
            Value::Array(items) if items.iter().any(is_result) => results.extend(items),
            other => results.push(other),
        }
    }
    let is_alone = results.len() == 1;
    let origin =
        |at: usize| if is_alone { file.into() } else { format!("{file} (item {})", at + 1) };
    results.into_iter().enumerate().map(|(at, result)| schema(&origin(at), result)).collect()
}

fn is_result(item: &Value) -> bool {
    item.get("Schema").or(item.get("typeName")).is_some()
}

/// Takes a schema, or what `describe-type` prints with or without `--query Schema`.
fn schema(origin: &str, json: Value) -> Result<Schema, Error> {
    match json.get("Schema").unwrap_or(&json) {
        Value::String(_) if json.get("Type").is_some_and(|kind| kind != "RESOURCE") => {
            let message = format!("this describes a {}, not a resource type", json["Type"]);
            Err(Error::new(origin, message, "describe a type with `--type RESOURCE`").at("/Type"))
        }
        Value::String(text) => Schema::parse(&format!("the schema in {origin}"), text.as_bytes()),
        _ => Schema::from_json(origin, json),
    }
}

fn documents(file: &str, bytes: &[u8]) -> Result<Vec<Value>, Error> {
    if let Some(kind) = archive(bytes) {
        let remedy = "unpack it, and sync what it holds";
        return Err(Error::new(file, format!("this is {kind}, not a schema"), remedy));
    }
    let text = text::decode(file, bytes)?;
    let stream = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    let error = match stream.collect::<Result<Vec<_>, _>>() {
        Ok(parts) if parts.len() > 1 => {
            return parts.iter().map(|it| cfn::parse_json(file, it.get().as_bytes())).collect();
        }
        // A file in a folder or a zip may have been cut off at the limit.
        Err(error) if bytes.len() != cfn::MAX_FILE_BYTES + 1 => error,
        _ => return Ok(vec![cfn::parse_json(file, bytes)?]),
    };
    let first_content =
        text.lines().map(str::trim_start).find(|it| !it.is_empty() && !it.starts_with('#'));
    if !first_content.is_some_and(|line| line.starts_with(['{', '[', '/'])) {
        return yaml(file, &text);
    }
    let place = format!("line {} column {}", error.line(), error.column());
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let fault = if ["//", "/*", "#"].iter().any(|mark| rest.starts_with(mark)) {
        Error::new(file, "this is a comment, and JSON has none", "remove the comments")
    } else {
        let message = error.to_string().replace(&format!(" at {place}"), "");
        let remedy = "mend the JSON, or fetch the schema again with `ccforge sync`";
        Error::new(file, format!("this is not JSON: {message}"), remedy)
    };
    Err(fault.at(place))
}

fn yaml(file: &str, text: &str) -> Result<Vec<Value>, Error> {
    let fault = |error: &dyn std::fmt::Display| {
        let remedy = "mend the file, or fetch the schema again with `--output json`";
        Error::new(file, format!("this is neither JSON nor YAML: {error}"), remedy)
    };
    // The AWS CLI puts nothing between two results, and starts each with its ARN.
    let (mut separated, mut has_arn) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        let is_arn = line.starts_with("Arn: ");
        if is_arn && has_arn {
            separated.push_str("---\n");
        }
        has_arn = is_arn || (has_arn && !line.starts_with("---"));
        separated.push_str(line);
    }
    let mut documents = Vec::new();
    for document in serde_norway::Deserializer::from_str(&separated) {
        // Its own values refuse a repeated key, where ours would keep the last.
        let mut value = serde_norway::Value::deserialize(document).map_err(|it| fault(&it))?;
        value.apply_merge().map_err(|it| fault(&it))?;
        if !value.is_null() {
            documents.push(serde_json::to_value(value).map_err(|it| fault(&it))?);
        }
    }
    Ok(documents)
}
