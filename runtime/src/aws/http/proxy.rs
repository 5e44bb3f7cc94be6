//! Which calls go through a proxy. The settings mean what they do to Go, and so to awscc.

use std::net::IpAddr;

use ipnet::IpNet;
use reqwest::{Proxy, Url};

use crate::aws::settings::Settings;
use crate::diagnostic::{Diagnostic, Path};
use crate::env;

const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";
/// Through a proxy, these addresses would give the proxy's own credentials.
const METADATA_SERVICES: &str = "169.254.0.0/16,fd00:ec2::/32";

/// A proxy for each scheme, from the provider block or else from the usual variables.
pub fn proxies(settings: &Settings) -> Result<Vec<Proxy>, Diagnostic> {
    let chosen = |given: &Option<String>, name: &str| {
        given.clone().or_else(|| env(&name.to_uppercase())).or_else(|| env(name))
    };
    // Unlike an empty proxy, an empty list leaves the environment's in force.
    let own_list = settings.no_proxy.clone().filter(|list| !list.is_empty());
    let exempt = chosen(&own_list, "no_proxy").unwrap_or_default();
    let proxy = |name: &str, given: &Option<String>, scheme: &'static str| {
        let address = chosen(given, name).filter(|text| !text.is_empty())?;
        let Some(address) = proxy_url(&address) else {
            // The address may hold a password, so the error leaves it out.
            let variable = name.to_uppercase();
            let detail = format!("`{name}` or {variable} is not an http, https or socks5 URL.");
            return Some(Err(Diagnostic::error("Invalid proxy", detail).at(Path::of([name]))));
        };
        // A proxy from the environment is for the outside world, as it is for Terraform itself.
        let local = if given.is_some() { "" } else { LOOPBACK };
        let exempt = format!("{exempt},{local},{METADATA_SERVICES}");
        Some(Ok(Proxy::custom(move |url| {
            (url.scheme() == scheme && !is_exempt(&exempt, url)).then(|| address.clone())
        })))
    };
    let http = proxy("http_proxy", &settings.http_proxy, "http");
    // As in awscc, `http_proxy` carries HTTPS too where nothing else does.
    let mut https = proxy("https_proxy", &settings.https_proxy, "https");
    if https.is_none() && settings.https_proxy.is_none() && settings.http_proxy.is_some() {
        https = proxy("http_proxy", &settings.http_proxy, "https");
    }
    http.into_iter().chain(https).collect()
}

fn proxy_url(address: &str) -> Option<Url> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    let scheme = match &*scheme.to_lowercase() {
        "http" => "http",
        "https" => "https",
        // Go lets the proxy resolve names, which may be all that can behind one.
        "socks5" | "socks5h" => "socks5h",
        _ => return None,
    };
    Url::parse(&format!("{scheme}://{rest}")).ok().filter(Url::has_host)
}

/// Whether an entry of a `no_proxy` list covers the URL.
fn is_exempt(list: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = ip_address(host);
    list.to_lowercase().split(',').map(str::trim).any(|entry| {
        if entry == "*" {
            return true;
        }
        if let Ok(block) = entry.parse::<IpNet>() {
            return address.is_some_and(|address| block.contains(&address));
        }
        let name = match entry.rsplit_once(':').filter(|_| ip_address(entry).is_none()) {
            Some((name, port)) if port.parse().ok() == url.port_or_known_default() => name,
            Some(_) => return false,
            None => entry,
        };
        if address.is_some() {
            return ip_address(name) == address;
        }
        match name.strip_prefix("*.").or(name.strip_prefix('.')) {
            Some(domain) => is_below(host, domain),
            None => host == name || is_below(host, name),
        }
    })
}

fn is_below(host: &str, domain: &str) -> bool {
    !domain.is_empty() && host.strip_suffix(domain).is_some_and(|start| start.ends_with('.'))
}

fn ip_address(text: &str) -> Option<IpAddr> {
    text.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::is_exempt;

    #[test]
    fn no_proxy_has_the_forms_that_go_gives_it() {
        for (list, url, expected) in [
            ("", "https://example.test", false),
            ("a.test, *", "https://192.0.2.1", true),
            ("example.test", "https://example.test", true),
            ("other.test , EXAMPLE.test", "https://sts.Example.test", true),
            ("example.test", "https://badexample.test", false),
            (".example.test", "https://sts.example.test", true),
            (".example.test", "https://example.test", false),
            ("*.example.test", "https://a.b.example.test", true),
            ("*.example.test", "https://example.test", false),
            ("example.test:443", "https://sts.example.test", true),
            ("example.test:443", "http://sts.example.test", false),
            (":443,.", "https://example.test.", false),
            ("192.0.2.1", "http://192.0.2.1:8080", true),
            ("192.0.2.1:8080", "http://192.0.2.1:8080", true),
            ("192.0.2.1:80", "http://192.0.2.1:8080", false),
            ("2.1", "http://192.0.2.1", false),
            ("192.0.2.9/24", "http://192.0.2.1", true),
            ("192.0.2.0/24", "http://198.51.100.1", false),
            ("2001:db8::1", "http://[2001:db8:0::1]", true),
            ("[2001:db8::1]:80", "http://[2001:db8::1]", true),
            ("[2001:db8::1]:81", "http://[2001:db8::1]", false),
            ("2001:db8::/32", "http://[2001:db8::1]", true),
        ] {
            assert_eq!(is_exempt(list, &url.parse().unwrap()), expected, "{list} and {url}");
        }
    }
}
