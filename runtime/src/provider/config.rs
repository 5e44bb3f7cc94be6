//! The provider block and `provider_meta`: their shapes, which are awscc's, and their meaning.

use std::time::Duration;

use aws_credential_types::Credentials;

use super::check::check;
use super::lifecycle::duration;
use super::{Answer, STRING, optional, required, shape};
use crate::aws::settings::{Endpoints, Role, Settings};
use crate::diagnostic::{Diagnostic, Path, Severity};
use crate::engine::{self, TagPolicy};
use crate::schema::{Attribute, Check, Order, Shape, Type};
use crate::value::Value;

const DEFAULT_MAX_RETRIES: u32 = 25;
const SESSION_LENGTHS: std::ops::RangeInclusive<Duration> =
    Duration::from_secs(15 * 60)..=Duration::from_secs(12 * 60 * 60);

const LIST: Type = Type::List(&STRING, Order::Ordered, &[]);
const SET: Type = Type::Set(&STRING, &[]);
const MAP: Type = Type::Map(&STRING, &[]);
const ARN: Type = Type::String(&[Check::Pattern("^arn:[^:]+:[^:]+:[^:]*:[^:]*:.+")]);
const ACCOUNTS: Type = Type::Set(&Type::String(&[Check::Pattern("^[0-9]{12}$")]), &[]);
const URL: Type = Type::String(&[Check::Pattern("^(https?://.+)?$")]);

const fn secret(name: &'static str, description: &'static str) -> Attribute {
    Attribute { sensitive: true, ..optional(name, STRING, description) }
}

#[rustfmt::skip]
pub static BLOCK: Shape = shape(&[
    optional("access_key", STRING, "An access key id. It needs `secret_key`."),
    optional("allow_dropping", SET, "Unconfigured attributes that an update may leave out, although the service may then clear them. Errors say what to add."),
    optional("allowed_account_ids", ACCOUNTS, "The only accounts in which the provider may act."),
    optional("assume_role", Type::Object(&ASSUME_ROLE), "A role to assume with the credentials."),
    optional("assume_role_with_web_identity", Type::Object(&WEB_IDENTITY), "A role to assume with a token."),
    optional("default_tags", Type::Object(&DEFAULT_TAGS), "Tags for every resource that takes them."),
    optional("endpoints", Type::Object(&ENDPOINTS), "Addresses to use in place of AWS's."),
    optional("forbidden_account_ids", ACCOUNTS, "Accounts in which the provider must not act."),
    optional("http_proxy", STRING, "The proxy for HTTP requests, and for HTTPS ones if they have none."),
    optional("https_proxy", STRING, "The proxy for HTTPS requests, in place of `HTTPS_PROXY`."),
    optional("ignore_tags", Type::Object(&IGNORE_TAGS), "Tags that something else manages."),
    optional("insecure", Type::Bool, "Accept any TLS certificate."),
    optional("max_retries", Type::Integer(&[Check::Minimum(0.0)]), "How often a failed call is repeated. Defaults to 25."),
    optional("no_proxy", STRING, "Hosts to reach without a proxy, separated by commas, in place of `NO_PROXY`."),
    optional("profile", STRING, "The profile in the shared files, in place of `AWS_PROFILE`."),
    optional("region", STRING, "The region, in place of `AWS_REGION` or the profile's."),
    optional("role_arn", ARN, "A service role that Cloud Control assumes to do the work."),
    secret("secret_key", "The secret for `access_key`."),
    optional("shared_config_files", LIST, "Files to read in place of `~/.aws/config`."),
    optional("shared_credentials_files", LIST, "Files to read in place of `~/.aws/credentials`."),
    Attribute { deprecated: true, ..optional("skip_medatadata_api_check", Type::Bool, "Write `skip_metadata_api_check`.") },
    optional("skip_metadata_api_check", Type::Bool, "Never ask the EC2 instance metadata service."),
    secret("token", "The session token for a temporary `access_key`."),
    optional("user_agent", Type::List(&Type::Object(&PRODUCT), Order::Ordered, &[]), "Products to add to the user agent."),
]);

