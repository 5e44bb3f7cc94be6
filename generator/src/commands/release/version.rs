//! The next version, and the files that state it.

use semver::Version;
use toml_edit::{DocumentMut, Value};

use crate::Error;
use crate::load::config::FILE;
use crate::outputs::changes::Class;
use crate::support::text;

pub fn parse(version: &str) -> Result<Version, Error> {
    version.parse().map_err(|error| {
        Error::new(FILE, format!("{version}: {error}"), "mend the version").at("provider.version")
    })
}

/// The least version that fits the worst change, or the present one if someone has set that higher.
pub fn next(released: &Version, worst: Option<Class>, present: &Version) -> Version {
    let &Version { major, minor, patch, .. } = released;
    // A pre-release leads up to its own number, which may be enough already.
    let step = |below: u64| u64::from(released.pre.is_empty() || below > 0);
    let least = match worst {
        Some(Class::Breaking) if major > 0 => Version::new(major + step(minor + patch), 0, 0),
        Some(Class::Breaking | Class::Behavioural | Class::Additive) => {
            Version::new(major, minor + step(patch), 0)
        }
        Some(Class::DocsOnly) | None => Version::new(major, minor, patch + step(0)),
    };
    let number = Version::new(present.major, present.minor, present.patch);
    if present > released && number >= least { present.clone() } else { least }
}

/// `ccforge.toml` with this version, and all else as it was written.
pub fn set(settings: &[u8], version: &Version) -> Result<String, Error> {
    let mut document: DocumentMut = (text::decode(FILE, settings)?.parse())
        .map_err(|error| Error::new(FILE, error, "mend the TOML syntax"))?;
    let item = &mut document.entry("provider").or_insert(toml_edit::table())["version"];
    let mut value = Value::from(version.to_string());
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
    Ok(document.to_string())
}

/// `Cargo.lock` with this version of the provider, if it has one, so that `--locked` still builds.
pub fn lock(cargo_lock: &str, provider: &str, version: &Version) -> Option<String> {
    let mut document: DocumentMut = cargo_lock.parse().ok()?;
    let name = format!("terraform-provider-{provider}");
    let mut packages = document.get_mut("package")?.as_array_of_tables_mut()?.iter_mut();
    let ours = packages.find(|it| it.get("name").and_then(|it| it.as_str()) == Some(&name))?;
    ours["version"] = toml_edit::value(version.to_string());
    drop(packages);
    Some(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_fits_the_worst_change() {
        use Class::*;
        let cases = [
            ("1.4.2", Some(Breaking), "1.4.2", "2.0.0"),
            ("1.4.2", Some(Behavioural), "1.4.2", "1.5.0"),
            ("1.4.2", Some(Additive), "1.4.3", "1.5.0"),
            ("1.4.2", Some(DocsOnly), "1.4.2", "1.4.3"),
            ("1.4.2", None, "1.0.0", "1.4.3"),
            ("0.4.2", Some(Breaking), "0.4.2", "0.5.0"),
            ("0.4.2", Some(Additive), "1.0.0", "1.0.0"),
            ("1.4.2", Some(Breaking), "2.0.0-beta.1", "2.0.0-beta.1"),
            ("2.0.0-beta.1", Some(Breaking), "2.0.0-beta.1", "2.0.0"),
            ("2.0.0-beta.1", Some(Breaking), "2.0.0-beta.2", "2.0.0-beta.2"),
            ("2.1.0-beta.1", Some(Breaking), "2.1.0-beta.1", "3.0.0"),
        ];
        for (released, worst, present, expected) in cases {
            let next = next(&parse(released).unwrap(), worst, &parse(present).unwrap());
            assert_eq!(next.to_string(), expected, "{released} {worst:?} {present}");
        }
    }

    #[test]
    fn only_the_version_changes_however_the_settings_are_written() {
        let cases = [
            ("[provider]\nversion = '0.1.0' # ours\n", "[provider]\nversion = \"2.0.0\" # ours\n"),
            ("provider.version = '0.1.0'\n", "provider.version = \"2.0.0\"\n"),
            (
                "runtime.version = '1'\n",
                "runtime.version = '1'\n\n[provider]\nversion = \"2.0.0\"\n",
            ),
        ];
        for (before, after) in cases {
            assert_eq!(set(before.as_bytes(), &Version::new(2, 0, 0)).unwrap(), after);
        }
    }
}
