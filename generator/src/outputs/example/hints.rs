//! Values that a Terraform user would recognise, chosen by what an attribute is called.
//!
//! Addresses and numbers come from the ranges that are reserved for documentation.

use heck::{ToKebabCase, ToSnakeCase};
use serde_json::{Value, json};

use super::{Mention, hcl};
use crate::support::names::ends_in;

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// It says who may assume a role.
    Trust,
    /// It is attached to an identity, so it names no principal.
    Identity,
    Resource,
}

pub const ACCOUNT: &str = "123456789012";
pub const REGION: &str = "us-east-1";
pub const BUCKET_URI: &str = "s3://example-bucket";

/// Whether a value holds one of the ARNs, accounts or ids that hints make up.
pub fn is_made_up(text: &str) -> bool {
    let marks = ["arn:", "1234567890", "a1b2c3", "A1B2C3", "0123456789", "_Example12"];
    marks.iter().any(|mark| text.contains(mark))
}

const UUID: &str = "a1b2c3d4-5678-90ab-cdef-123456789012";
const TIMESTAMP: &str = "2030-01-01T00:00:00Z";

/// By the end of the name in snake case, in the singular, with spaces between the endings of one
/// row. The first match leads.
const STRINGS: &[(&str, &str)] = &[
    ("account_id account owner_id catalog_id account_identifier owner", "123456789012"),
    ("region region_name edge_location", "us-east-1"),
    ("availability_zone availability_zone_name az", "us-east-1a"),
    ("availability_zone_id", "use1-az1"),
    ("ipv6_cidr_block ipv6_cidr cidr_ipv6 ipv6_prefix", "2001:db8::/56"),
    ("cidr cidr_block cidr_ip cidr_range ip_range", "10.0.0.0/16"),
    ("ipv6_address", "2001:db8::10"),
    ("email email_address email_identity", "user@example.com"),
    ("phone phone_number", "+12065550100"),
    ("ip ip_address ipv4_address", "192.0.2.10"),
    ("peer_address local_address source_address destination_address", "192.0.2.10"),
    (
        "s3_uri s3_url s3_path s3_location output_location output_path script_location",
        "s3://example-bucket/example",
    ),
    (
        "image_uri container_uri training_image container_image",
        "123456789012.dkr.ecr.us-east-1.amazonaws.com/example:latest",
    ),
    ("url uri endpoint issuer", "https://example.com"),
    ("domain_name hostname host_name host dns_name fqdn domain", "example.com"),
    ("bucket bucket_name", "example-bucket"),
    ("s3_key object_key file_key", "example/object"),
    ("prefix", "example"),
    ("json_path row_path", "$.example"),
    ("path", "/example/"),
    ("password passphrase", "Change-me-1234"),
    ("username user_name", "example"),
    ("description comment", "Managed by Terraform"),
    ("schedule_expression cron_expression schedule", "cron(0 12 * * ? *)"),
    ("time_zone timezone time_zone_id", "UTC"),
    ("time timestamp date at", TIMESTAMP),
    ("db_instance_class", "db.t3.medium"),
    ("cache_node_type", "cache.t3.micro"),
    ("instance_type", "t3.micro"),
    ("image_id ami_id", "ami-0123456789abcdef0"),
    ("user_pool_id", "us-east-1_Example12"),
    ("identity_pool_id", "us-east-1:a1b2c3d4-5678-90ab-cdef-123456789012"),
    ("hosted_zone_id", "Z0123456789ABCDEFGHIJ"),
    ("directory_id identity_store_id", "d-1234567890"),
    (
        "kms_key_id kms_key kms_key_identifier kms_master_key_id target_key_id",
        "arn:aws:kms:us-east-1:123456789012:key/a1b2c3d4-5678-90ab-cdef-123456789012",
    ),
    ("role", "arn:aws:iam::123456789012:role/example"),
    ("principal", "123456789012"),
    ("ip_protocol", "tcp"),
    ("http_method", "GET"),
    ("content_type", "application/json"),
    ("country_code country", "US"),
    ("language_code locale", "en-US"),
    ("locale_id", "en_US"),
    ("status_code", "200"),
    ("port", "443"),
    ("asn", "65000"),
    ("version size count", "1"),
    ("regex pattern", "example.*"),
    ("sql query_string query_statement", "SELECT 1"),
];

