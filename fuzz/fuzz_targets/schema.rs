//! Any schema is refused while it is loaded or inferred, or else renders as Rust and docs.

#![no_main]

use ccforge::{Project, Sources};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use serde_json::Value;

fuzz_target!(|bytes: &[u8]| {
    let sources = Sources::default().with("schemas/types/fuzzed.json", bytes);
    let project = Project::from_sources(sources).expect("the default settings are valid");
    if let Ok(provider) = project.infer() {
        project.render(&provider).expect("what was inferred renders");
    }
});

// Changing bytes at random seldom leaves JSON, so most mutations work on its nodes.
fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let document = serde_json::from_slice(&bytes[..size]).ok().filter(|_| random.u8(..8) > 0);
    let Some(mut document) = document else { return fuzzer_mutate(bytes, size, max_size) };
    for _ in 0..random.u8(1..4) {
        mutate(&mut document, &mut random);
    }
    let text = document.to_string();
    if text.len() > max_size {
        return fuzzer_mutate(bytes, size, max_size);
    }
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
});

/// Values that are awkward in a name, a pointer, a pattern or a limit.
const AWKWARD: &str = r##"[
    null, true, false, 0, -1, 0.5, 1e308, -1e308, 1e-300, 18446744073709551615, [], {},
    "", "#", "*", "_", "9", "é", "~1", "a/b", "Self", "Id", "Count", "Timeouts", "TagsAll",
    "${x}", "\"\\", "\u0000", "\r", "\u202e", "```", "*/", "(a*)*b", "\\p{", "[", "a{9999999}"
]"##;

fn mutate(document: &mut Value, random: &mut fastrand::Rng) {
    let mut nodes = Vec::new();
    collect(document, String::new(), "", &mut nodes);
    let awkward: Vec<Value> = serde_json::from_str(AWKWARD).expect("the constant is JSON");
    let (Some((target, _)), Some((source, key))) = (random.choice(&nodes), random.choice(&nodes))
    else {
        return;
    };
    let borrowed = document.pointer(source).cloned().unwrap_or_default();
    let odd = random.choice(awkward).unwrap_or_default();
    let Some(node) = document.pointer_mut(target) else { return };
    match (node, random.u8(..6)) {
        (Value::Object(members), 0..=2) => drop(members.insert(key.clone(), borrowed)),
        (Value::Object(members), 3) => {
            drop(members.insert(odd.as_str().unwrap_or(key).into(), borrowed))
        }
        (Value::Object(members), 4) => members.retain(|_, _| random.u8(..4) > 0),
        (Value::Array(elements), 0..=2) => elements.push(borrowed),
        (Value::String(text), 0) => text.push_str(odd.as_str().unwrap_or("/*")),
        (Value::String(text), 1) => *text = format!("#{source}"),
        (node, 2) => *node = borrowed,
        (node, _) => *node = odd,
    }
}

/// The pointer of every node, with the key that it stands under.
fn collect(node: &Value, pointer: String, key: &str, nodes: &mut Vec<(String, String)>) {
    for (key, member) in node.as_object().into_iter().flatten() {
        collect(
            member,
            format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")),
            key,
            nodes,
        );
    }
    for (index, element) in node.as_array().into_iter().flatten().enumerate() {
        collect(element, format!("{pointer}/{index}"), key, nodes);
    }
    nodes.push((pointer, key.to_owned()));
}
