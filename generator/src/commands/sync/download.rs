//! Fetches a source over HTTP. The proxy comes from `HTTPS_PROXY`, `NO_PROXY` and their kin.

use std::io::Read;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::Error;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(30);

/// Where AWS publishes every public schema of a region.
pub(super) fn bundle_url(region: &str) -> Result<String, Error> {
    let is_label = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !region.contains('-') || !region.chars().all(is_label) {
        let message = format!("{region:?} is not a region");
        return Err(Error::new("--region", message, "name one such as us-east-1"));
    }
    let domain = if region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
    Ok(format!("https://schema.cloudformation.{region}.{domain}/CloudformationSchema.zip"))
}

/// The whole body, of at most `limit` bytes. Failures that may pass are retried.
pub(super) fn fetch(url: &str, limit: u64) -> Result<Vec<u8>, Error> {
    #[expect(deprecated, reason = "ring lacks post-quantum secrecy, and AWS's schemas are public")]
    let cryptography = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
    let agent = Agent::config_builder()
        .tls_config(tls.root_certs(roots()).build())
        .user_agent(concat!("ccforge/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .new_agent();
    let mut attempt = 1;
    loop {
        match fetch_once(&agent, url, limit) {
            Err(error) if attempt < ATTEMPTS && may_pass(&error) => {
                eprintln!("warning: {url}: {error}; trying again");
                thread::sleep(FIRST_PAUSE * 3u32.pow(attempt - 1));
                attempt += 1;
            }
            Err(error) => {
                let remedy = "check the address, HTTPS_PROXY and SSL_CERT_FILE, or download the \
                              file by other means and give it to `--from`";
                return Err(Error::new(url, format!("the download failed: {error}"), remedy));
            }
            Ok(bytes) => return Ok(bytes),
        }
    }
}

/// The system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name. A company's
/// proxy signs with one of these. A bare container has none, and gets Mozilla's.
fn roots() -> RootCerts {
    let found = rustls_native_certs::load_native_certs();
    if found.certs.is_empty() {
        found.errors.iter().for_each(|error| eprintln!("warning: {error}"));
        return RootCerts::WebPki;
    }
    found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).into()
}

fn fetch_once(agent: &Agent, url: &str, limit: u64) -> Result<Vec<u8>, ureq::Error> {
    let body = agent.get(url).call()?.into_body();
    let progress = match body.content_length() {
        Some(length) if length > limit => return Err(ureq::Error::BodyExceedsLimit(limit)),
        Some(length) => ProgressBar::new(length),
        None => ProgressBar::no_length(),
    };
    if let Ok(style) = ProgressStyle::with_template("Downloading {bar:30} {bytes}/{total_bytes}") {
        progress.set_style(style);
    }
    let mut bytes = Vec::new();
    let read = progress.wrap_read(body.into_reader()).take(limit + 1).read_to_end(&mut bytes);
    progress.finish_and_clear();
    if read? as u64 > limit {
        return Err(ureq::Error::BodyExceedsLimit(limit));
    }
    Ok(bytes)
}

fn may_pass(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::StatusCode(status) => matches!(status, 408 | 429 | 500..),
        ureq::Error::Io(_)
        | ureq::Error::Timeout(_)
        | ureq::Error::HostNotFound
        | ureq::Error::ConnectionFailed
        | ureq::Error::Protocol(_) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::bundle_url;

    #[test]
    fn a_region_names_its_bundle_and_no_other_host() {
        assert_eq!(
            bundle_url("eu-west-2").unwrap(),
            "https://schema.cloudformation.eu-west-2.amazonaws.com/CloudformationSchema.zip"
        );
        assert!(bundle_url("cn-north-1").unwrap().contains(".amazonaws.com.cn/"));
        assert!(bundle_url("a-b.test/").is_err());
        assert!(bundle_url("").is_err());
    }
}
