//! From the path of a gRPC call to the method of [`Server`] that answers it.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::sync::Arc;

use prost::Message;
use prost::bytes::BufMut;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::{BufferSettings, Codec, EncodeBuf, Encoder};
use tonic::codegen::{BoxFuture, BoxStream, http};
use tonic::server::Grpc;
use tonic_prost::{ProstCodec, ProstDecoder};

use crate::diagnostic::Diagnostic;
use crate::protocol::{Empty, ListRequest, Response};
use crate::provider::{self, Server};

/// A request holds a resource up to three times, and one attribute can run to megabytes.
const MAX_REQUEST_BYTES: usize = 256 << 20;

pub async fn route(
    server: Arc<Server>,
    shutdown: CancellationToken,
    call: http::Request<Body>,
) -> Result<http::Response<Body>, Infallible> {
    let path = call.uri().path().to_owned();
    log::trace!("{path}");
    macro_rules! answer {
        ($method:ident) => {
            unary(call, |request| async move {
                finish(server.off_thread(|server| server.$method(request)).await)
            })
            .await
        };
        ($method:ident.await) => {
            unary(call, |request| async move { finish(server.$method(request).await) }).await
        };
    }
    Ok(match path.strip_prefix("/tfplugin6.Provider/").unwrap_or(&path) {
        "GetProviderSchema" => plain(call, move || Box::new(server.schemas())).await,
        "GetResourceIdentitySchemas" => plain(call, move || whole(&server.identities())).await,
        "GetFunctions" => plain(call, || whole(&provider::functions())).await,
        "CallFunction" => unary(call, |request| async { whole(&provider::call(request)) }).await,
        "ValidateProviderConfig" => answer!(validate_provider),
        "ValidateResourceConfig" => answer!(validate_resource),
        "ValidateDataResourceConfig" => answer!(validate_data_source),
        "ValidateListResourceConfig" => answer!(validate_list),
        "ConfigureProvider" => answer!(configure.await),
        "UpgradeResourceState" => answer!(upgrade_state),
        "UpgradeResourceIdentity" => answer!(upgrade_identity),
        "MoveResourceState" => answer!(move_state),
        "ReadResource" => answer!(read.await),
        "PlanResourceChange" => answer!(plan),
        "ApplyResourceChange" => answer!(apply.await),
        "ImportResourceState" => answer!(import.await),
        "GenerateResourceConfig" => answer!(generate_config),
        "ReadDataSource" => answer!(read_data_source.await),
        "ListResource" => list(call, server).await,
        "StopProvider" => {
            server.stop();
            plain(call, || whole(&Empty {})).await
        }
        "/plugin.GRPCController/Shutdown" => {
            shutdown.cancel();
            plain(call, || whole(&Empty {})).await
        }
        _ => Status::unimplemented(path).into_http(),
    })
}

/// One response message, as encoded pieces that are made only as they are written.
type Pieces = Box<dyn Iterator<Item = Vec<u8>> + Send>;

fn whole(message: &impl Message) -> Pieces {
    Box::new(std::iter::once(message.encode_to_vec()))
}

fn finish(outcome: Result<impl Response, Diagnostic>) -> Pieces {
    whole(&outcome.unwrap_or_else(Response::failed))
}

/// Answers a call that has no arguments.
async fn plain(
    call: http::Request<Body>,
    answer: impl FnOnce() -> Pieces + Send + 'static,
) -> http::Response<Body> {
    unary(call, |Empty {}| async { answer() }).await
}

/// The answer is worked out in a task of its own, so that a panic fails one call and a dropped
/// call abandons nothing halfway.
async fn unary<R, F>(
    call: http::Request<Body>,
    answer: impl FnOnce(R) -> F + Send + 'static,
) -> http::Response<Body>
where
    R: Message + Default + 'static,
    F: Future<Output = Pieces> + Send + 'static,
{
    respond(call, |request| {
        let task = tokio::spawn(answer(request));
        Box::pin(async {
            let pieces = task.await.map_err(|error| Status::internal(error.to_string()))?;
            Ok(Box::pin(tokio_stream::once(Ok(pieces))) as BoxStream<Pieces>)
        })
    })
    .await
}

async fn list(call: http::Request<Body>, server: Arc<Server>) -> http::Response<Body> {
    respond(call, |request: ListRequest| {
        let (sender, events) = mpsc::channel(16);
        tokio::spawn(async move {
            if let Err(error) = server.list(request, &sender).await {
                sender.send(Response::failed(error)).await.ok();
            }
        });
        let events = ReceiverStream::new(events).map(|event| Ok(whole(&event)));
        Box::pin(async { Ok(Box::pin(events) as BoxStream<Pieces>) })
    })
    .await
}

/// A unary response is a stream of one message, so every call is served as a stream.
async fn respond<R: Message + Default + 'static>(
    call: http::Request<Body>,
    answer: impl FnOnce(R) -> BoxFuture<BoxStream<Pieces>, Status> + Send,
) -> http::Response<Body> {
    let mut answer = Some(answer);
    let service = tower::service_fn(move |request: tonic::Request<R>| {
        let answer = answer.take().expect("a call has one request")(request.into_inner());
        Box::pin(async { answer.await.map(tonic::Response::new) }) as BoxFuture<_, Status>
    });
    let mut grpc = Grpc::new(Wire(PhantomData)).max_decoding_message_size(MAX_REQUEST_BYTES);
    grpc.server_streaming(service, call).await
}

/// Reads requests of type `R` and writes [`Pieces`].
struct Wire<R>(PhantomData<R>);

impl<R: Message + Default + 'static> Codec for Wire<R> {
    type Encode = Pieces;
    type Decode = R;
    type Encoder = Joiner;
    type Decoder = ProstDecoder<R>;

    fn encoder(&mut self) -> Joiner {
        Joiner
    }

    fn decoder(&mut self) -> Self::Decoder {
        ProstCodec::<Empty, R>::raw_decoder(BufferSettings::default())
    }
}

struct Joiner;

impl Encoder for Joiner {
    type Item = Pieces;
    type Error = Status;

    fn encode(&mut self, pieces: Pieces, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        pieces.for_each(|piece| buffer.put_slice(&piece));
        Ok(())
    }
}
