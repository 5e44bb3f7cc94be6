//! Makes up identifiers and read-only values.

mod sample;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::node::Node;
use crate::place::Place;
use crate::validate::compile_pattern;
use sample::sample;

const FORMATS: &str = include_str!("formats.txt");
const MAX_DEPTH: usize = 4;
const TIMESTAMP: &str = "2026-01-02T03:04:05Z";

/// What the values of one resource are made from, so that they are the same every time.
#[derive(Clone)]
pub struct Origin {
    pub type_name: String,
    pub place: Place,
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
        let start = Rng::with_seed(self.seed).u64(..) ^ self.serial.rotate_left(32);
        Rng::with_seed(label.bytes().fold(start, mix))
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
            "array" => {
                let item = node.items().and_then(|it| self.nested(&it, name, own_name, depth + 1));
                item.into_iter().collect()
            }
            "object" => {
                let most = if node.members_interact() { 1 } else { usize::MAX };
                let members = node.members().into_iter().take(most);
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
        match candidates.iter().position(fits) {
            Some(index) => candidates.swap_remove(index),
            None => (pattern.into_iter().flat_map(|pattern| self.matches(pattern, name)))
                .find(fits)
                .unwrap_or_else(|| candidates.swap_remove(0)),
        }
    }

    /// Texts that probably match a pattern. An ARN is tried first with the resource's own place.
    fn matches(&self, pattern: &str, name: &str) -> Vec<String> {
        let mut random = self.random(name);
        let samples =
            [12, 8, 36, 3].into_iter().filter_map(|run| sample(pattern, run, &mut random));
        let placed = |text: &str| match text.splitn(6, ':').collect::<Vec<_>>()[..] {
            ["arn", _, service, region, account, resource] => {
                let region = if region.is_empty() { "" } else { &self.place.region };
                let account = if account.is_empty() { "" } else { &self.place.account };
                Some(format!(
                    "arn:{}:{service}:{region}:{account}:{resource}",
                    self.place.partition()
                ))
            }
            _ => None,
        };
        samples.flat_map(|text| placed(&text).into_iter().chain([text])).collect()
    }

    /// The value in the form that AWS gives it, if `formats.txt` has that.
    fn known(&self, name: &str, own_name: &str) -> Option<String> {
        let key = format!("{} {name} ", self.type_name);
        let format = FORMATS.lines().find_map(|line| line.strip_prefix(&key))?;
        let pattern = (format.replace("arn:aws:", &format!("arn:{}:", self.place.partition())))
            .replace("<place>", "<region>:<account>")
            .replace("<region>", &regex_syntax::escape(&self.place.region))
            .replace("<account>", &regex_syntax::escape(&self.place.account))
            .replace("<uuid>", "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-a[0-9a-f]{3}-[0-9a-f]{12}")
            .replace("<name>", &regex_syntax::escape(own_name));
        sample(&pattern, 0, &mut self.random(name))
    }

    fn candidates(&self, name: &str, own_name: Option<&str>, pattern: Option<&str>) -> Vec<String> {
        let Place { account, region } = &self.place;
        let type_name = self.type_name.to_lowercase();
        let mut words = type_name.split("::").skip(1);
        let (service, kind) =
            (words.next().unwrap_or("service"), words.next().unwrap_or("resource"));
        let mut random = self.random(name);
        let hex: String = (0..64).map(|_| random.digit(16)).collect();
        let (version, variant) = (format!("4{}", &hex[12..15]), format!("a{}", &hex[15..18]));
        let uuid = [&hex[..8], &hex[8..12], &version, &variant, &hex[18..30]].join("-");
        let id = format!("{kind}-0{}", &hex[..16]);
        let own = own_name.filter(|own| !own.starts_with("arn:")).unwrap_or(&id);

        let (known, partition) = (self.known(name, own), self.place.partition());
        let name = name.to_lowercase();
        let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
        let pattern = pattern.unwrap_or_default().trim_start_matches('^');
        let mut candidates = if ends(&["arn", "arns"]) || pattern.starts_with("arn:") {
            [own, &uuid, &hex[..12]]
                .map(|own| format!("arn:{partition}:{service}:{region}:{account}:{kind}/{own}"))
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
        candidates.splice(..0, known);
        let prefix: String =
            pattern.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '-').collect();
        let (short, serial) = (format!("{kind}{}", &hex[..8]), format!("{:012}", self.serial));
        candidates.extend([id, uuid, short, serial]);
        for length in [17, 12, 10, 8, 16, 20, 26, 32, 40, 64] {
            candidates.push(format!("{prefix}{}", &hex[..length]));
            candidates.push(format!("{prefix}{}", hex[..length].to_uppercase()));
        }
        candidates.push(self.serial.to_string());
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(type_name: &str, name: &str, schema: Value, serial: u64) -> String {
        let place = Place::new("111122223333", "cn-north-1");
        let origin = Origin { type_name: type_name.into(), place, serial, seed: 0 };
        origin.value(&Node::root(&schema), name, Some("a.b")).as_str().unwrap().into()
    }

    #[test]
    fn known_values_have_the_form_that_aws_gives_them() {
        let role = text("AWS::IAM::Role", "Arn", json!({}), 1);
        assert_eq!(role, "arn:aws-cn:iam::111122223333:role/a.b");
        for line in FORMATS.lines().filter(|line| !line.starts_with('#')) {
            let [type_name, name, format] = Vec::from_iter(line.split(' '))[..] else {
                panic!("{line}")
            };
            let start = format.split(['[', '<', ':']).next().unwrap();
            let text = text(type_name, name, json!({}), 1);
            assert!(text.starts_with(start) && !text.contains('<'), "{line}: {text}");
        }
    }

    #[test]
    fn a_value_matches_its_own_pattern_and_keeps_its_place() {
        let pattern = r"^arn:aws[a-z-]*:till:[a-z0-9-]+:\d{12}:shop/[A-Z]{4}/drawer/d-\w+$";
        let arn = |serial| text("Test::Shop::Till", "Arn", json!({ "pattern": pattern }), serial);
        assert!(compile_pattern(pattern).unwrap().find(&arn(1)).is_some(), "{}", arn(1));
        assert!(arn(1).starts_with("arn:aws-cn:till:cn-north-1:111122223333:shop/"));
        assert_ne!(arn(1), arn(2));
    }
}
