//! A session with AWS: the region, the credentials and the account that they belong to.

mod credentials;
mod http;
mod journal;
pub mod settings;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use aws_config::identity::IdentityCache;
use aws_config::imds::region::ImdsRegionProvider;
use aws_config::meta::region::ProvideRegion;
use aws_config::provider_config::ProviderConfig;
use aws_config::retry::RetryConfig;
use aws_config::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::provider::ProvideCredentials;
use aws_sdk_sts::error::{ProvideErrorMetadata, SdkError};
use aws_types::service_config::ServiceConfigKey;
use tokio::sync::OnceCell;

use self::credentials::Source;
use self::http::Transport;
pub use self::journal::{Journal, RECORD};
use self::settings::{Profiles, Settings};
use crate::diagnostic::{Diagnostic, Path};
use crate::env;

/// A network that reaches Cloud Control may not reach STS.
const ACCOUNT_PATIENCE: Duration = Duration::from_secs(5);
/// For a simulation whose region only a profile would have given.
const SIMULATED_REGION: &str = "us-east-1";

#[derive(Clone)]
pub struct Session {
    pub settings: Arc<Settings>,
    pub region: String,
    pub credentials: Source,
    /// Every call goes to the simulator.
    pub is_simulated: bool,
    /// Where the run is recorded, if it is.
    pub journal: Option<Arc<Journal>>,
    sdk: SdkConfig,
    transport: Transport,
    cloud_control: aws_sdk_cloudcontrol::Client,
    learnt: Arc<Learnt>,
}

/// What is asked for once, and holds in every region.
#[derive(Default)]
struct Learnt {
    caller: OnceCell<Result<Caller, String>>,
    account: OnceCell<Result<String, Diagnostic>>,
    account_at_hand: OnceCell<Option<String>>,
}

/// Whom the credentials belong to.
pub struct Caller {
    pub account: String,
    pub arn: String,
    pub user_id: String,
}

impl Session {
    /// Finds the region and the credentials, and checks that the account may be used.
    pub async fn open(settings: Settings) -> Result<Self, Diagnostic> {
        let simulator = settings::simulator()?;
        let is_simulated = simulator.is_some();
        let (profiles, bundle, settings) = match simulator {
            Some(address) => (Profiles::default(), None, settings.confined_to(address)),
            None => {
                let profiles = settings.read_profiles()?;
                let of_profile = || Some(profiles.selected()?.get("ca_bundle")?.to_owned());
                let bundle = env("AWS_CA_BUNDLE").or_else(of_profile);
                (profiles, bundle, settings)
            }
        };
        let settings = Arc::new(settings);
        let journal = env(RECORD).map(|path| Journal::open(&path).map(Arc::new)).transpose()?;
        let transport = Transport::open(&settings, bundle)?;
        let providers = ProviderConfig::without_region()
            .with_behavior_version(Some(BehaviorVersion::latest()))
            .with_http_client(transport.clone());
        let region = match find_region(&settings, &profiles, &providers).await {
            Err(_) if is_simulated => Region::new(SIMULATED_REGION),
            found => found?,
        };
        let sdk = aws_config::defaults(BehaviorVersion::latest())
            .region(region.clone())
            .http_client(transport.clone())
            .profile_files(profiles.for_sdk())
            .profile_name("default")
            // Left to find this itself, the SDK panics on values that awscc takes.
            .retry_config(RetryConfig::standard())
            .no_credentials()
            .identity_cache(IdentityCache::no_cache())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .load()
            .await;
        let providers = providers
            .with_region(Some(region.clone()))
            .with_use_fips(sdk.use_fips())
            .with_use_dual_stack(sdk.use_dual_stack());
        let credentials = Source::new(settings.clone(), sdk.clone(), providers);
        credentials.current().await?;

        // Calls are retried by our own rules, which know of busy resources and of StopProvider.
        let mut config = aws_sdk_cloudcontrol::config::Builder::from(&sdk)
            .credentials_provider(credentials.clone())
            .retry_config(RetryConfig::disabled());
        if let Some(endpoint) = &settings.endpoints.cloud_control {
            config = config.endpoint_url(endpoint);
        }
        if has_endpoint(&sdk, &settings.endpoints.cloud_control, "CloudControl") {
            config = config.use_fips(false).use_dual_stack(false);
        }
        let session = Self {
            cloud_control: aws_sdk_cloudcontrol::Client::from_conf(config.build()),
            region: region.to_string(),
            learnt: Arc::default(),
            settings,
            credentials,
            is_simulated,
            journal,
            sdk,
            transport,
        };
        session.check_account().await?;
        log::info!("using the region {}", session.region);
        Ok(session)
    }

