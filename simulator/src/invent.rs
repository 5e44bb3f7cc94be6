//! Makes up identifiers and read-only values.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::node::Node;
use crate::validate::compile_pattern;

const MAX_DEPTH: usize = 4;
const TIMESTAMP: &str = "2026-01-02T03:04:05Z";

/// What the values of one resource are made from, so that they are the same every time.
#[derive(Clone)]
pub struct Origin {
    pub type_name: String,
    pub account: String,
    pub region: String,
    /// Counts the resources that the service has created.
    pub serial: u64,
    pub seed: u64,
}

impl Origin {
    /// A value for the property `name`. `own_name` is what the resource is called, if that is known.
    pub fn value(&self, node: &Node, name: &str, own_name: Option<&str>) -> Value {
        self.nested(node, name, own_name, 0).unwrap_or_else(|| json!({}))
    }

    /// Random numbers that depend only on the resource and the label.
    pub fn random(&self, label: &str) -> Rng {
        let mix = |hash: u64, byte| Rng::with_seed(hash ^ u64::from(byte)).u64(..);
        Rng::with_seed(
            label
                .bytes()
                .fold(Rng::with_seed(self.seed).u64(..) ^ self.serial.rotate_left(32), mix),
        )
    }

    fn nested(
        &self,
        node: &Node,
        name: &str,
        own_name: Option<&str>,
        depth: usize,
    ) -> Option<Value> {
        if let Some(fixed) = node.get("const").or_else(|| node.get("enum")?.get(0)) {
            return Some(fixed.clone());
        }
        Some(match node.types().first().copied().unwrap_or("string") {
            "boolean" => false.into(),
            "integer" | "number" => self.number(node).into(),
            "array" | "object" if depth == MAX_DEPTH => return None,
            "array" => node
                .items()
                .and_then(|items| self.nested(&items, name, own_name, depth + 1))
                .into_iter()
                .collect(),
            "object" => {
                let members = node.members().into_iter().take(if node.members_interact() {
                    1
                } else {
                    usize::MAX
                });
                let invent = |(name, member): (&str, Node)| {
                    Some((name.to_owned(), self.nested(&member, name, own_name, depth + 1)?))
                };
                members.filter_map(invent).collect::<Map<_, _>>().into()
            }
            _ => self.text(node, name, own_name).into(),
        })
    }

    fn number(&self, node: &Node) -> i64 {
        let bound = |keyword| node.get(keyword).and_then(Value::as_f64);
        let least = bound("minimum").unwrap_or(1.0).max(1.0).ceil();
        (least + (self.serial - 1) as f64).min(bound("maximum").unwrap_or(f64::MAX)) as i64
    }

    /// The most plausible text that the schema allows, or just the most plausible.
    fn text(&self, node: &Node, name: &str, own_name: Option<&str>) -> String {
        let pattern = node.get("pattern").and_then(Value::as_str);
        let regex = pattern.and_then(compile_pattern);
        let length =
            |keyword| node.get(keyword).and_then(Value::as_u64).map(|length| length as usize);
        let lengths = length("minLength").unwrap_or(0)..=length("maxLength").unwrap_or(usize::MAX);
        let is_time = node.get("format").is_some_and(|format| format == "date-time");
        let mut candidates = if is_time {
            vec![TIMESTAMP.to_owned()]
        } else {
            self.candidates(name, own_name, pattern)
        };
        let fits = |text: &String| {
            lengths.contains(&text.len())
                && regex.as_ref().is_none_or(|regex| regex.find(text).is_some())
        };
        candidates.swap_remove(candidates.iter().position(fits).unwrap_or(0))
    }

    fn candidates(&self, name: &str, own_name: Option<&str>, pattern: Option<&str>) -> Vec<String> {
        let Self { account, region, .. } = self;
        let type_name = self.type_name.to_lowercase();
        let mut words = type_name.split("::").skip(1);
        let (service, kind) =
            (words.next().unwrap_or("service"), words.next().unwrap_or("resource"));
        let mut random = self.random(name);
        let hex: String = (0..64).map(|_| random.digit(16)).collect();
        let uuid = format!(
            "{}-{}-4{}-a{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[12..15],
            &hex[15..18],
            &hex[18..30]
        );
        let id = format!("{kind}-0{}", &hex[..16]);
        let own = own_name.filter(|own| !own.starts_with("arn:")).unwrap_or(&id);

        let name = name.to_lowercase();
        let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
        let pattern = pattern.unwrap_or_default().trim_start_matches('^');
        let mut candidates = if ends(&["arn", "arns"]) || pattern.starts_with("arn:") {
            [own, &uuid, &hex[..12]]
                .map(|own| format!("arn:aws:{service}:{region}:{account}:{kind}/{own}"))
                .to_vec()
        } else if ends(&["accountid", "ownerid"]) {
            vec![account.clone()]
        } else if ends(&["time", "timestamp", "date", "edat"]) {
            vec![TIMESTAMP.to_owned()]
        } else if ends(&["url", "uri"]) {
            vec![format!("https://{service}.{region}.example.com/{account}/{own}")]
        } else if ends(&["domainname", "dnsname", "endpoint"]) {
            vec![format!("{}.{service}.{region}.example.com", &hex[..12])]
        } else {
            Vec::new()
        };
        let prefix: String =
            pattern.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '-').collect();
        candidates.extend([
            id.clone(),
            uuid,
            format!("{kind}{}", &hex[..8]),
            format!("{:012}", self.serial),
        ]);
        for length in [17, 12, 10, 8, 16, 20, 26, 32, 40, 64] {
            candidates.extend(
                [&hex[..length], &hex[..length].to_uppercase()]
                    .map(|digits| format!("{prefix}{digits}")),
            );
        }
        candidates.push(self.serial.to_string());
        candidates
    }
}
