//! How many calls are made, and when.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cloud::client;
use super::scripted::Scripted;
use crate::cloud_control::presence::LAG;
use crate::cloud_control::service::{Change, Service};

const CREATE: Change<'_> = Change::Create { desired: "{}" };

/// Makes `each` resources in each of `lanes` at once. It gives the seconds that this took.
fn make(service: &Scripted, lanes: usize, each: usize) -> f64 {
    let client = &client(service.clone(), &Arc::default());
    let lane = async |_| {
        for _ in 0..each {
            let id = client.request(CREATE).await.unwrap().unwrap();
            assert!(client.get(&id).await.unwrap().is_some());
        }
    };
    service.time((0..lanes).map(lane)).as_secs_f64()
}

#[test]
fn calls_keep_to_a_fixed_rate_and_use_it() {
    let cases = [(10.0, 10, 8), (10.0, 50, 4), (5.0, 10, 10), (50.0, 20, 20)];
    for (seed, (rate, lanes, each)) in (0..40).zip(cases.into_iter().cycle()) {
        fastrand::seed(seed);
        let service = Scripted::new();
        let (mut room, mut last): (f64, _) = (rate, service.now());
        service.script().throttle = Some(Box::new(move |now: Instant| {
            (room, last) = ((room + (now - last).as_secs_f64() * rate).min(rate), now);
            let is_throttled = room < 1.0;
            room -= f64::from(u8::from(!is_throttled));
            is_throttled
        }));
        let seconds = make(&service, lanes, each);
        let script = service.script();
        let (served, throttled) = (script.served, script.throttled);
        let facts = format!("{throttled} for {served} in {seconds} s, at {rate} in {lanes} lanes");
        assert!(throttled > 0 && throttled * 3 <= served, "{facts}");
        assert!(seconds <= 1.3 * served as f64 / rate, "{facts}");
    }
}

#[test]
fn throttling_that_no_rate_avoids_does_not_slow_the_rest() {
    let unhindered = make(&Scripted::new(), 10, 50);
    for seed in 0..20 {
        fastrand::seed(seed);
        let service = Scripted::new();
        service.script().throttle = Some(Box::new(|_| fastrand::f64() < 0.1));
        let seconds = make(&service, 10, 50);
        assert!(seconds < 3.0 * unhindered, "{seconds} s against {unhindered}, with seed {seed}");
    }
}

#[test]
fn polling_adds_at_most_a_second_or_a_tenth() {
    for tenths in 20..=600 {
        let (service, handler_time) = (Scripted::new(), Duration::from_millis(100 * tenths));
        service.script().handler_time = handler_time;
        let added = make(&service, 1, 1) - handler_time.as_secs_f64();
        assert!(added <= (handler_time.as_secs_f64() / 10.0).max(1.0), "{handler_time:?}: {added}");
        assert!(service.script().served < 50, "{handler_time:?} took too many polls");
    }
}

#[test]
fn one_list_confirms_every_miss_until_something_is_made() {
    let service = Scripted::new();
    let client = &client(service.clone(), &Arc::default());
    let miss = async |name: u8| {
        client.pause(Duration::from_secs(name.into()) / 2).await.unwrap();
        assert!(client.look(&format!("bucket-{name}"), LAG).await.unwrap().is_none());
    };
    service.time((0..10).map(&miss));
    assert_eq!(service.script().lists, 1);

    service.clock.run(client.request(CREATE)).unwrap();
    service.time([miss(0)]);
    assert_eq!(service.script().lists, 2);
}
