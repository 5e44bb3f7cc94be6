//! The name rule that marks passwords, tokens, secrets and private keys.
//!
//! # Sensitive attributes
//!
//! A string, or a collection of strings, is sensitive when its name ends in a word for a secret, or
//! when it ends in `key` and its description opens by calling it a private or secret key. So are the
//! maps, and the values of the pairs, in which credentials usually go, and a JSON string whose
//! schema declares a secret. An attribute is not sensitive when it has an enum, when its pattern or
//! its description says that it is an ARN, or when it is part of the primary identifier.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Check, Fact, Shape, Type};
use crate::support::names;

/// A secret's name ends in one of these.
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
    "access_key",
    "activation_code",
    "presigned_url",
    // Whoever holds one of these can post to the channel or page its owner.
    "service_key",
    "routing_key",
    "webhook_url",
    // LoRaWAN's root and session keys.
    "app_key",
    "app_s_key",
    "nwk_key",
    "nwk_s_key",
    "nwk_s_enc_key",
    "nwk_s_int_key",
];

/// Collections of names and values in which credentials usually go.
const CARRIERS: &[&str] = &[
    "credentials",
    "credentials_map",
    "provider_details",
    "connection_properties",
    "environment_variables",
    "header_parameters",
    "custom_headers",
    "custom_header",
];

/// What holds the value in an element of one of those.
const VALUES: &[&str] = &["value", "header_value"];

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

/// Why the attribute is sensitive, if it is. `holder` is the property that holds its object.
pub fn reason(name: &str, holder: &str, ty: &Type, description: &str) -> Option<String> {
    let ends_in = |ending: &&&str| names::ends_in(name, ending);
    let carrier = |name: &str| CARRIERS.iter().find(|it| names::ends_in(name, it));
    let Type::String(checks) = ty.leaf() else { return None };
    let reason = match ENDINGS.iter().find(ends_in) {
        Some(ending) => format!("it holds text, and its name ends in `{ending}`"),
        None if ends_in(&&"key") && describes_a_private_key(description) => {
            "it holds a key, and its description says that the key is private".into()
        }
        None if matches!(ty, Type::Map(..)) => {
            format!("it is a map of `{}`, among which credentials usually go", carrier(name)?)
        }
        None if VALUES.contains(&name) => {
            let carrier = carrier(&names::snake(holder))?;
            format!("it is the value of one of `{carrier}`, among which credentials usually go")
        }
        None => return None,
    };
    let harmless = HARMLESS.iter().any(|ending| ends_in(&ending))
        || checks.iter().any(is_enum_or_arn)
        || describes_an_arn(description);
    (!harmless).then_some(reason)
}

/// Terraform shows a JSON string whole, so one that may hold a secret is a secret.
pub fn spread_to_json(shapes: &mut BTreeMap<String, Shape>) {
    let mut secretive = BTreeSet::<String>::new();
    let holds_one = |ty: &Type, secretive: &BTreeSet<String>| {
        ty.shapes().into_iter().any(|name| secretive.contains(name))
    };
    // Shapes in JSON may refer to themselves, so this goes round until it learns nothing.
    loop {
        let is_new = |shape: &&Shape| {
            !secretive.contains(&shape.name)
                && shape.attributes.iter().any(|it| it.sensitive || holds_one(&it.ty, &secretive))
        };
        let found: Vec<_> = shapes.values().filter(is_new).map(|it| it.name.clone()).collect();
        if found.is_empty() {
            break;
        }
        secretive.extend(found);
    }
    for attribute in shapes.values_mut().flat_map(|shape| &mut shape.attributes) {
        let is_decided = attribute.reasons.contains_key(&Fact::Sensitive);
        let is_json = matches!(attribute.ty.leaf(), Type::Json(..));
        if is_json && !is_decided && holds_one(&attribute.ty, &secretive) {
            attribute.sensitive = true;
            attribute.reasons.insert(Fact::Sensitive, "its JSON may hold a secret".into());
        }
    }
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
