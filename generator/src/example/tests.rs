use super::hints::Subject;
use super::scalar;
use crate::model::{Attribute, Check};

fn string(property: &str, checks: &[Check], variant: usize) -> Option<String> {
    let attribute = Attribute { property: property.into(), ..Attribute::default() };
    let subject = Subject { type_name: "Acme::Shop::Thing", parent: "", attribute: &attribute };
    scalar::string(checks, |pattern| subject.strings(pattern), variant)
}

fn pattern(source: &str) -> Check {
    Check::Pattern(source.into())
}

#[test]
fn names_suggest_values() {
    for (property, expected) in [
        ("SubnetIds", "subnet-0123456789abcdef0"),
        ("ExecutionRoleArn", "arn:aws:iam::123456789012:role/example"),
        ("ShelfARNs", "arn:aws:shop:us-east-1:123456789012:shelf/example"),
        ("DestinationCidrBlock", "10.0.0.0/16"),
        ("EmailAddresses", "user@example.com"),
        ("Format", "example"),
    ] {
        assert_eq!(string(property, &[], 0).as_deref(), Some(expected), "{property}");
    }
}
