//! Accepts connections, and ends those that are slow, in the way, or still open at the stop.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tower::ServiceExt;

use crate::Settings;
use crate::address::Addresses;
use crate::seats::{Seat, Seats};

const LONGEST_HEAD: usize = 32 << 10;
/// What requests under way get at a stop.
const GRACE: Duration = Duration::from_secs(3);
/// For the database, the standard streams, and connections that are closing.
const SPARE_DESCRIPTORS: u64 = 64;
/// The pause after a failure to accept, which would otherwise repeat at once.
const PAUSE: Duration = Duration::from_millis(10);

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Serves until `stop`, and then until the requests under way are answered.
pub async fn serve(
    listener: TcpListener,
    routes: Router,
    addresses: &Addresses,
    settings: &Settings,
    stop: impl Future<Output = ()>,
) {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let room = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(1);
    let mut seats = Seats::new(room.min(settings.connections as u64) as usize);
    let (stopping, _) = watch::channel(());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        let Ok((stream, peer)) = accepted else {
            sleep(PAUSE).await;
            continue;
        };
        let connection = Connection {
            peer: Peer(peer.ip()),
            seat: seats.take(addresses.direct(peer.ip())),
            routes: routes.clone(),
            patience: settings.patience,
            stopping: stopping.subscribe(),
        };
        tokio::spawn(connection.serve(stream));
    }
    drop(listener);
    stopping.send_replace(());
    let _ = timeout(GRACE, stopping.closed()).await;
}

struct Connection {
    peer: Peer,
    seat: Arc<Seat>,
    routes: Router,
    patience: Duration,
    stopping: watch::Receiver<()>,
}

impl Connection {
    async fn serve(mut self, mut stream: TcpStream) {
        // Each of these fails only if the client has gone.
        let _ = stream.set_nodelay(true);
        let refusal = self.converse(&mut stream).await;
        // After a request, it could be taken for a part of that one's reply, or for the next one's.
        if let Some(refusal) = refusal.filter(|_| !self.seat.has_asked()) {
            let _ = stream.try_write(refusal.as_bytes());
        }
    }

    /// Answers requests. Returns the refusal, if this side ends the connection with one.
    async fn converse(&mut self, stream: &mut TcpStream) -> Option<String> {
        let Connection { peer, seat, routes, patience, stopping } = self;
        let answer = service_fn(|mut request: Request<Incoming>| {
            seat.note_request();
            request.extensions_mut().insert(*peer);
            routes.clone().oneshot(request)
        });
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(*patience));
        let stream = TokioIo::new(Box::pin(stream));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(*patience).max_buf_size(LONGEST_HEAD);
        let mut conversation = pin!(http.serve_connection(stream, answer));
        tokio::select! {
            ended = &mut conversation => {
                let is_late = ended.is_err_and(|error| error.is_timeout());
                is_late.then(|| refusal("408 Request Timeout", "no whole request came in time"))
            }
            () = seat.taken_away.notified() => {
                Some(refusal("429 Too Many Requests", "too many connections are open"))
            }
            _ = stopping.changed() => {
                conversation.as_mut().graceful_shutdown();
                let _ = conversation.await;
                None
            }
        }
    }
}

/// hyper answers only requests, and here there is none.
fn refusal(status: &str, cause: &str) -> String {
    let body = format!(r#"{{"error":"{cause}"}}"#);
    let head = "content-type: application/json\r\nconnection: close\r\ncontent-length";
    format!("HTTP/1.1 {status}\r\n{head}: {}\r\n\r\n{body}", body.len())
}
