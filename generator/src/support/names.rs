//! Casing, plurals and clashes. Names equal terraform-provider-awscc's, oddities included.
//!
//! # Names
//!
//! Names equal terraform-provider-awscc's, oddities included, so that configurations and state
//! carry over.
//!
//! | CloudFormation | Terraform | Rule |
//! |---|---|---|
//! | `AWS::EC2::VPC` | `awscc_ec2_vpc` | The service in lower case, then the type in snake case. |
//! | `MongoDB::Atlas::Cluster` | `awscc_mongodb_atlas_cluster` | A type outside `AWS::` keeps its organisation, unless that is the provider's name and `short_names` is set. |
//! | `Ipv4IpamPoolId` | `ipv_4_ipam_pool_id` | awscc's snake case. |
//! | `Provider`, at the top level | `provider_name` | Terraform reserves `provider`. |
//! | `Id`, at the top level of a web ACL | `web_acl_id` | The type's name also goes before `connection`, `count`, `depends_on`, `for_each`, `lifecycle` and `provisioner`. |
//! | `DbName` and `DBName` | `db_name` and `db_name_2` | The plainest spelling keeps the name. Two types that clash are numbered too. |
//! | A list handler | `awscc_ec2_vpcs` | The English plural, or `_plural` where the name is one already. |
//!
//! A list argument has the name of the resource's attribute. In a resource identity, a top-level
//! `Id` is `id`, and a nested part joins its path: `storage_lens_configuration_id`.

use std::borrow::Cow;
use std::collections::HashMap;

/// Whether Terraform accepts this as the name of an attribute or a resource.
pub fn is_terraform_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

/// Names that Terraform, or the provider, uses at the top level of every resource.
const RESERVED: [&str; 8] =
    ["connection", "count", "depends_on", "for_each", "id", "lifecycle", "provider", "provisioner"];

/// Words that awscc does not split at their inner capital.
const WHOLE_WORDS: [(&str, &str); 5] = [
    ("CloudFormation", "Cloudformation"),
    ("CloudFront", "Cloudfront"),
    ("CloudWatch", "Cloudwatch"),
    ("FSx", "Fsx"),
    ("OTel", "Otel"),
];

pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
}

/// Snake case as awscc has it: `Ipv4Pool` is `ipv_4_pool`, and `RoleARNs` is `role_ar_ns`.
pub fn snake(name: &str) -> String {
    let mut name = Cow::from(name);
    for (word, whole) in WHOLE_WORDS {
        // Looking for the first letter is much quicker, and rules most names out.
        if name.as_bytes().contains(&word.as_bytes()[0]) && name.contains(word) {
            name = name.replace(word, whole).into();
        }
    }
    let mut snake = String::with_capacity(name.len() + 4);
    for run in name.split(|c: char| !c.is_ascii_alphanumeric()).map(str::as_bytes) {
        for (index, &this) in run.iter().enumerate() {
            let before_lower = run.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            let starts_word = match index.checked_sub(1).map(|previous| run[previous]) {
                None => !snake.is_empty(),
                Some(b'a'..=b'z') => !this.is_ascii_lowercase(),
                Some(b'0'..=b'9') => !this.is_ascii_digit(),
                Some(_) => this.is_ascii_uppercase() && before_lower,
            };
            snake.extend(starts_word.then_some('_'));
            snake.push(this.to_ascii_lowercase().into());
        }
    }
    snake
}

/// The name of a property where nothing clashes with it.
pub fn attribute(property: &str) -> String {
    match snake(property) {
        name if is_terraform_name(&name) => name,
        name if name.is_empty() => "property".into(),
        name => format!("property_{name}"),
    }
}

/// The same at the top level of a resource, where some names are reserved.
pub fn top_level_attribute(type_name: &str, property: &str) -> String {
    match attribute(property) {
        name if name == "provider" => "provider_name".into(),
        name if is_reserved(&name) => format!("{}_{name}", attribute(short_name(type_name))),
        name => name,
    }
}

/// Whether `property` is the plainest spelling of `name`, which keeps the name in a clash.
pub fn is_plain_spelling(property: &str, name: &str) -> bool {
    let capitalised = name.split('_').flat_map(|word| {
        word.bytes().enumerate().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it })
    });
    capitalised.eq(property.bytes()) && snake(property) == name
}

/// The last part of a type name.
pub fn short_name(type_name: &str) -> &str {
    type_name.rsplit("::").next().unwrap_or_default()
}

/// A resource's name without the provider's: `AWS::EC2::VPC` is `ec2_vpc`.
pub fn stem(type_name: &str) -> String {
    let namespace = type_name.rsplit_once("::").unwrap_or_default().0;
    let namespace = namespace.strip_prefix("AWS::").unwrap_or(namespace);
    format!("{}_{}", namespace.replace("::", "_").to_lowercase(), snake(short_name(type_name)))
}

/// The same without an organisation that the provider's name already says.
pub fn short_stem(type_name: &str, provider: &str) -> String {
    let stem = stem(type_name);
    match type_name.split_once("::") {
        Some((organisation, _)) if organisation != "AWS" => {
            stem.strip_prefix(&format!("{provider}_")).map_or(stem.clone(), String::from)
        }
        _ => stem,
    }
}

/// The English plural of a name, or the name with `_plural` where it already reads as one.
pub fn plural(name: &str) -> String {
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    if let Some(start) = name.strip_suffix("sis") {
        format!("{start}ses")
    } else if let Some(start) = name.strip_suffix("index") {
        format!("{start}indices")
    } else if ends(&["ss", "us", "alias", "lens", "x", "ch", "sh"]) {
        format!("{name}es")
    } else if ends(&["s"]) {
        format!("{name}_plural")
    } else if let Some(start) = name.strip_suffix('y').filter(|_| !ends(&["ay", "ey", "oy", "uy"]))
    {
        format!("{start}ies")
    } else {
        format!("{name}s")
    }
}

/// Whether a name in snake case ends in these words: `api_key` ends in `key`, and `monkey` does not.
pub fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words).is_some_and(|start| start.is_empty() || start.ends_with('_'))
}

/// The names that are in use in one namespace.
#[derive(Default)]
pub struct Taken(HashMap<String, usize>);

impl Taken {
    pub fn of(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(|name| (name.into(), 1)).collect())
    }

    /// Takes the name if it is free.
    pub fn claim(&mut self, name: &str) -> bool {
        !self.0.contains_key(name) && self.0.insert(name.into(), 1).is_none()
    }

    /// Takes the name if it is free, and otherwise the spare one, with a number if need be.
    pub fn claim_or(&mut self, name: &str, spare: &str) -> String {
        if self.claim(name) { name.to_owned() } else { self.claim_or_number(spare) }
    }

    /// Takes the name, or else the first free one of `name_2`, `name_3` and so on.
    pub fn claim_or_number(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.claim(&candidate) {
            let uses = self.0.entry(name.into()).or_default();
            *uses += 1;
            candidate = format!("{name}_{uses}");
        }
        candidate
    }
}
