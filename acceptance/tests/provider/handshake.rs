//! Who may call the provider.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use ccforge_acceptance::{Provider, Workspace};
use rcgen::{CertifiedKey, KeyPair};
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{self, ClientConfig, ClientConnection, RootCertStore, sign};

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

struct Plugin(Child);

impl Drop for Plugin {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).expect("cannot end the provider");
    }
}

fn command() -> Command {
    let mut command = Command::new(&Provider::committed().binary);
    command.env_clear();
    command
}

fn new_client() -> CertifiedKey<KeyPair> {
    rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap()
}

/// Opens HTTP/2 with this certificate and key, and waits for the server's first frame.
fn greet(handshake: &[&str], client: Option<(&rcgen::Certificate, &KeyPair)>) -> io::Result<()> {
    let mut roots = RootCertStore::empty();
    roots.add(BASE64_STANDARD_NO_PAD.decode(handshake[5]).unwrap().into()).unwrap();
    #[expect(deprecated, reason = "loopback needs no post-quantum secrecy")]
    let builder = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let builder =
        builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let config = match client {
        None => builder.with_no_client_auth(),
        Some((certificate, key)) => {
            let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
            let key = ring::sign::any_supported_type(&key).unwrap();
            let pair = sign::CertifiedKey::new(vec![certificate.der().clone()], key);
            builder.with_client_cert_resolver(Arc::new(sign::SingleCertAndKey::from(pair)))
        }
    };
    let tls = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap();
    let mut stream = rustls::StreamOwned::new(tls, UnixStream::connect(handshake[3]).unwrap());
    stream.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")?;
    stream.read_exact(&mut [0; 9])
}

#[test]
fn only_the_holder_of_terraforms_certificate_gets_through() {
    let (terraform, stranger) = (new_client(), new_client());
    let der = BASE64_STANDARD.encode(terraform.cert.der());
    let pem = format!("-----BEGIN CERTIFICATE-----\n{der}\n-----END CERTIFICATE-----\n");
    let folder = tempfile::tempdir().unwrap();
    let mut launch = command();
    launch.env("TF_PLUGIN_MAGIC_COOKIE", COOKIE).env("PLUGIN_CLIENT_CERT", pem);
    launch.env("PLUGIN_UNIX_SOCKET_DIR", folder.path()).stdout(Stdio::piped());
    let mut plugin = Plugin(launch.spawn().unwrap());
    let mut line = String::new();
    BufReader::new(plugin.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let handshake: Vec<_> = line.trim_end().split('|').collect();
    assert_eq!(handshake[..3], ["1", "6", "unix"]);

    assert!(greet(&handshake, None).is_err(), "no certificate");
    let other = Some((&stranger.cert, &stranger.signing_key));
    assert!(greet(&handshake, other).is_err(), "another certificate");
    let copied = Some((&terraform.cert, &stranger.signing_key));
    assert!(greet(&handshake, copied).is_err(), "the certificate without its key");
    greet(&handshake, Some((&terraform.cert, &terraform.signing_key))).unwrap();
}

#[test]
fn it_serves_nothing_without_terraform() {
    for (cookie, message) in [("", "It is a plugin"), (COOKIE, "no client certificate")] {
        let output = command().env("TF_PLUGIN_MAGIC_COOKIE", cookie).output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn a_temporary_folder_too_long_for_a_socket_is_no_obstacle() {
    let mut tf = Workspace::new(Provider::committed());
    let long = "x".repeat(120);
    let folder = tf.write_file(&format!("{long}/keep"), "").path().join(long);
    tf.set_env("TMPDIR", folder).write(r#"resource "awscc_s3_bucket" "it" {}"#);
    tf.validate().assert_success();
}
