//! Which profile applies, and the files that hold it.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use aws_credential_types::Credentials;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};

use super::sections::{Section, sections, unquoted};
use super::{Settings, expand_path};
use crate::diagnostic::Diagnostic;
use crate::env;

const PROFILE: &str = "profile";

/// What the shared files hold at one moment.
#[derive(Default)]
pub struct Profiles {
    selected: String,
    /// By kind, such as `sso-session`, and name.
    sections: BTreeMap<(String, String), Section>,
    /// A file that is there and could not be read, and why. It matters only to a run that needs it.
    pub unreadable: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Profile<'a> {
    pub name: &'a str,
    section: &'a Section,
}

impl Settings {
    /// Going on without a profile that was asked for could change another account, so that is an
    /// error. In awscc, AWS_DEFAULT_PROFILE's need not exist.
    pub fn read_profiles(&self) -> Result<Profiles, Diagnostic> {
        let mut profiles = Profiles { selected: self.profile_name(), ..Profiles::default() };
        for path in self.config_paths() {
            let mut found = profiles.read(&path);
            let plain_default = found.remove("default");
            let mut named = BTreeMap::new();
            for (heading, section) in found {
                let Some((kind, name)) = heading.split_once([' ', '\t']) else { continue };
                named.insert((kind.to_owned(), unquoted(name.trim()).to_owned()), section);
            }
            if let Some(section) = plain_default {
                named.entry((PROFILE.to_owned(), "default".to_owned())).or_insert(section);
            }
            named.into_iter().for_each(|(key, section)| profiles.add(key, section));
        }
        for path in self.credentials_paths() {
            for (name, section) in profiles.read(&path) {
                profiles.add((PROFILE.to_owned(), unquoted(&name).to_owned()), section);
            }
        }
        if profiles.selected().is_some() || self.demanded_profile().is_none() {
            return Ok(profiles);
        }
        let namer = if self.profile.is_some() { "`profile`" } else { "AWS_PROFILE" };
        let advice = profiles.unreadable.unwrap_or(format!("Add it there, or correct {namer}."));
        let detail = format!("The provider cannot find {}. {advice}", self.describe_profile());
        Err(Diagnostic::error("No such AWS profile", detail))
    }

    /// The profile and the files in which it is looked for, for an error message.
    pub fn describe_profile(&self) -> String {
        let [config, credentials] =
            [self.config_paths(), self.credentials_paths()].map(|paths| paths.join(", "));
        format!("the profile `{}` in {config} and {credentials}", self.profile_name())
    }

    fn profile_name(&self) -> String {
        let name = self.demanded_profile().or_else(|| env("AWS_DEFAULT_PROFILE"));
        name.unwrap_or_else(|| "default".to_owned())
    }

    fn demanded_profile(&self) -> Option<String> {
        self.profile.clone().or_else(|| env("AWS_PROFILE"))
    }

    fn config_paths(&self) -> Vec<String> {
        paths(&self.config_files, "AWS_CONFIG_FILE", "~/.aws/config")
    }

    fn credentials_paths(&self) -> Vec<String> {
        paths(&self.credentials_files, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials")
    }
}

fn paths(given: &[String], variable: &str, default: &str) -> Vec<String> {
    match given {
        [] => vec![env(variable).unwrap_or_else(|| default.to_owned())],
        given => given.to_vec(),
    }
}

impl Profiles {
    pub fn selected(&self) -> Option<Profile<'_>> {
        self.profile(&self.selected)
    }

    pub fn profile(&self, name: &str) -> Option<Profile<'_>> {
        self.section(PROFILE, name)
    }

    pub fn section(&self, kind: &str, name: &str) -> Option<Profile<'_>> {
        let key = (kind.to_owned(), name.to_owned());
        let ((_, name), section) = self.sections.get_key_value(&key)?;
        Some(Profile { name, section })
    }

    /// The profile's own, or else the first among the profiles that it takes its credentials from.
    pub fn region(&self) -> Option<&str> {
        let sources =
            std::iter::successors(self.selected(), |it| self.profile(it.get("source_profile")?));
        sources.take(self.sections.len()).find_map(|it| it.get("region"))
    }

    /// The selected profile as the default one of a clean file, from which the SDK takes endpoints
    /// and flags. Its own reading of the files is stricter than awscc's.
    pub fn for_sdk(&self) -> EnvConfigFiles {
        let mut text = String::new();
        let services = self.selected().and_then(|it| self.section("services", it.get("services")?));
        for (heading, profile) in [("services own", services), ("default", self.selected())] {
            text += &format!("[{heading}]\n");
            for (key, value) in profile.into_iter().flat_map(|it| it.section) {
                text += &format!("{key} = {}\n", if key == "services" { "own" } else { value });
            }
        }
        EnvConfigFiles::builder().with_contents(EnvConfigFileKind::Config, text).build()
    }

    fn read(&mut self, path: &str) -> BTreeMap<String, Section> {
        match std::fs::read(expand_path(path)) {
            Ok(bytes) => return sections(&String::from_utf8_lossy(&bytes)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => self.unreadable = Some(format!("{path} cannot be read: {error}.")),
        }
        BTreeMap::new()
    }

    fn add(&mut self, key: (String, String), section: Section) {
        let known = self.sections.entry(key).or_default();
        // A token belongs to the keys beside it.
        if section.contains_key("aws_access_key_id") {
            known.remove("aws_session_token");
        }
        known.extend(section);
    }
}

impl<'a> Profile<'a> {
    /// An empty value counts as none.
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.section.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn keys(self) -> Option<Credentials> {
        let (id, secret) = (self.get("aws_access_key_id")?, self.get("aws_secret_access_key")?);
        let token = self.get("aws_session_token").map(str::to_owned);
        Some(Credentials::new(id, secret, token, None, "profile"))
    }
}
