//! A fixed rate of calls.

use std::time::Instant;

/// A bucket that holds one second's calls, and starts full.
#[derive(Default)]
pub struct Bucket {
    /// The calls that have not yet drained, and when that was so.
    level: Option<(f64, Instant)>,
}

impl Bucket {
    pub fn admits(&mut self, calls_per_second: f64, now: Instant) -> bool {
        let level = self.level.map_or(0.0, |(level, then)| {
            (level - now.duration_since(then).as_secs_f64() * calls_per_second).max(0.0)
        });
        let has_room = level + 1.0 <= calls_per_second.max(1.0);
        self.level = Some((if has_room { level + 1.0 } else { level }, now));
        has_room
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_burst_of_one_second_is_served_and_then_the_rate() {
        let (mut bucket, start) = (Bucket::default(), Instant::now());
        let mut served = |millis| {
            let now = start + Duration::from_millis(millis);
            (0..50).filter(|_| bucket.admits(10.0, now)).count()
        };
        assert_eq!([served(0), served(500), served(60_000)], [10, 5, 10]);
    }
}