    /// The same credentials, for Cloud Control in another region.
    pub fn in_region(self: &Arc<Self>, region: &str) -> Arc<Self> {
        if region == self.region {
            return self.clone();
        }
        let config =
            self.cloud_control.config().to_builder().region(Region::new(region.to_owned()));
        let cloud_control = aws_sdk_cloudcontrol::Client::from_conf(config.build());
        Arc::new(Self { region: region.to_owned(), cloud_control, ..Self::clone(self) })
    }

    /// A client that adds a module's products to the user agent.
    pub fn cloud_control(&self, products: &[String]) -> aws_sdk_cloudcontrol::Client {
        if products.is_empty() {
            return self.cloud_control.clone();
        }
        let config = self.cloud_control.config().to_builder();
        let config = config.http_client(self.transport.with_products(products));
        aws_sdk_cloudcontrol::Client::from_conf(config.build())
    }

    /// The account of the credentials, as STS says it. What a profile, a program or the environment
    /// says is only a claim, which may be left over from other keys.
    pub async fn account(&self) -> Result<&str, Diagnostic> {
        let find = async || {
            let credentials = self.credentials.current().await?;
            match credentials.account_id() {
                Some(account) if self.assumes_role() => Ok(account.as_str().to_owned()),
                _ => Ok(self.caller().await?.account.clone()),
            }
        };
        self.learnt.account.get_or_init(find).await.as_deref().map_err(Clone::clone)
    }

    pub async fn caller(&self) -> Result<&Caller, Diagnostic> {
        let ask = async || {
            let credentials = self.credentials.current().await.map_err(|error| error.detail)?;
            let call = sts_client(&self.sdk, &self.settings, credentials).get_caller_identity();
            let output = call.send().await.map_err(|error| describe_call(&error))?;
            Ok(Caller {
                account: output.account.ok_or("the answer names no account")?,
                arn: output.arn.unwrap_or_default(),
                user_id: output.user_id.unwrap_or_default(),
            })
        };
        self.learnt.caller.get_or_init(ask).await.as_ref().map_err(|reason| {
            let detail = format!("STS GetCallerIdentity failed: {reason}");
            Diagnostic::error("Cannot tell which AWS account the credentials are for", detail)
        })
    }

    /// The account, for a use that can do without it. Where Cloud Control is emulated and STS is
    /// not, the keys are not for AWS, so it is not asked.
    pub async fn account_if_at_hand(&self) -> Option<&str> {
        let endpoints = &self.settings.endpoints;
        let emulated = has_endpoint(&self.sdk, &endpoints.cloud_control, "CloudControl");
        let asked = self.learnt.account.initialized() || self.assumes_role();
        if emulated && !has_endpoint(&self.sdk, &endpoints.sts, "STS") && !asked {
            return None;
        }
        let find = async || {
            let found = tokio::time::timeout(ACCOUNT_PATIENCE, self.account()).await;
            Some(found.ok()?.ok()?.to_owned())
        };
        self.learnt.account_at_hand.get_or_init(find).await.as_deref()
    }

    /// The credentials are STS's answer to a role in the provider block.
    fn assumes_role(&self) -> bool {
        let Settings { assume_role, web_identity, keys, .. } = &*self.settings;
        assume_role.is_some() || (web_identity.is_some() && keys.is_none())
    }

