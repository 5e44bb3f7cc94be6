//! Waits that start short and grow.

use std::time::Duration;

pub struct Backoff {
    delay: Duration,
    growth: f64,
    longest: Duration,
    count: u32,
}

impl Backoff {
    /// For a call or a request that failed.
    pub fn retries() -> Self {
        let (delay, longest) = (Duration::from_millis(100), Duration::from_secs(20));
        Self { delay, growth: 2.0, longest, count: 0 }
    }

    /// For something that is on its way. Many handlers finish within a second.
    pub fn polls() -> Self {
        let (delay, longest) = (Duration::from_millis(50), Duration::from_secs(10));
        Self { delay, growth: 1.6, longest, count: 0 }
    }

    /// How many waits have been handed out.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Jitter keeps resources that were throttled together from coming back together.
    pub fn next(&mut self) -> Duration {
        let wait = self.delay.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.delay = self.delay.mul_f64(self.growth).min(self.longest);
        self.count += 1;
        wait
    }
}
