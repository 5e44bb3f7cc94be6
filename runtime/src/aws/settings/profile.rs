//! Which profile applies, and the files that hold it.

use aws_config::profile::Profile;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use aws_types::os_shim_internal::{Env, Fs};

use super::{Settings, expand_path};
use crate::diagnostic::Diagnostic;
use crate::env;

impl Settings {
    /// The SDK would take an empty variable for a name, so it is always told which profile to use.
    pub fn profile_name(&self) -> String {
        let name = self.demanded_profile().or_else(|| env("AWS_DEFAULT_PROFILE"));
        name.unwrap_or_else(|| "default".to_owned())
    }

    /// The name of a profile that has to exist. In awscc, AWS_DEFAULT_PROFILE's need not.
    fn demanded_profile(&self) -> Option<String> {
        self.profile.clone().or_else(|| env("AWS_PROFILE"))
    }

    /// The profile as the files have it now. Going on without one that was asked for could change
    /// another account, so that is an error.
    pub async fn read_profile(&self) -> Result<Option<Profile>, Diagnostic> {
        let (files, name) = (self.profile_files(), self.profile_name());
        let profiles = aws_config::profile::load(&Fs::real(), &Env::real(), &files, None).await;
        let profiles = profiles.map_err(|error| {
            Diagnostic::error("Cannot read the AWS profiles", crate::aws::describe(&error))
        })?;
        let profile = profiles.get_profile(&name).cloned();
        if profile.is_none() && self.demanded_profile().is_some() {
            let namer = if self.profile.is_some() { "`profile`" } else { "AWS_PROFILE" };
            let detail = format!(
                "The provider cannot find {}. Add it there, or correct {namer}.",
                self.describe_profile()
            );
            return Err(Diagnostic::error("No such AWS profile", detail));
        }
        Ok(profile)
    }

    pub fn profile_files(&self) -> EnvConfigFiles {
        let mut files = EnvConfigFiles::builder()
            .include_default_config_file(self.config_files.is_empty())
            .include_default_credentials_file(self.credentials_files.is_empty());
        for (kind, paths) in [
            (EnvConfigFileKind::Config, &self.config_files),
            (EnvConfigFileKind::Credentials, &self.credentials_files),
        ] {
            // The SDK fails on a named file that is absent, where awscc passes over it.
            for path in paths.iter().map(|path| expand_path(path)) {
                files = match path.exists() {
                    true => files.with_file(kind, path),
                    false => files.with_contents(kind, ""),
                };
            }
        }
        files.build()
    }

    /// The profile and the files in which the SDK looks for it, for an error message.
    pub fn describe_profile(&self) -> String {
        let files = |given: &[String], variable: &str, default: &str| match given {
            [] => env(variable).unwrap_or_else(|| default.to_owned()),
            given => given.join(", "),
        };
        format!(
            "the profile `{}` in {} and {}",
            self.profile_name(),
            files(&self.config_files, "AWS_CONFIG_FILE", "~/.aws/config"),
            files(&self.credentials_files, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"),
        )
    }
}
