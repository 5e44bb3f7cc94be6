//! The hostile mode and the fault rate.

use std::collections::BTreeSet;

use super::*;

fn retried(mut call: impl FnMut() -> Result<Value, Refusal>) -> Value {
    loop {
        match call() {
            Ok(output) => return output,
            Err((name, message)) => {
                assert!(message.contains("Rate exceeded") || name.contains("Internal"), "{message}")
            }
        }
    }
}

fn hostile_reads(seed: u64) -> Vec<Value> {
    let cloud = Cloud::with(Options { hostile: true, seed, ..Options::default() });
    let bins: Value = (1..=5).map(|size| json!({ "Size": size })).collect();
    cloud.insert(SHELF, json!({ "Name": "top", "Width": 1, "Policy": r#"{"a":1}"#, "Bins": bins }));
    let reads: Vec<_> = (0..4).map(|_| retried(|| cloud.get(SHELF, "top"))).collect();
    assert_eq!(cloud.reported(SHELF, "top"), reads[3], "an update must patch what was last read");
    reads
}

#[test]
fn a_hostile_service_takes_every_liberty_and_repeats_itself_for_a_seed() {
    assert_eq!(hostile_reads(1), hostile_reads(1));
    let reads: Vec<_> = (0..10).flat_map(hostile_reads).collect();
    let sizes = |read: &Value| {
        read["Bins"].as_array().unwrap().iter().map(|bin| bin["Size"].to_string()).collect()
    };
    assert!(reads[..4].iter().map(sizes).collect::<BTreeSet<String>>().len() > 1);
    assert!(reads.iter().all(|read| read["Policy"] == "{\n  \"a\": 1\n}\n"));
    assert!(reads.iter().all(|read| text(&read["Tags"][0]["Key"]).starts_with("aws:")));
    assert!(reads.iter().any(|read| read["Code"] == "service-default"));
    assert!(reads.iter().any(|read| read["Finish"] == ""));
    assert!(
        reads.iter().all(|read| read.get("Secret").is_none() && read["Label"] != "service-default")
    );
}

#[test]
fn fifty_clients_that_retry_with_their_tokens_lose_and_leak_nothing() {
    let cloud = Cloud::with(Options { fault_rate: 0.2, ..Options::default() });
    std::thread::scope(|scope| {
        for client in 0..50 {
            let cloud = &cloud;
            scope.spawn(move || {
                for number in 0..10 {
                    let mut input = creation(SHELF, &json!({ "Width": 1 }));
                    input["ClientToken"] = format!("{client}-{number}").into();
                    retried(|| cloud.call("CreateResource", input.clone()));
                }
            });
        }
    });
    assert_eq!(cloud.models(SHELF).len(), 500);
    let errors: Vec<_> = cloud.calls().into_iter().filter_map(|call| call.error).collect();
    assert!((80..170).contains(&errors.len()), "{} faults", errors.len());
    assert_eq!(BTreeSet::from_iter(errors).len(), 2);
}
