//! A request that is not carried out.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::Day;

/// A cause may quote the request, which must not make the reply long.
const LONGEST_CAUSE: usize = 300;

/// A status, and the object that goes out with it: `{"error": cause}`.
#[derive(Debug)]
pub struct Refusal(StatusCode, Value);

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Refusal {
        let cause: String = cause.to_string().chars().take(LONGEST_CAUSE).collect();
        Refusal(status, json!({"error": cause}))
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
        Refusal(StatusCode::UNPROCESSABLE_ENTITY, json!({"error": cause, "today": today}))
    }
}

impl From<PathRejection> for Refusal {
    fn from(rejection: PathRejection) -> Refusal {
        Refusal::malformed(rejection.body_text())
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Refusal {
        Refusal::malformed(rejection.body_text())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