const DURATION: Attribute = optional("duration", STRING, "The session's length: `15m` to `12h`.");
const POLICY: Attribute = optional("policy", STRING, "An IAM policy that narrows the session.");
const POLICY_ARNS: Attribute = optional("policy_arns", LIST, "Managed policies that narrow it.");
const ROLE_ARN: Attribute = required("role_arn", ARN, "The role.");
const SESSION_NAME: Attribute = optional("session_name", STRING, "A name for the session.");

static ASSUME_ROLE: Shape = shape(&[
    DURATION,
    optional("external_id", STRING, "The external id that the role's trust policy asks for."),
    POLICY,
    POLICY_ARNS,
    ROLE_ARN,
    SESSION_NAME,
    optional("tags", MAP, "Session tags."),
    optional("transitive_tag_keys", SET, "Session tags that pass on to later sessions."),
]);

static WEB_IDENTITY: Shape = shape(&[
    DURATION,
    POLICY,
    POLICY_ARNS,
    ROLE_ARN,
    SESSION_NAME,
    secret("web_identity_token", "An OpenID Connect or OAuth token."),
    optional("web_identity_token_file", STRING, "A file that holds the token."),
]);

static DEFAULT_TAGS: Shape = shape(&[optional("tags", MAP, "A resource's own tags win.")]);

static IGNORE_TAGS: Shape = shape(&[
    optional("key_prefixes", SET, "Ignore the tags whose keys start with one of these."),
    optional("keys", SET, "Ignore the tags with these keys."),
]);

static ENDPOINTS: Shape = shape(&[
    optional("cloudcontrolapi", URL, "The Cloud Control API."),
    optional("iam", URL, "IAM, which the provider never calls."),
    optional("sso", URL, "The IAM Identity Center portal."),
    optional("sts", URL, "The Security Token Service."),
]);

static PRODUCT: Shape = shape(&[
    optional("comment", STRING, "Shown in parentheses."),
    required("product_name", STRING, "The product."),
    optional("product_version", STRING, "Its version."),
]);

pub static META: Shape =
    shape(&[optional("user_agent", LIST, "Products to add to the user agent for this module.")]);

pub fn validate(block: &Value) -> Vec<Diagnostic> {
    let mut diagnostics = check(&BLOCK, block);
    let conflict = |within: &[&str], first: &str, second: &str| {
        let object = within.iter().fold(block, |value, name| value.get(name));
        let set = |name| text(object.get(name)).is_some() || !texts(object.get(name)).is_empty();
        if !set(first) || !set(second) {
            return None;
        }
        let detail = format!("Set `{first}` or `{second}`, not both.");
        let path = Path::of(within.iter().copied().chain([second]));
        Some(Diagnostic::error("Conflicting settings", detail).at(path))
    };
    let web_identity = "assume_role_with_web_identity";
    diagnostics.extend(conflict(&[], "allowed_account_ids", "forbidden_account_ids"));
    diagnostics.extend(conflict(&[web_identity], "web_identity_token", "web_identity_token_file"));
    diagnostics.extend(
        ["assume_role", web_identity].into_iter().filter_map(|name| role(block, name).err()),
    );
    diagnostics
}