    async fn check_account(&self) -> Result<(), Diagnostic> {
        let Settings { allowed_accounts: allowed, forbidden_accounts: forbidden, .. } =
            &*self.settings;
        if allowed.is_empty() && forbidden.is_empty() {
            return Ok(());
        }
        let account = self.account().await?.to_owned();
        let (attribute, verdict) = if forbidden.contains(&account) {
            ("forbidden_account_ids", "lists")
        } else if !allowed.is_empty() && !allowed.contains(&account) {
            ("allowed_account_ids", "does not list")
        } else {
            return Ok(());
        };
        let detail = format!("The credentials are for {account}, which `{attribute}` {verdict}.");
        Err(Diagnostic::error("AWS account not allowed", detail).at(Path::of([attribute])))
    }
}

async fn find_region(
    settings: &Settings,
    profiles: &Profiles,
    config: &ProviderConfig,
) -> Result<Region, Diagnostic> {
    let given =
        settings.region.clone().or_else(|| env("AWS_REGION")).or_else(|| env("AWS_DEFAULT_REGION"));
    if let Some(region) = given.or(profiles.region().map(str::to_owned)) {
        return Ok(Region::new(region));
    }
    // The instance's region need not be the one that the file gives.
    if let Some(reason) = &profiles.unreadable {
        return Err(Diagnostic::error("Cannot read the AWS profiles", reason));
    }
    let mut places = vec![
        "`region` in the provider block".to_owned(),
        "AWS_REGION and AWS_DEFAULT_REGION".to_owned(),
        settings.describe_profile(),
    ];
    if uses_metadata(settings) {
        let metadata = ImdsRegionProvider::builder().configure(config).build();
        if let Some(region) = ProvideRegion::region(&metadata).await {
            return Ok(region);
        }
        places.push("the EC2 instance metadata service".to_owned());
    }
    Err(Diagnostic::error("No AWS region found", looked_in(&places)))
}

/// The block, the environment or the profile gives this service an endpoint. That is called as it
/// stands, where the SDK would refuse it beside a wish for FIPS or IPv6.
fn has_endpoint(sdk: &SdkConfig, given: &Option<String>, service: &str) -> bool {
    let key = ServiceConfigKey::builder().service_id(service).env("AWS_ENDPOINT_URL");
    let configured = key.profile("endpoint_url").build().ok().zip(sdk.service_config());
    given.is_some()
        || sdk.endpoint_url().is_some()
        || configured.is_some_and(|(key, config)| config.load_config(key).is_some())
}

fn uses_metadata(settings: &Settings) -> bool {
    let disabled = env("AWS_EC2_METADATA_DISABLED");
    !settings.skip_metadata && !disabled.is_some_and(|text| text.eq_ignore_ascii_case("true"))
}

fn looked_in(places: &[String]) -> String {
    format!("The provider looked, in this order, at:\n  - {}", places.join("\n  - "))
}

fn sts_client(
    sdk: &SdkConfig,
    settings: &Settings,
    credentials: impl ProvideCredentials + 'static,
) -> aws_sdk_sts::Client {
    let retries = RetryConfig::standard()
        .with_max_attempts(settings.max_retries.min(7) + 1)
        .with_initial_backoff(Duration::from_millis(100));
    let mut config = aws_sdk_sts::config::Builder::from(sdk)
        .credentials_provider(credentials)
        .retry_config(retries);
    if let Some(endpoint) = &settings.endpoints.sts {
        config = config.endpoint_url(endpoint);
    }
    if has_endpoint(sdk, &settings.endpoints.sts, "STS") {
        config = config.use_fips(false).use_dual_stack(false);
    }
    aws_sdk_sts::Client::from_conf(config.build())
}

/// An error with its causes. The SDK's own formatter would add the whole response.
pub fn describe(error: &dyn Error) -> String {
    let causes = std::iter::successors(Some(error), |error| (*error).source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn describe_call<E: Error + ProvideErrorMetadata + 'static>(error: &SdkError<E>) -> String {
    match error.code() {
        Some(code) => format!("{code}: {}", error.message().unwrap_or("no message")),
        None => describe(error),
    }
}
