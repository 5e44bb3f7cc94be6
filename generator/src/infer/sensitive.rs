//! The name rule that marks passwords, tokens, secrets and private keys.

use crate::model::{Check, Type};

/// A secret's name ends in one of these. `password_policy` and `secret_arn` do not.
const ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "token",
    "token_value",
    "secret",
    "secret_string",
    "secret_value",
    "secret_key",
    "secret_access_key",
    "private_key",
    "private_key_pem",
    "api_key",
    "api_key_value",
    "auth_key",
    "shared_key",
    "license_key",
    "psk",
];

/// Tokens that order or repeat requests, and open nothing.
const HARMLESS: &[&str] = &[
    "client_token",
    "request_token",
    "idempotency_token",
    "idempotent_token",
    "creation_token",
    "version_token",
    "change_token",
    "lock_token",
    "update_token",
    "next_token",
];

/// Why the attribute is sensitive, if it is.
pub fn reason(name: &str, ty: &Type, description: &str) -> Option<String> {
    let ends_in = |ending: &&&str| {
        name.strip_suffix(**ending).is_some_and(|start| start.is_empty() || start.ends_with('_'))
    };
    let ending = ENDINGS.iter().find(ends_in)?;
    let Type::String(checks) = ty.leaf() else { return None };
    let harmless = HARMLESS.iter().any(|ending| ends_in(&ending))
        || checks.iter().any(is_enum_or_arn)
        || describes_an_arn(description);
    (!harmless).then(|| format!("it holds text, and its name ends in `{ending}`"))
}

fn is_enum_or_arn(check: &Check) -> bool {
    match check {
        Check::Enum(_) => true,
        Check::Pattern(pattern) => pattern.trim_start_matches(['^', '(']).starts_with("arn:"),
        _ => false,
    }
}

/// The opening words say that it holds the ARN of a secret and not the secret.
fn describes_an_arn(description: &str) -> bool {
    let words = description.split(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty());
    words.take(8).any(|word| word.eq_ignore_ascii_case("arn"))
}
