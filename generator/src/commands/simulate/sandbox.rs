//! The environment in which no AWS client finds a real account.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use ccforge_simulator::Simulator;

use super::built::Built;

/// Every variable of the user's that starts so is unset: profiles, roles, tokens and endpoints.
const PREFIX: &str = "AWS_";

pub struct Sandbox {
    variables: Vec<(&'static str, String)>,
}

impl Sandbox {
    /// Writes the files that the variables name to `folder`, which is absolute.
    pub fn new(
        folder: &Path,
        built: &Built,
        simulator: &Simulator,
        region: &str,
    ) -> io::Result<Self> {
        let cli_config = built.write_cli_config(folder)?;
        let no_profiles = folder.join("no-profiles");
        fs::write(&no_profiles, "")?;
        let (endpoint, no_profiles) = (simulator.endpoint(), no_profiles.to_string_lossy());
        let variables = [
            ("CCFORGE_SIMULATOR", endpoint.as_str()),
            ("TF_CLI_CONFIG_FILE", &cli_config.to_string_lossy()),
            ("AWS_ENDPOINT_URL", &endpoint),
            ("AWS_ENDPOINT_URL_CLOUDCONTROL", &endpoint),
            ("AWS_ENDPOINT_URL_STS", &endpoint),
            ("AWS_CONFIG_FILE", &no_profiles),
            ("AWS_SHARED_CREDENTIALS_FILE", &no_profiles),
            ("AWS_REGION", region),
            ("AWS_DEFAULT_REGION", region),
            ("AWS_ACCESS_KEY_ID", "simulated"),
            ("AWS_SECRET_ACCESS_KEY", "simulated"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]
        .map(|(name, value)| (name, value.to_owned()));
        Ok(Self { variables: variables.into() })
    }

    pub fn confine(&self, command: &mut Command) {
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().to_uppercase().starts_with(PREFIX) {
                command.env_remove(name);
            }
        }
        command.envs(self.variables.iter().cloned());
    }

    /// Writes a script that does the same to a shell, and returns the line that runs it.
    pub fn write_script(&self, file: &Path) -> io::Result<String> {
        let mut script = format!(
            "unset {PREFIX}PROFILE $(env | sed -n 's/^\\({PREFIX}[A-Za-z0-9_]*\\)=.*/\\1/p')\n"
        );
        for (name, value) in &self.variables {
            script += &format!("export {name}={}\n", quoted(value));
        }
        fs::write(file, script)?;
        Ok(format!(". {}", quoted(&file.to_string_lossy())))
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
