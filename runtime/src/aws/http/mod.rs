//! The HTTP client under every AWS call, with the provider block's proxies, trust and user agent.

mod proxy;

use std::time::Duration;

use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::http::{
    HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpConnector,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::body::SdkBody;
use reqwest::header::{HOST, HeaderValue, USER_AGENT};
use reqwest::{Certificate, Url};

use super::settings::{Endpoints, Settings};
use crate::diagnostic::Diagnostic;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Read and list handlers get 30 seconds, and every other call returns at once.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Clone, Debug)]
pub struct Transport {
    client: reqwest::Client,
    endpoints: Endpoints,
    products: Vec<String>,
    timeout: Duration,
}

impl Transport {
    /// It trusts the certificates in the file `bundle` beside the system's.
    pub fn open(settings: &Settings, bundle: Option<String>) -> Result<Self, Diagnostic> {
        let mut builder = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .tls_danger_accept_invalid_certs(settings.insecure);
        for proxy in proxy::proxies(settings)? {
            builder = builder.proxy(proxy);
        }
        if let Some(path) = bundle {
            builder = builder.tls_certs_merge(certificates(&path).map_err(|reason| {
                let detail = format!("{path}: {reason}. Correct AWS_CA_BUNDLE or `ca_bundle`.");
                Diagnostic::error("Cannot read the CA bundle", detail)
            })?);
        }
        Ok(Self {
            client: builder.build().map_err(|error| {
                Diagnostic::error("Cannot set up the HTTP client", super::describe(&error))
            })?,
            endpoints: settings.endpoints.clone(),
            products: settings.user_agent.clone(),
            timeout: REQUEST_TIMEOUT,
        })
    }

    /// The same connections, with more products in the user agent.
    pub fn with_products(&self, products: &[String]) -> Self {
        Self { products: [&self.products, products].concat(), ..self.clone() }
    }

    fn prepare(&self, request: HttpRequest) -> Result<reqwest::Request, BoxError> {
        let request = request.try_into_http1x()?;
        let body = |body: SdkBody| body.bytes().unwrap_or_default().to_vec();
        let mut request = reqwest::Request::try_from(request.map(body))?;
        *request.timeout_mut() = Some(self.timeout);

        let sdk = request.headers().get(USER_AGENT).and_then(|value| value.to_str().ok());
        let agent = sdk.into_iter().chain(self.products.iter().map(String::as_str));
        let agent = agent.collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
        request.headers_mut().insert(USER_AGENT, HeaderValue::from_bytes(agent.as_bytes())?);

        // The SDK's provider for SSO takes no endpoint, so its calls are sent there from here.
        let original = request.url().clone();
        if let Some(endpoint) = self.endpoints.in_place_of(&original) {
            let mut url = Url::parse(endpoint)?.join(original.path())?;
            url.set_query(original.query());
            *request.url_mut() = url;
            request.headers_mut().insert(HOST, original.authority().parse()?);
        }
        Ok(request)
    }

    async fn send(self, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
        let broken = |error: reqwest::Error| {
            if error.is_timeout() {
                ConnectorError::timeout(error.into())
            } else {
                ConnectorError::io(error.into())
            }
        };
        let request = self.prepare(request).map_err(ConnectorError::user)?;
        let response = self.client.execute(request).await.map_err(broken)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = response.bytes().await.map_err(broken)?;
        let mut response = HttpResponse::new(status.into(), SdkBody::from(body));
        *response.headers_mut() =
            headers.try_into().map_err(|error| ConnectorError::other(Box::new(error), None))?;
        Ok(response)
    }
}

fn certificates(path: &str) -> Result<Vec<Certificate>, BoxError> {
    let certificates = Certificate::from_pem_bundle(&std::fs::read(path)?)?;
    if certificates.is_empty() {
        Err("it holds no PEM certificate".into())
    } else {
        Ok(certificates)
    }
}

impl HttpClient for Transport {
    fn http_connector(
        &self,
        settings: &HttpConnectorSettings,
        _: &RuntimeComponents,
    ) -> SharedHttpConnector {
        // The metadata services ask for short timeouts, because on most machines nothing answers.
        let timeout = settings.read_timeout().unwrap_or(REQUEST_TIMEOUT);
        SharedHttpConnector::new(Self { timeout, ..self.clone() })
    }
}

impl HttpConnector for Transport {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(self.clone().send(request))
    }
}
