//! Accepts connections, and ends those that are idle, in the way, or still open at the stop.
//!
//! A reply has no time limit. The buffers of the system and of a proxy take megabytes at a time, so
//! a slow download looks from here like one that has stalled. It holds no more than its seat.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWrite;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::Settings;
use crate::routes::Routes;
use crate::seats::{Seat, Seats};

const LONGEST_HEAD: usize = 32 << 10;
/// What requests under way get at a stop.
const GRACE: Duration = Duration::from_secs(3);
/// For the database, the standard streams, and connections that are closing.
const SPARE_DESCRIPTORS: u64 = 64;
/// The pause after a failure to accept, which would otherwise repeat at once.
const PAUSE: Duration = Duration::from_millis(10);
/// The longest wait for a client to take what the system's buffer still holds of a download.
const LINGER: Duration = Duration::from_secs(3600);

/// Serves until `stop`, and then until the requests under way are answered.
pub async fn serve(
    listener: TcpListener,
    routes: &Arc<Routes>,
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
            peer: peer.ip(),
            seat: seats.take(routes.api.addresses.direct(peer.ip())),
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
    peer: IpAddr,
    seat: Arc<Seat>,
    routes: Arc<Routes>,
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
        let answer = service_fn(|request| async {
            seat.note_request();
            let reply = routes.answer(*peer, request).await;
            seat.note_reply(reply.body().size_hint().lower());
            Ok::<_, Infallible>(reply)
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(*patience).max_buf_size(LONGEST_HEAD);
        let mut conversation = Box::pin(http.serve_connection(TokioIo::new(&mut *stream), answer));
        let ended = tokio::select! {
            ended = &mut conversation => ended,
            () = seat.taken_away.notified() => {
                return Some(refusal("429 Too Many Requests", "too many connections are open"));
            }
            _ = stopping.changed() => {
                conversation.as_mut().graceful_shutdown();
                let _ = conversation.await;
                return None;
            }
        };
        drop(conversation);
        if seat.is_downloading() {
            tokio::select! {
                _ = timeout(LINGER, linger(stream)) => {}
                () = seat.taken_away.notified() => {}
                _ = stopping.changed() => {}
            }
        }
        let is_late = ended.is_err_and(|error| error.is_timeout());
        is_late.then(|| refusal("408 Request Timeout", "no whole request came in time"))
    }
}

/// Lets the client close first. The system soon gives up sending from a socket that is closed.
async fn linger(stream: &mut TcpStream) -> std::io::Result<()> {
    poll_fn(|context| Pin::new(&mut *stream).poll_shutdown(context)).await?;
    stream.peek(&mut [0]).await.map(drop)
}

/// hyper answers only requests, and here there is none.
fn refusal(status: &str, cause: &str) -> String {
    let body = format!(r#"{{"error":"{cause}"}}"#);
    let head = "content-type: application/json\r\nconnection: close\r\ncontent-length";
    format!("HTTP/1.1 {status}\r\n{head}: {}\r\n\r\n{body}", body.len())
}
