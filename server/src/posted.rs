//! The JSON that a request posts, if it may be kept.

use std::time::Duration;

use headers::{ContentType, HeaderMapExt, Host, Mime, Origin};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::ORIGIN;
use hyper::{HeaderMap, Request, StatusCode};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::refusal::Refusal;
use crate::result::MAX_MOVES;

const LONGEST_BODY: usize = MAX_MOVES + 1000;

pub async fn read<T: DeserializeOwned>(
    request: Request<Incoming>,
    patience: Duration,
) -> Result<T, Refusal> {
    Refusal::unless_among(request.method(), "POST")?;
    if request.headers().get("sec-gpc").is_some_and(|value| value == "1") {
        let cause = "Global Privacy Control is on, so nothing is kept";
        return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    }
    // Another site could otherwise have each of its visitors send results here.
    if may_be_from_another_site(request.headers()) {
        let cause = "pages of other sites may not send, and this site's send application/json";
        return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    }
    let too_long = || {
        let cause =
            format!("a body has at most {LONGEST_BODY} bytes, and a game {MAX_MOVES} moves");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    if request.body().size_hint().lower() > LONGEST_BODY as u64 {
        return Err(too_long());
    }
    match timeout(patience, Limited::new(request.into_body(), LONGEST_BODY).collect()).await {
        Ok(Ok(body)) => serde_json::from_slice(&body.to_bytes()).map_err(Refusal::malformed),
        Ok(Err(fault)) if fault.is::<LengthLimitError>() => Err(too_long()),
        Ok(Err(fault)) => Err(Refusal::malformed(fault)),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not come in time")),
    }
}

/// Over plain HTTP a browser sends no `Sec-Fetch-Site`, but every page's POST has an `Origin`. A proxy
/// may have changed the `Host` that it should match. JSON then shows that the page is this site's:
/// a browser lets no other page send that type without a preflight, which this server never grants.
fn may_be_from_another_site(headers: &HeaderMap) -> bool {
    let is_json = || {
        let media_type = headers.typed_get::<ContentType>().map(Mime::from);
        media_type.is_some_and(|media_type| media_type.essence_str() == "application/json")
    };
    let is_host = || match (headers.typed_get::<Origin>(), headers.typed_get::<Host>()) {
        (Some(origin), Some(host)) => {
            (origin.hostname(), origin.port()) == (host.hostname(), host.port())
        }
        _ => false,
    };
    match headers.get("sec-fetch-site").map(|site| site.as_bytes()) {
        Some(b"cross-site") => true,
        Some(b"same-origin") => false,
        _ => headers.contains_key(ORIGIN) && !is_json() && !is_host(),
    }
}
