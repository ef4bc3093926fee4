//! The routes under `/api`.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, FromRequest, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, RETRY_AFTER};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::address::Addresses;
use crate::connections::Peer;
use crate::events::Batch;
use crate::refusal::Refusal;
use crate::result::{Claim, MAX_MOVES};
use crate::store::{RANKING_DAYS, Standing, Store, ranking, statistics};
use crate::{Clock, Day};

const LONGEST_BODY: usize = MAX_MOVES + 1000;

pub struct Api {
    pub store: Store,
    pub addresses: Addresses,
    pub clock: Clock,
    pub patience: Duration,
}

type Shared = State<Arc<Api>>;

pub fn routes(api: Arc<Api>) -> Router {
    Router::new()
        .route("/api/daily", post(enter_result))
        .route("/api/daily/{day}", get(show_day))
        .route("/api/events", post(count_events))
        .route("/api/health", get(health))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .route_layer(from_fn_with_state(api.clone(), within_rate))
        .with_state(api)
}

async fn within_rate(
    State(api): Shared,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let response = match api.addresses.admit(peer, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(wait) => {
            let seconds = wait.as_secs() + 1;
            let cause = format!("too many requests from this address: try again in {seconds} s");
            ([(RETRY_AFTER, seconds)], Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause))
                .into_response()
        }
    };
    ([(CACHE_CONTROL, "no-store")], response).into_response()
}

impl Api {
    fn today(&self) -> Day {
        Day::at((self.clock)())
    }

    /// The JSON that a request sends, if it may be kept.
    async fn sent<T: DeserializeOwned>(&self, request: Request) -> Result<T, Refusal> {
        let headers = request.headers();
        let says = |name, value| headers.get(name).is_some_and(|found| found == value);
        if says("sec-gpc", "1") {
            let cause = "Global Privacy Control is on, so nothing is kept";
            return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        }
        // Another site could otherwise spend its own visitors' allowances here.
        if says("sec-fetch-site", "cross-site") {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "pages of other sites may not send"));
        }
        let too_long = || {
            let cause =
                format!("a body has at most {LONGEST_BODY} bytes, and a game {MAX_MOVES} moves");
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
        };
        if request.body().size_hint().lower() > LONGEST_BODY as u64 {
            return Err(too_long());
        }
        let body = timeout(self.patience, Bytes::from_request(request, &())).await;
        match body {
            Ok(Ok(body)) => serde_json::from_slice(&body).map_err(Refusal::malformed),
            Ok(Err(fault)) if fault.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_long()),
            Ok(Err(fault)) => Err(Refusal::malformed(fault.body_text())),
            Err(_) => {
                Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not come in time"))
            }
        }
    }
}

async fn enter_result(State(api): Shared, request: Request) -> Result<Json<Standing>, Refusal> {
    let result = api.sent::<Claim>(request).await?.verify((api.clock)())?;
    api.store.run(move |database| ranking::enter(database, &result)).await.map(Json)
}

#[derive(Deserialize)]
struct Placing {
    score: Option<u32>,
}

async fn show_day(
    State(api): Shared,
    day: Result<Path<String>, PathRejection>,
    placing: Result<Query<Placing>, QueryRejection>,
) -> Result<Json<Standing>, Refusal> {
    let day: Day = day?.parse().map_err(Refusal::malformed)?;
    let (score, today) = (placing?.score, api.today());
    if day > Day::latest_open((api.clock)()) || day <= today.less(RANKING_DAYS) {
        let cause =
            format!("there is no ranking of {day}: the {RANKING_DAYS} days to {today} are kept");
        return Err(Refusal::new(StatusCode::NOT_FOUND, cause));
    }
    api.store.run(move |database| ranking::standing(database, day, score)).await.map(Json)
}

async fn count_events(State(api): Shared, request: Request) -> Result<Json<Value>, Refusal> {
    let (events, today) = (api.sent::<Batch>(request).await?.checked()?, api.today());
    let reply = json!({"accepted": events.len()});
    api.store.run(move |database| statistics::count(database, today, &events)).await?;
    Ok(Json(reply))
}

async fn health(State(api): Shared) -> Result<Json<Value>, Refusal> {
    let today = api.today();
    api.store.run(move |database| ranking::standing(database, today, None)).await?;
    Ok(Json(json!({"status": "ok", "day": today})))
}
