//! The plugin process: the handshake with Terraform, mutual TLS and gRPC.

mod router;
mod tls;

use std::error::Error;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;

use self::socket::Listener;
use crate::provider::Server;
use crate::schema::Provider;

/// What Terraform puts in `TF_PLUGIN_MAGIC_COOKIE`. It is no secret, only a sign of who is calling.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// The engine recurses as deep as a JSON document nests.
const STACK_BYTES: usize = 16 << 20;

/// Serves the provider until Terraform shuts it down.
pub fn run(provider: &'static Provider) -> Result<(), Box<dyn Error>> {
    if crate::env("TF_PLUGIN_MAGIC_COOKIE").as_deref() != Some(MAGIC_COOKIE) {
        let Provider { name, version, resources } = provider;
        return Err(format!(
            "this is version {version} of the {name} provider, with {} resource types. \
             It is a plugin, which Terraform or OpenTofu starts by itself.",
            resources.len()
        )
        .into());
    }
    let client = crate::env("PLUGIN_CLIENT_CERT")
        .ok_or("Terraform sent no client certificate. Unset TF_DISABLE_PLUGIN_TLS.")?;
    let (acceptor, certificate) = tls::acceptor(&client)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let outcome = runtime.block_on(async {
        // Ctrl-C reaches the whole process group. Dying of it would lose whatever is being created,
        // so wait for Terraform's StopProvider. The handler is in place from here on.
        let _interrupts = socket::catch_interrupts()?;
        let listener = Listener::bind().await?;
        let certificate = BASE64_STANDARD_NO_PAD.encode(certificate);
        writeln!(std::io::stdout(), "1|6|{}|grpc|{certificate}", listener.address()?)?;
        serve(Server::new(provider), listener, acceptor).await
    });
    // A name lookup or an abandoned comparison that is still running must not keep Terraform waiting.
    runtime.shutdown_background();
    outcome
}

async fn serve(
    server: Server,
    listener: Listener,
    acceptor: TlsAcceptor,
) -> Result<(), Box<dyn Error>> {
    let shutdown = CancellationToken::new();
    let (server, signal) = (Arc::new(server), shutdown.clone());
    let service =
        tower::service_fn(move |request| router::route(server.clone(), signal.clone(), request));
    let (accepted, connections) = mpsc::unbounded_channel();
    let serving = tonic::transport::Server::builder().serve_with_incoming_shutdown(
        service,
        UnboundedReceiverStream::new(connections),
        shutdown.cancelled(),
    );
    let accepting = async {
        loop {
            let handshake = match listener.accept().await {
                Ok(stream) => acceptor.accept(stream),
                Err(error) => return error,
            };
            // In a task of its own, so that a stranger who stalls cannot keep Terraform out.
            let accepted = accepted.clone();
            tokio::spawn(async move {
                match handshake.await {
                    Ok(stream) => drop(accepted.send(Ok::<_, std::io::Error>(stream))),
                    Err(error) => log::warn!("refused a connection: {error}"),
                }
            });
        }
    };
    let overdue = async {
        shutdown.cancelled().await;
        tokio::time::sleep(Duration::from_millis(200)).await;
    };
    tokio::select! {
        outcome = serving => Ok(outcome?),
        error = accepting => Err(error.into()),
        () = overdue => Ok(()),
        () = socket::abandoned() => Ok(()),
    }
}

#[cfg(unix)]
mod socket {
    use std::io;
    use std::os::unix::process::parent_id;
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use tempfile::TempDir;
    use tokio::net::{UnixListener, UnixStream};
    use tokio::signal::unix::{Signal, SignalKind, signal};
    use tokio::time::sleep;

    const NAME: &str = "socket";

    /// A socket in a folder of its own, which goes when the listener does.
    pub struct Listener(UnixListener, TempDir);

    impl Listener {
        pub async fn bind() -> io::Result<Self> {
            let chosen = crate::env("PLUGIN_UNIX_SOCKET_DIR").map(PathBuf::from);
            // A socket's path has room for about 100 bytes, which a long TMPDIR can use up.
            Self::bind_in(&chosen.unwrap_or_else(std::env::temp_dir))
                .or_else(|_| Self::bind_in(Path::new("/tmp")))
        }

        fn bind_in(parent: &Path) -> io::Result<Self> {
            let folder = tempfile::Builder::new().prefix("plugin").tempdir_in(parent)?;
            Ok(Self(UnixListener::bind(folder.path().join(NAME))?, folder))
        }

        pub fn address(&self) -> io::Result<String> {
            Ok(format!("unix|{}", self.1.path().join(NAME).display()))
        }

        pub async fn accept(&self) -> io::Result<UnixStream> {
            Ok(self.0.accept().await?.0)
        }
    }

    pub fn catch_interrupts() -> io::Result<Signal> {
        signal(SignalKind::interrupt())
    }

    /// Ends when Terraform has died without shutting the provider down, or a while after SIGTERM.
    /// CI systems send that to the whole group, and Terraform needs time to collect its answers.
    pub async fn abandoned() {
        let orphaned = async {
            let parent = parent_id();
            while parent_id() == parent {
                sleep(Duration::from_secs(1)).await;
            }
        };
        let terminated = async {
            signal(SignalKind::terminate()).ok()?.recv().await?;
            sleep(Duration::from_secs(10)).await;
            Some(())
        };
        tokio::select! {
            () = orphaned => {}
            Some(()) = terminated => {}
        }
    }
}

#[cfg(windows)]
mod socket {
    use std::io;
    use std::net::Ipv4Addr;

    use tokio::net::{TcpListener, TcpStream};
    use tokio::signal::windows::{CtrlC, ctrl_c};

    pub struct Listener(TcpListener);

    impl Listener {
        pub async fn bind() -> io::Result<Self> {
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map(Self)
        }

        pub fn address(&self) -> io::Result<String> {
            Ok(format!("tcp|{}", self.0.local_addr()?))
        }

        pub async fn accept(&self) -> io::Result<TcpStream> {
            let (stream, _) = self.0.accept().await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        }
    }

    pub fn catch_interrupts() -> io::Result<CtrlC> {
        ctrl_c()
    }

    /// Windows does not tell a process that its parent has died.
    pub async fn abandoned() {
        std::future::pending().await
    }
}