/// The prefixes of EC2-style ids, by what the id names.
const ID_PREFIXES: &[(&str, &str)] = &[
    ("vpc", "vpc"),
    ("subnet", "subnet"),
    ("security_group", "sg"),
    ("instance", "i"),
    ("volume", "vol"),
    ("snapshot", "snap"),
    ("network_interface", "eni"),
    ("network_acl", "acl"),
    ("internet_gateway", "igw"),
    ("nat_gateway", "nat"),
    ("customer_gateway", "cgw"),
    ("vpn_gateway", "vgw"),
    ("vpn_connection", "vpn"),
    ("local_gateway", "lgw"),
    ("local_gateway_route_table", "lgw-rtb"),
    ("transit_gateway", "tgw"),
    ("transit_gateway_attachment", "tgw-attach"),
    ("transit_gateway_route_table", "tgw-rtb"),
    ("route_table", "rtb"),
    ("vpc_endpoint", "vpce"),
    ("prefix_list", "pl"),
    ("allocation", "eipalloc"),
    ("dhcp_option", "dopt"),
    ("launch_template", "lt"),
    ("file_system", "fs"),
    ("ipam", "ipam"),
    ("ipam_pool", "ipam-pool"),
    ("ipam_scope", "ipam-scope"),
    ("global_network", "global-network"),
    ("core_network", "core-network"),
];

/// ARNs of other services, by what the ARN names.
const ARNS: &[(&str, &str)] = &[
    ("role", "iam::123456789012:role/example"),
    ("instance_profile", "iam::123456789012:instance-profile/example"),
    ("principal", "iam::123456789012:role/example"),
    ("kms key", "kms:us-east-1:123456789012:key/a1b2c3d4-5678-90ab-cdef-123456789012"),
    ("bucket", "s3:::example-bucket"),
    ("topic sns notification", "sns:us-east-1:123456789012:example"),
    ("sqs queue", "sqs:us-east-1:123456789012:example"),
    ("lambda function", "lambda:us-east-1:123456789012:function:example"),
    ("secret", "secretsmanager:us-east-1:123456789012:secret:example-a1b2c3"),
    ("certificate", "acm:us-east-1:123456789012:certificate/a1b2c3d4-5678-90ab-cdef-123456789012"),
    ("log_group", "logs:us-east-1:123456789012:log-group:example"),
    ("delivery_stream firehose", "firehose:us-east-1:123456789012:deliverystream/example"),
    ("stream", "kinesis:us-east-1:123456789012:stream/example"),
    ("event_bus", "events:us-east-1:123456789012:event-bus/example"),
    (
        "load_balancer",
        "elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/example/0123456789abcdef",
    ),
    (
        "target_group",
        "elasticloadbalancing:us-east-1:123456789012:targetgroup/example/0123456789abcdef",
    ),
    ("security_group", "ec2:us-east-1:123456789012:security-group/sg-0123456789abcdef0"),
    ("subnet", "ec2:us-east-1:123456789012:subnet/subnet-0123456789abcdef0"),
    ("vpc", "ec2:us-east-1:123456789012:vpc/vpc-0123456789abcdef0"),
];

const NUMBERS: &[(&str, f64)] = &[
    ("port", 443.0),
    ("asn", 65000.0),
    ("second timeout ttl interval period", 60.0),
    ("day", 7.0),
    ("percent percentage weight", 50.0),
    ("priority rule_number", 10.0),
];

