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
    "private_key_base_64",
    "private_key_content",
    "private_key_data",
    "private_key_material",
    "private_key_value",
    "key_pem",
    "client_key",
    "client_key_data",
    "server_key",
    "ssl_key",
    "tls_key",
    "certificate_key",
    "keytab",
    "auth_code",
    "authorization_code",
    "activation_key",
    "application_key",
    "stream_key",
    "api_key",
    "api_key_value",
    "auth_key",
    "shared_key",
    "license_key",
    "psk",
    // Whoever holds one of these can post to the channel or page its owner.
    "service_key",
    "webhook_url",
    // LoRaWAN's root and session keys.
    "app_key",
    "app_s_key",
    "nwk_key",
    "nwk_s_key",
    "nwk_s_enc_key",
    "nwk_s_int_key",
];

/// What opens nothing: tokens that order or repeat requests, and public keys.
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
    "public_key_pem",
];

/// Why the attribute is sensitive, if it is.
pub fn reason(name: &str, ty: &Type, description: &str) -> Option<String> {
    let ends_in = |ending: &&&str| {
        name.strip_suffix(**ending).is_some_and(|start| start.is_empty() || start.ends_with('_'))
    };
    let Type::String(checks) = ty.leaf() else { return None };
    let reason = match ENDINGS.iter().find(ends_in) {
        Some(ending) => format!("it holds text, and its name ends in `{ending}`"),
        None if ends_in(&&"key") && describes_a_private_key(description) => {
            "it holds a key, and its description says that the key is private".into()
        }
        None => return None,
    };
    let harmless = HARMLESS.iter().any(|ending| ends_in(&ending))
        || checks.iter().any(is_enum_or_arn)
        || describes_an_arn(description);
    (!harmless).then_some(reason)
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
    opening_words(description).any(|word| word == "arn")
}

/// The opening words speak of a private or secret key, and not of where one is kept.
fn describes_a_private_key(description: &str) -> bool {
    const POINTERS: [&str; 7] = ["id", "identifier", "json", "kms", "name", "object", "public"];
    let words: Vec<_> = opening_words(description).collect();
    words.windows(2).any(|pair| matches!(&*pair[0], "private" | "secret") && pair[1] == "key")
        && !words.iter().any(|word| POINTERS.contains(&word.as_str()))
}

fn opening_words(description: &str) -> impl Iterator<Item = String> {
    let words = description.split(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty());
    words.take(8).map(str::to_lowercase)
}
