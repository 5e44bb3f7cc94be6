//! The search for credentials outside the provider block, in the order of the AWS SDK for Go.
//!
//! The first source that is set up is the only one that is tried. Were a broken one passed over,
//! the next could belong to another account.

use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;

use super::profile::has_credentials;
use super::{Source, machine};
use crate::aws::settings::{Profiles, Role};
use crate::aws::{describe, looked_in, uses_metadata};
use crate::diagnostic::Diagnostic;
use crate::env;

#[derive(Clone, Copy)]
enum Place {
    Environment,
    WebIdentity,
    Profile,
    Container,
    Instance,
}

impl Source {
    pub(super) async fn search(&self) -> Result<Credentials, Diagnostic> {
        let profiles = self.settings.read_profiles()?;
        let mut looked = vec!["`access_key` and `secret_key` in the provider block".to_owned()];
        for place in self.places() {
            looked.push(self.describe(place));
            match self.load(place, &profiles).await {
                Ok(Some(credentials)) => return Ok(credentials),
                Ok(None) => {}
                Err(reason) => {
                    let detail = format!("{reason}\n\n{}", looked_in(&looked));
                    return Err(Diagnostic::error("Cannot load AWS credentials", detail));
                }
            }
        }
        Err(Diagnostic::error("No AWS credentials found", looked_in(&looked)))
    }

    fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        // A profile in the provider block sets the environment's credentials aside.
        if self.settings.profile.is_none() {
            places.extend([Place::Environment, Place::WebIdentity]);
        }
        places.extend([Place::Profile, Place::Container]);
        if uses_metadata(&self.settings) {
            places.push(Place::Instance);
        }
        places
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Environment => "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".to_owned(),
            Place::WebIdentity => "AWS_WEB_IDENTITY_TOKEN_FILE and AWS_ROLE_ARN".to_owned(),
            Place::Profile => self.settings.describe_profile(),
            Place::Container => machine::CONTAINER_VARIABLES.join(" and "),
            Place::Instance => "the EC2 instance metadata service".to_owned(),
        }
    }

    /// None where the place is not set up.
    async fn load(&self, place: Place, profiles: &Profiles) -> Result<Option<Credentials>, String> {
        match place {
            Place::Environment => Ok(machine::environment_keys()),
            Place::WebIdentity if env("AWS_WEB_IDENTITY_TOKEN_FILE").is_some() => {
                let arn = env("AWS_ROLE_ARN").ok_or("AWS_ROLE_ARN is not set")?;
                self.assume_with_web_identity(&Role { arn, ..Role::default() }).await.map(Some)
            }
            Place::Profile => match (profiles.selected(), &profiles.unreadable) {
                (Some(profile), _) if has_credentials(profile) => {
                    self.of_profile(profiles, profile).await.map(Some)
                }
                (_, Some(reason)) => Err(reason.clone()),
                _ => Ok(None),
            },
            Place::Container if machine::is_container() => {
                machine::of_container(&self.providers).await.map(Some).map_err(|it| describe(&it))
            }
            Place::Instance => match machine::of_instance(&self.providers).await {
                // Only asking tells whether this machine is an instance.
                Err(CredentialsError::CredentialsNotLoaded(_)) => Ok(None),
                loaded => loaded.map(Some).map_err(|it| describe(&it)),
            },
            Place::WebIdentity | Place::Container => Ok(None),
        }
    }
}
