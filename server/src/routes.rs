//! Passes each request to the files or to the API.

use std::net::IpAddr;

use hyper::Request;
use hyper::body::Incoming;
use hyper::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HeaderName, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};

use crate::api::Api;
use crate::files::StaticFiles;
use crate::refusal::Refusal;
use crate::reply::{Reply, with};

/// Framing is allowed, since articles embed the page.
static SECURITY: [(HeaderName, &str); 4] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; object-src 'none'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "no-referrer"),
    (HeaderName::from_static("permissions-policy"), "camera=(), microphone=(), geolocation=()"),
];

pub struct Routes {
    pub files: StaticFiles,
    pub api: Api,
}

impl Routes {
    pub async fn answer(&self, peer: IpAddr, request: Request<Incoming>) -> Reply {
        let reply = if request.uri().path().starts_with("/api/") {
            let reply = self.api.answer(peer, request).await.unwrap_or_else(Refusal::into_reply);
            with(reply, [(CACHE_CONTROL, "no-store")])
        } else {
            self.files.answer(&request).unwrap_or_else(Refusal::into_reply)
        };
        with(reply, SECURITY.clone())
    }
}
