//! Patterns mean what they do in ECMA-262, and none can keep a check busy.

use ccforge_constraints::pattern::{allows, is_match};

#[test]
fn verdicts_equal_those_of_an_ecma_engine() {
    let patterns = [
        r"^\d+$",
        r"^\w+$",
        r"^\S+$",
        r"^.$",
        r"^[^a]$",
        r"^[\p{L}\p{N}_]{1,3}$",
        r"^\P{C}*$",
        r"^(?!aws:)[a-z:]+$",
        r"(?<![-])$",
        r"^(a|b)\1$",
        r"^(?<it>a)\k<it>$",
        r"\ba\b",
        r"a\B",
        r"^[\u00e0-\u00ff]$",
        r"^\uD83D\uDE00$",
        r"^\x61+?$",
        r"^[[a]+$",
        r"^[\]-]$",
        "a[]",
        "^[^]$",
        r"^a{2,}$",
        r"^(|a)$",
        r"^a\/b$",
        "^é$",
    ];
    let texts = [
        "", "a", "aa", "ab", "a b", "a/b", "aws:a", "a-", "12", "١٢", "é", "aé", "😀", "\n", "a\n",
        "[", "]",
    ];
    for pattern in patterns {
        let ecma = regress::Regex::with_flags(pattern, "u").unwrap();
        for text in texts {
            assert_eq!(
                is_match(pattern, text),
                Some(ecma.find(text).is_some()),
                "{pattern} on {text:?}"
            );
        }
    }
}

#[test]
fn java_spellings_are_understood() {
    assert_eq!(is_match(r"(?i)\Aabc\_\z", "AbC_"), Some(true));
    assert_eq!(is_match(r"(?s)^a.b$", "a\nb"), Some(true));
    assert_eq!(is_match(r"^[\w-.]+{x}$", "a-b{x}"), Some(true));
    assert_eq!(is_match(r"^[a-z&&[^b]]$", "b"), None);
}

#[test]
fn nested_repetition_is_decided_and_endless_backtracking_is_given_up() {
    let nearly = format!("{}!", "a".repeat(200));
    assert_eq!(is_match(r"^(a+)+$", &nearly), Some(false));
    assert_eq!(is_match(r"^((?=a)a|a)+\1$", &nearly), None);
    // Giving up on one text says nothing of the next.
    assert_eq!(is_match(r"^((?=a)a|a)+\1$", "aa"), Some(true));
}

#[test]
fn a_pattern_that_expands_without_end_comes_to_an_end() {
    assert!(allows(r"^((){1000}){99999999}a$", "a"));
    assert!(allows(r"^(?:(?:(?=a)){99999}){99999999}a$", "a"));
}
