//! Rust's targets as Terraform names them, and what it takes for a binary to need no library.

use std::env::consts;
use std::process::Command;

use anyhow::{Context, Result};

/// The first glibc whose static form resolves host names without loading a library.
const SELF_CONTAINED_GLIBC: (u32, u32) = (2, 34);

/// This machine as Terraform names it, such as `linux_amd64`.
pub fn host_platform() -> Result<String> {
    platform(&format!("{}-{}", consts::ARCH, consts::OS))
}

pub(super) fn platform(triple: &str) -> Result<String> {
    let systems = [
        ("linux", "linux"),
        ("darwin", "darwin"),
        ("macos", "darwin"),
        ("windows", "windows"),
        ("freebsd", "freebsd"),
    ];
    let processors = [
        ("x86_64", "amd64"),
        ("aarch64", "arm64"),
        ("i686", "386"),
        ("x86", "386"),
        ("armv7", "arm"),
        ("arm", "arm"),
    ];
    let find = |names: &[(&str, &'static str)]| {
        let found = names.iter().find(|(rust, _)| triple.split('-').any(|part| part == *rust));
        found.map(|(_, go)| *go).with_context(|| format!("Terraform has no platform for {triple}"))
    };
    Ok(format!("{}_{}", find(&systems)?, find(&processors)?))
}

/// Whether a target, or else this machine, uses glibc. Rust links musl statically unasked.
pub(super) fn uses_glibc(target: Option<&str>) -> bool {
    target.map_or(cfg!(all(target_os = "linux", target_env = "gnu")), |triple| {
        triple.contains("-linux-gnu")
    })
}

/// The version of this machine's glibc, if it is too old to be linked statically.
pub(super) fn outdated_glibc() -> Option<String> {
    let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    let version = String::from_utf8(printed).ok()?.trim().to_owned();
    is_outdated(&version)?.then_some(version)
}

fn is_outdated(version: &str) -> Option<bool> {
    let mut numbers = version.strip_prefix("glibc ")?.split('.').map_while(|it| it.parse().ok());
    Some((numbers.next()?, numbers.next()?) < SELF_CONTAINED_GLIBC)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_get_terraforms_names() {
        assert_eq!(platform("x86_64-pc-windows-msvc").unwrap(), "windows_amd64");
        assert_eq!(platform("aarch64-apple-darwin").unwrap(), "darwin_arm64");
        assert_eq!(platform("armv7-unknown-linux-gnueabihf").unwrap(), "linux_arm");
        assert!(platform("wasm32-wasip1").is_err());
    }

    #[test]
    fn only_a_recent_glibc_is_linked_statically() {
        assert!(uses_glibc(Some("armv7-unknown-linux-gnueabihf")));
        assert!(!uses_glibc(Some("x86_64-pc-windows-gnu")));
        assert!(!uses_glibc(Some("aarch64-unknown-linux-musl")));
        let versions = ["glibc 2.9", "glibc 2.33", "glibc 2.34", "glibc 2.41.9000", ""];
        assert_eq!(
            versions.map(is_outdated),
            [Some(true), Some(true), Some(false), Some(false), None]
        );
    }
}