/// None while something that decides how to reach AWS is unknown.
pub fn settings(block: &Value, products: [String; 2]) -> Answer<Option<Settings>> {
    // Values that were unknown during validation are checked here for the first time.
    if let Some(error) = validate(block).into_iter().find(|it| it.severity == Severity::Error) {
        return Err(error);
    }
    let is_for_engine =
        |name: &str| matches!(name, "allow_dropping" | "default_tags" | "ignore_tags");
    if block.members().any(|(name, value)| !is_for_engine(name) && !value.is_known()) {
        return Ok(None);
    }
    let given = |name| text(block.get(name));
    let flag = |name| *block.get(name) == Value::Bool(true);
    // An empty proxy means none, whatever the environment says.
    let verbatim = |name| block.get(name).as_str().map(str::to_owned);
    let endpoint = |name| text(block.get("endpoints").get(name));
    let own_products = block.get("user_agent").elements().iter().map(product);
    Ok(Some(Settings {
        region: given("region"),
        profile: given("profile"),
        keys: keys(block)?,
        config_files: texts(block.get("shared_config_files")),
        credentials_files: texts(block.get("shared_credentials_files")),
        assume_role: role(block, "assume_role")?,
        web_identity: role(block, "assume_role_with_web_identity")?,
        service_role: given("role_arn"),
        endpoints: Endpoints {
            cloud_control: endpoint("cloudcontrolapi"),
            sts: endpoint("sts"),
            sso: endpoint("sso"),
        },
        max_retries: match block.get("max_retries") {
            Value::Number(count) => count.as_f64() as u32,
            _ => DEFAULT_MAX_RETRIES,
        },
        http_proxy: verbatim("http_proxy"),
        https_proxy: verbatim("https_proxy"),
        no_proxy: verbatim("no_proxy"),
        insecure: flag("insecure"),
        skip_metadata: flag("skip_metadata_api_check") || flag("skip_medatadata_api_check"),
        user_agent: (products.into_iter().chain(own_products))
            .chain(crate::env("TF_APPEND_USER_AGENT"))
            .collect(),
        allowed_accounts: texts(block.get("allowed_account_ids")),
        forbidden_accounts: texts(block.get("forbidden_account_ids")),
    }))
}

pub fn engine_settings(block: &Value) -> engine::Settings {
    engine::Settings { tags: tag_policy(block), allow_dropping: texts(block.get("allow_dropping")) }
}

fn tag_policy(block: &Value) -> TagPolicy {
    let (defaults, ignored) = (block.get("default_tags"), block.get("ignore_tags"));
    TagPolicy {
        defaults: pairs(defaults.get("tags")).collect(),
        defaults_unknown: !defaults.is_known() || !ignored.is_known(),
        ignored_keys: texts(ignored.get("keys")),
        ignored_prefixes: texts(ignored.get("key_prefixes")),
    }
}

pub fn module_products(meta: &Value) -> Vec<String> {
    texts(meta.get("user_agent"))
}

fn keys(block: &Value) -> Answer<Option<Credentials>> {
    match ["access_key", "secret_key", "token"].map(|name| text(block.get(name))) {
        [Some(key), Some(secret), token] => {
            Ok(Some(Credentials::new(key, secret, token, None, "provider block")))
        }
        [None, None, _] => Ok(None),
        _ => Err(Diagnostic::error(
            "Incomplete AWS credentials",
            "The provider block must set both `access_key` and `secret_key`, or neither.",
        )),
    }
}

fn role(block: &Value, name: &str) -> Answer<Option<Role>> {
    let duration = duration(block.get(name).get("duration"), [name, "duration"])?;
    if duration.is_some_and(|length| !SESSION_LENGTHS.contains(&length)) {
        let detail = "A role session lasts from 15 minutes to 12 hours.";
        return Err(Diagnostic::error("Invalid duration", detail).at(Path::of([name, "duration"])));
    }
    let role = block.get(name);
    let given = |name| text(role.get(name));
    Ok(given("role_arn").map(|arn| Role {
        arn,
        duration,
        session_name: given("session_name"),
        policy: given("policy"),
        policy_arns: texts(role.get("policy_arns")),
        external_id: given("external_id"),
        tags: pairs(role.get("tags")).collect(),
        transitive_tag_keys: texts(role.get("transitive_tag_keys")),
        token: given("web_identity_token"),
        token_file: given("web_identity_token_file"),
    }))
}

fn product(product: &Value) -> String {
    let part = |name| text(product.get(name));
    let version = part("product_version").map(|version| format!("/{version}"));
    let comment = part("comment").map(|comment| format!(" ({comment})"));
    [part("product_name"), version, comment].into_iter().flatten().collect()
}

/// Configurations pass an empty variable to mean that a setting is absent.
fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn texts(value: &Value) -> Vec<String> {
    value.elements().iter().filter_map(text).collect()
}

fn pairs(map: &Value) -> impl Iterator<Item = (String, String)> {
    map.members().filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
}
