//! Proxies and TLS, against servers on loopback that pass everything on to the simulator.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ccforge_acceptance::{Operation, Provider, Workspace};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

/// Two proxies, and a TLS server whose certificate nobody trusts.
struct Network {
    proxy: SocketAddr,
    socks: SocketAddr,
    tls: SocketAddr,
    /// The TLS server's, in PEM.
    certificate: String,
    /// What a proxy was asked for on each connection.
    proxied: Arc<Mutex<Vec<String>>>,
    _runtime: Runtime,
}

impl Network {
    fn before(tf: &Workspace) -> Self {
        let runtime = Runtime::new().unwrap();
        let cloud: SocketAddr = tf.cloud.endpoint()["http://".len()..].parse().unwrap();
        let own = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
        #[expect(deprecated, reason = "loopback needs no post-quantum secrecy")]
        let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![own.cert.der().clone()], key.into()).unwrap();
        let acceptor = TlsAcceptor::from(Arc::new(config));
        let tls = listen(&runtime, move |client| {
            let handshake = acceptor.accept(client);
            async move {
                copy_bidirectional(&mut handshake.await?, &mut TcpStream::connect(cloud).await?)
                    .await
            }
        });
        let proxied = Arc::<Mutex<Vec<String>>>::default();
        let log = Arc::clone(&proxied);
        let proxy = listen(&runtime, move |client| {
            let log = Arc::clone(&log);
            async move {
                let (mut client, mut head) = (BufReader::new(client), String::new());
                while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
                log.lock().unwrap().extend(head.lines().next().map(str::to_owned));
                let is_tunnel = head.starts_with("CONNECT");
                let mut server = TcpStream::connect(if is_tunnel { tls } else { cloud }).await?;
                if is_tunnel {
                    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                } else {
                    server.write_all(head.as_bytes()).await?;
                }
                copy_bidirectional(&mut client, &mut server).await
            }
        });
        let log = Arc::clone(&proxied);
        let socks = listen(&runtime, move |mut client| {
            let log = Arc::clone(&log);
            async move {
                let name = accept_socks(&mut client).await?;
                log.lock().unwrap().push(format!("SOCKS {name}"));
                copy_bidirectional(&mut client, &mut TcpStream::connect(cloud).await?).await
            }
        });
        let encoded = BASE64_STANDARD.encode(own.cert.der());
        let certificate =
            format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n");
        Self { proxy, socks, tls, certificate, proxied, _runtime: runtime }
    }

    fn take_proxied(&self) -> Vec<String> {
        let mut lines = std::mem::take(&mut *self.proxied.lock().unwrap());
        lines.sort();
        lines.dedup();
        lines
    }
}

/// Answers a SOCKS5 request for a host by name, and gives the name.
async fn accept_socks(client: &mut TcpStream) -> std::io::Result<String> {
    let [_version, methods] = client.read_u16().await?.to_be_bytes();
    client.read_exact(&mut vec![0; methods.into()]).await?;
    client.write_all(&[5, 0]).await?;
    let connect_by_name = [5, 1, 0, 3];
    assert_eq!(client.read_u32().await?.to_be_bytes(), connect_by_name);
    let mut name = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut name).await?;
    let _port = client.read_u16().await?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
    Ok(String::from_utf8(name).unwrap())
}

fn listen<F>(runtime: &Runtime, serve: impl Fn(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output: Send> + Send + 'static,
{
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(serve(client));
        }
    });
    address
}

