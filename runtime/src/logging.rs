//! Log lines for Terraform, which reads a provider's standard error and sorts it by level prefix.
//!
//! Only this crate's records are written, and none of them holds a property's value or a service's
//! message. The libraries below it would log request bodies and credentials.

use std::io::Write;

use log::{LevelFilter, Log, Metadata, Record};

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let line = format!("[{}] {}\n", record.level(), record.args());
            // Terraform may be gone, and then nobody is left to tell.
            std::io::stderr().write_all(line.as_bytes()).ok();
        }
    }

    fn flush(&self) {}
}

/// Logs at the level of the most specific of Terraform's variables that is set.
pub fn start(provider_name: &str) {
    let own = format!("TF_LOG_PROVIDER_{}", provider_name.to_uppercase());
    let setting = [own.as_str(), "TF_LOG_PROVIDER", "TF_LOG"].into_iter().find_map(crate::env);
    // Like Terraform, take `JSON` and any other word for the most verbose level.
    let level = setting.map_or(LevelFilter::Off, |word| word.parse().unwrap_or(LevelFilter::Trace));
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(level);
    }
}
