//! The next version, and the files that state it.

use semver::{Prerelease, Version};
use toml_edit::{DocumentMut, Value};

use crate::Error;
use crate::load::config::FILE;
use crate::load::policy::Class;
use crate::support::text;

pub fn parse(version: &str) -> Result<Version, Error> {
    version.parse().map_err(|error| {
        Error::new(FILE, format!("{version}: {error}"), "mend the version").at("provider.version")
    })
}

/// Takes a tag's `v` too.
pub fn from_flag(text: &str) -> Result<Version, String> {
    let version = Version::parse(text.strip_prefix('v').unwrap_or(text))
        .map_err(|error| format!("{error}; write it as MAJOR.MINOR.PATCH, such as 1.83.0"))?;
    if !version.build.is_empty() {
        return Err("Terraform cannot tell versions apart by what follows `+`".into());
    }
    Ok(version)
}

/// What the command line asks of the version.
pub struct Wish {
    pub exact: Option<Version>,
    pub major: bool,
}

impl Wish {
    pub fn is_stated(&self) -> bool {
        self.major || self.exact.is_some()
    }

    pub fn first(&self, present: &Version) -> Version {
        let fitting =
            if self.major && present.major == 0 { &Version::new(1, 0, 0) } else { present };
        self.exact.as_ref().unwrap_or(fitting).clone()
    }

    /// An exact version may say less than has changed, unless that would hide a break.
    pub fn after(
        &self,
        released: &Version,
        worst: Option<Class>,
        present: &Version,
    ) -> Result<Version, Error> {
        let fitting = |present| match (self.major, released.major) {
            (true, 0) => keep_higher(released, Version::new(1, 0, 0), present),
            (true, _) => next(released, Some(Class::Breaking), present),
            (false, _) => next(released, worst, present),
        };
        let Some(exact) = &self.exact else { return Ok(fitting(present)) };
        let refuse = |message, remedy| Err(Error::new("--version", message, remedy));
        if exact <= released {
            let message = format!("{exact} does not follow {released}, which is released");
            return refuse(message, "give a higher version".into());
        }
        let least = fitting(exact);
        if least != *exact && self.major {
            let message = format!("{exact} is no major release after {released}");
            return refuse(message, format!("give {least}, or leave out one of the two flags"));
        }
        if least != *exact && worst == Some(Class::Breaking) {
            let message = format!("{exact} would hide changes that break users of {released}");
            let remedy = format!(
                "give {least}, or hold the types, or accept each break under `[[policy.accept]]`; \
                 `ccforge release --dry-run` lists them"
            );
            return refuse(message, remedy);
        }
        Ok(exact.clone())
    }
}

/// The least version that fits the worst change, or the present one if someone has set that higher.
fn next(released: &Version, worst: Option<Class>, present: &Version) -> Version {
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
    keep_higher(released, least, present)
}

/// A pre-release of the least version is high enough.
fn keep_higher(released: &Version, least: Version, present: &Version) -> Version {
    let number = Version { pre: Prerelease::EMPTY, ..present.clone() };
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
    fn a_wish_is_granted_unless_it_hides_a_break() {
        use Class::*;
        let cases = [
            ("1.4.2", Additive, None, true, Some("2.0.0")),
            ("0.4.2", Breaking, None, true, Some("1.0.0")),
            ("1.4.2", Additive, Some("v1.83.0"), false, Some("1.83.0")),
            ("1.4.2", Additive, Some("1.4.3"), false, Some("1.4.3")),
            ("1.4.2", Breaking, Some("2.0.0-rc.1"), true, Some("2.0.0-rc.1")),
            ("1.4.2", Breaking, Some("1.5.0"), false, None),
            ("1.4.2", Additive, Some("1.5.0"), true, None),
            ("1.4.2", Additive, Some("1.4.2"), false, None),
        ];
        for (released, worst, exact, major, expected) in cases {
            let wish = Wish { exact: exact.map(|it| from_flag(it).unwrap()), major };
            let released = parse(released).unwrap();
            let next = wish.after(&released, Some(worst), &released).ok();
            assert_eq!(next.map(|it| it.to_string()).as_deref(), expected, "{released} {exact:?}");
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