impl Mention<'_> {
    /// Plausible strings, the best first.
    pub fn strings(&self, pattern: &str) -> Vec<String> {
        let name = self.name();
        let mut hints = Vec::new();
        match self.attribute.format.as_deref() {
            Some("date-time") => hints.push(TIMESTAMP.to_owned()),
            Some("date") => hints.push("2030-01-01".to_owned()),
            Some("uri") => hints.push("https://example.com".to_owned()),
            Some("email") => hints.push("user@example.com".to_owned()),
            _ => {}
        }
        if ends_in(&name, "document") || self.attribute.description.contains("JSON") {
            hints.extend(self.policy(0).map(hcl::encoded));
        }
        let opens_with_arn = pattern.trim_start_matches(['^', '(', '?', ':']).starts_with("arn");
        if ends_in(&name, "arn") || opens_with_arn {
            hints.push(self.arn(&name, pattern));
        }
        if pattern.contains("s3") && pattern.contains(":/") {
            hints.push("s3://example-bucket/example".to_owned());
        }
        hints.extend(self.id(&name));
        hints.extend(listed_value(&self.attribute.description).map(str::to_owned));
        hints.extend(lookup(STRINGS, &name).map(str::to_owned));
        hints.extend(self.attribute.examples.iter().filter_map(Value::as_str).map(str::to_owned));
        if name == "value" && self.parent.ends_with("Tags") {
            hints.push("production".to_owned());
        } else if name == "key" && self.parent.ends_with("Tags") {
            hints.push("Environment".to_owned());
        }
        let opening = self.attribute.description.split_whitespace().take(5).collect::<Vec<_>>();
        let tells_of_arn = opening.iter().any(|word| word.contains("ARN"));
        if tells_of_arn && !ends_in(&name, "name") && !opening.contains(&"or") {
            hints.push(self.arn(&name, pattern));
        }
        if ends_in(&name, "id") {
            hints.extend(["a1b2c3d4e5", UUID].map(str::to_owned));
        }
        let any = ["example", "Example", "EXAMPLE", "example.com", "1", ACCOUNT, UUID, TIMESTAMP];
        hints.extend(any.map(str::to_owned));
        if pattern.contains("arn") {
            hints.push(self.arn(&name, pattern));
        }
        hints
    }

    pub fn number(&self) -> f64 {
        lookup(NUMBERS, &self.name()).unwrap_or(1.0)
    }

    /// Which kind of IAM policy the value is meant to be, if any.
    pub fn policy_kind(&self) -> Option<Policy> {
        let name = self.name();
        let endings = ["policy", "policy_document", "policy_text"];
        if name.contains("assume_role") || name.contains("trust_policy") {
            Some(Policy::Trust)
        } else if !endings.iter().any(|ending| ends_in(&name, ending)) {
            None
        } else if self.service() == "iam" || name.contains("inline") {
            Some(Policy::Identity)
        } else {
            Some(Policy::Resource)
        }
    }

    pub fn policy(&self, variant: usize) -> Option<Value> {
        let mut statement = match self.policy_kind()? {
            Policy::Trust => {
                json!({"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"})
            }
            Policy::Identity => {
                json!({"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::example-bucket/*"})
            }
            Policy::Resource => json!({
                "Effect": "Allow",
                "Action": format!("{}:Get*", self.service()),
                "Resource": "*",
                "Principal": {"AWS": "arn:aws:iam::123456789012:root"},
            }),
        };
        if variant > 0 {
            statement["Sid"] = format!("Example{}", variant + 1).into();
        }
        Some(json!({"Version": "2012-10-17", "Statement": [statement]}))
    }

    /// The property in snake case and the singular. A bare `Arn` or `Id` is that of its parent.
    fn name(&self) -> String {
        let words = |property: &str| {
            let property = property.replace("ARNs", "Arns").replace("IDs", "Ids");
            let property = property.replace("IPv", "Ipv").to_snake_case();
            let name = property.strip_suffix("_list").unwrap_or(&property);
            match name.strip_suffix('s') {
                Some(stem) if stem.ends_with("sse") => stem[..stem.len() - 1].to_owned(),
                Some(stem) if !stem.ends_with('s') => stem.to_owned(),
                _ => name.to_owned(),
            }
        };
        match words(&self.attribute.property) {
            name if matches!(name.as_str(), "arn" | "id") && !self.parent.is_empty() => {
                format!("{}_{name}", words(self.parent))
            }
            name => name,
        }
    }

    fn service(&self) -> String {
        self.owner.service().to_lowercase()
    }

    fn arn(&self, name: &str, pattern: &str) -> String {
        let in_word = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let is_word = |field: &&str| !field.is_empty() && field.bytes().all(in_word);
        let (before_last_colon, _) = pattern.rsplit_once(':').unwrap_or_default();
        let fields = before_last_colon.split(':').skip(2).take(3);
        let named_service = fields.map(|field| field.trim_matches(['(', ')'])).find(is_word);
        let noun = name.strip_suffix("arn").unwrap_or(name).trim_end_matches('_');
        let mut known = lookup(ARNS, noun);
        if named_service.is_some() {
            let mut all = known.into_iter().chain(ARNS.iter().map(|(_, arn)| *arn));
            known = all.find(|arn| arn.split(':').next() == named_service);
        }
        if let Some(known) = known {
            return format!("arn:aws:{known}");
        }
        // The word before the pattern's last slash is what the service calls the resource.
        let before_slashes = pattern.rsplit('/').skip(1).map(|it| it.trim_end_matches('\\'));
        let named_noun =
            before_slashes.filter_map(|it| it.rsplit([':', '(', '|']).next()).find(is_word);
        let noun =
            named_noun.unwrap_or(if noun.is_empty() { "resource" } else { noun }).to_kebab_case();
        let service = named_service.map_or_else(|| self.service(), str::to_owned);
        let id = if pattern.contains("{8}") { UUID } else { "example" };
        let region = if pattern.contains(&format!("{service}::")) { "" } else { "us-east-1" };
        format!("arn:aws:{service}:{region}:123456789012:{noun}/{id}")
    }

    fn id(&self, name: &str) -> Option<String> {
        let noun = match name.strip_suffix("_id") {
            Some(noun) => noun,
            None if name == "vpc_identifier" => "vpc",
            // Lists such as `Subnets` and `SecurityGroups` hold ids too.
            None if ends_in(name, "subnet") || ends_in(name, "security_group") => name,
            None => return None,
        };
        let matching = ID_PREFIXES.iter().filter(|(kind, _)| ends_in(noun, kind));
        let (_, prefix) = matching.max_by_key(|(kind, _)| kind.len())?;
        Some(format!("{prefix}-0123456789abcdef0"))
    }
}

/// The first of the values that a description lists, where the schema has no enum for them.
fn listed_value(description: &str) -> Option<&str> {
    let introductions = ["alid values", "alid Values", "llowed values", "ossible values", "+  ``"];
    let after = introductions.iter().find_map(|opening| description.split_once(opening))?.1;
    let is_word = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    let rest = after.trim_start_matches([' ', ':', '*']);
    let rest = ["are", "include"].iter().find_map(|verb| rest.strip_prefix(verb)).unwrap_or(rest);
    let rest = rest.trim_start_matches([' ', ':', '`', '"', '\n', '+']);
    let (word, after_word) = rest.split_at(rest.find(|character| !is_word(character))?);
    // A word of running prose has a space after it, and then more prose.
    let is_listed =
        [",", "`", "\"", " |", " and ", " or "].iter().any(|mark| after_word.starts_with(mark));
    (is_listed && !word.is_empty()).then_some(word)
}

fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let fits = |endings: &str| endings.split_ascii_whitespace().any(|it| ends_in(name, it));
    table.iter().find(|(endings, _)| fits(endings)).map(|(_, value)| *value)
}
