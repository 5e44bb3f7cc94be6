//! `sync` behind a proxy that signs with a company's own certificate.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::{Sandbox, printed, schema};

fn skip_head(stream: impl Read) {
    BufReader::new(stream).lines().map_while(Result::ok).find(String::is_empty);
}

/// A proxy that answers every tunnel itself with one schema, and its certificate in PEM.
fn intercepting_proxy() -> (SocketAddr, String) {
    let own = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    #[expect(deprecated, reason = "loopback needs no post-quantum secrecy")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(cryptography);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config =
        Arc::new(config.with_single_cert(vec![own.cert.der().clone()], key.into()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let serve = move |mut client: std::net::TcpStream| -> io::Result<()> {
        skip_head(&client);
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let mut tunnel = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), client);
        skip_head(&mut tunnel);
        let body = schema("My::Own::Thing").to_string();
        write!(tunnel, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len())?;
        tunnel.flush()
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(serve(client))));
    let encoded = BASE64_STANDARD.encode(own.cert.der());
    (address, format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n"))
}

#[test]
fn a_proxys_certificate_is_trusted_only_where_the_machine_trusts_it() {
    let (sandbox, (proxy, certificate)) = (Sandbox::new(), intercepting_proxy());
    sandbox.write("certificates/company.pem", certificate);
    let sync = |status, trust: Option<(&str, &str)>| {
        let mut sync = sandbox.command(&format!("sync --from https://localhost:{}/", proxy.port()));
        sync.env_remove("SSL_CERT_FILE").env_remove("SSL_CERT_DIR").envs(trust);
        printed(status, sync.env("HTTPS_PROXY", format!("http://{proxy}")).output().unwrap())
    };
    assert!(sync(2, None).contains("invalid peer certificate"));
    assert!(sync(2, Some(("SSL_CERT_FILE", "absent.pem"))).contains("absent.pem"));
    assert!(sync(0, Some(("SSL_CERT_FILE", "certificates/company.pem"))).contains("1 added"));
    assert!(sync(0, Some(("SSL_CERT_DIR", "certificates"))).contains("1 unchanged"));
}