fn workspace() -> (Workspace, Network) {
    let tf = Workspace::new(Provider::committed());
    tf.write(r#"data "awscc_ec2_vpcs" "all" {}"#);
    let network = Network::before(&tf);
    (tf, network)
}

#[test]
fn each_scheme_has_its_proxy_and_no_proxy_goes_round_it() {
    let (tf, network) = workspace();
    let (Network { proxy, tls, .. }, cloud) = (&network, tf.cloud.endpoint());

    tf.write_provider(format!(r#"http_proxy = "http://{proxy}""#)).plan();
    assert_eq!(network.take_proxied(), [format!("POST {cloud}/ HTTP/1.1")]);

    tf.write_provider(format!("http_proxy = \"{proxy}\"\nno_proxy = \"example.com,127.0.0.0/8\""));
    tf.plan();
    assert_eq!(network.take_proxied(), [""; 0]);

    // STS is called over HTTP, so it goes straight there.
    tf.write_provider(format!(
        r#"
        https_proxy         = "http://{proxy}"
        insecure            = true
        endpoints           = {{ cloudcontrolapi = "https://{tls}" }}
        allowed_account_ids = ["123456789012"]
        "#
    ));
    tf.plan();
    let tunnel = format!("CONNECT {tls} HTTP/1.1");
    assert_eq!(network.take_proxied(), [tunnel.as_str()]);

    let endpoints = format!(r#"endpoints = {{ cloudcontrolapi = "https://{tls}" }}"#);
    tf.write_provider(format!("http_proxy = \"{proxy}\"\ninsecure = true\n{endpoints}")).plan();
    assert_eq!(network.take_proxied(), [tunnel]);
}

#[test]
fn an_empty_no_proxy_leaves_the_environment_s_in_force() {
    let (mut tf, network) = workspace();
    let block = format!("http_proxy = \"{}\"\nno_proxy = \"\"", network.proxy);
    tf.set_env("NO_PROXY", "127.0.0.1").write_provider(block).plan();
    assert_eq!(network.take_proxied(), [""; 0]);
}

#[test]
fn a_socks_proxy_resolves_names_and_no_proxy_tells_ports_apart() {
    let (tf, network) = workspace();
    let cloud = tf.cloud.endpoint().replace("127.0.0.1", "localhost");
    let (socks, own) = (network.socks, &cloud["http://".len()..]);
    for (exempt, proxied) in [("localhost:1,.localhost", &["SOCKS localhost"][..]), (own, &[])] {
        tf.write_provider(format!(
            r#"
            http_proxy = "socks5://{socks}"
            no_proxy   = "{exempt}"
            endpoints  = {{ cloudcontrolapi = "{cloud}" }}
            "#
        ));
        tf.plan();
        assert_eq!(network.take_proxied(), proxied);
    }
}

#[test]
fn the_profiles_ca_bundle_is_trusted_unless_the_environment_names_one() {
    let (mut tf, network) = workspace();
    let port = network.tls.port();
    tf.write_file("company.pem", &network.certificate)
        .write_file(".aws/config", "[default]\nca_bundle = company.pem\n")
        .write_provider(format!(
            r#"endpoints = {{ cloudcontrolapi = "https://localhost:{port}" }}"#
        ));
    tf.plan();
    assert_eq!(tf.cloud.calls_of(Operation::List).len(), 1);

    tf.set_env("AWS_CA_BUNDLE", "empty.pem").write_file("empty.pem", "");
    tf.try_plan().error("Cannot read the CA bundle").assert_mentions(&["empty.pem", "no PEM"]);
}

#[test]
fn an_untrusted_certificate_is_refused() {
    let (tf, network) = workspace();
    let endpoints = format!(r#"endpoints = {{ cloudcontrolapi = "https://{}" }}"#, network.tls);
    tf.write_provider(format!("max_retries = 0\n{endpoints}"));
    tf.try_plan().error("Cannot list AWS::EC2::VPC").assert_mentions(&["certificate"]);
    assert!(tf.cloud.calls().is_empty());
}

#[test]
fn a_profiles_role_is_assumed_at_the_sts_endpoint() {
    let (mut tf, network) = workspace();
    // Were the endpoint ignored, the call would end at the proxy and not at AWS.
    tf.unset_env("AWS_ENDPOINT_URL").set_env("HTTPS_PROXY", network.proxy.to_string());
    tf.write_file(
        ".aws/config",
        "[profile base]\naws_access_key_id = base\naws_secret_access_key = base\n\
         [profile ops]\nrole_arn = arn:aws:iam::222222222222:role/ops\nsource_profile = base\n",
    );
    let cloud = tf.cloud.endpoint();
    tf.write_provider(format!(
        "profile = \"ops\"\nendpoints = {{ cloudcontrolapi = {cloud:?}, sts = {cloud:?} }}"
    ));
    tf.plan();
    assert_eq!(tf.cloud.calls_of(Operation::AssumeRole)[0].access_key(), Some("base"));
    assert!(tf.cloud.calls_of(Operation::List)[0].access_key().unwrap().starts_with("ASIA"));
    assert_eq!(network.take_proxied(), [""; 0]);
}
