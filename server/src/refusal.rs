//! A request that is not carried out.

use headers::{ContentRange, HeaderMapExt};
use hyper::header::{ALLOW, HeaderValue, RETRY_AFTER};
use hyper::{Method, StatusCode};
use serde_json::json;

use crate::Day;
use crate::reply::{self, Reply};

/// A cause may quote the request, which must not make the reply long.
const LONGEST_CAUSE: usize = 300;

/// A reply of the form `{"error": cause}`.
#[derive(Debug)]
pub struct Refusal(Box<Reply>);

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Refusal {
        let cause: String = cause.to_string().chars().take(LONGEST_CAUSE).collect();
        Refusal(reply::json(status, &json!({"error": cause})).into())
    }

    pub fn malformed(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    }

    /// It is well formed, and sending it again will not help.
    pub fn unacceptable(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    /// `today` tells a sender whose clock is wrong whether the day is yet to come.
    pub fn not_open(day: Day, today: Day) -> Refusal {
        let cause = format!("the ranking of {day} is not open: it is {today} in Japan");
        let body = json!({"error": cause, "today": today});
        Refusal(reply::json(StatusCode::UNPROCESSABLE_ENTITY, &body).into())
    }

    pub fn unknown_path() -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, "there is no such file or route")
    }

    pub fn unavailable(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    pub fn over_rate(seconds: u64) -> Refusal {
        let cause = format!("too many requests from this address: try again in {seconds} s");
        let mut refusal = Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause);
        refusal.0.headers_mut().insert(RETRY_AFTER, seconds.into());
        refusal
    }

    pub fn outside_file(length: u64) -> Refusal {
        let cause = format!("the range lies outside the file's {length} bytes");
        let mut refusal = Refusal::new(StatusCode::RANGE_NOT_SATISFIABLE, cause);
        refusal.0.headers_mut().typed_insert(ContentRange::unsatisfied_bytes(length));
        refusal
    }

    /// Refuses a method that is not in `allowed`, a list such as `GET,HEAD`.
    pub fn unless_among(method: &Method, allowed: &'static str) -> Result<(), Refusal> {
        if allowed.split(',').any(|name| name == method) {
            return Ok(());
        }
        let cause = "this route takes another method";
        let mut refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause);
        refusal.0.headers_mut().insert(ALLOW, HeaderValue::from_static(allowed));
        Err(refusal)
    }

    pub fn into_reply(self) -> Reply {
        *self.0
    }
}
