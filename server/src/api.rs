//! The routes under `/api`.

use std::net::IpAddr;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::{Request, StatusCode};
use serde_json::json;

use crate::address::Addresses;
use crate::events::Batch;
use crate::refusal::Refusal;
use crate::reply::{self, Reply};
use crate::result::Claim;
use crate::store::{RANKING_DAYS, Store, ranking, statistics};
use crate::{Clock, Day, posted};

pub struct Api {
    pub store: Store,
    pub addresses: Addresses,
    pub clock: Clock,
    pub patience: Duration,
}

type Answer = Result<Reply, Refusal>;

impl Api {
    pub async fn answer(&self, peer: IpAddr, request: Request<Incoming>) -> Answer {
        let admitted = self.addresses.admit(peer, request.headers());
        admitted.map_err(|wait| Refusal::over_rate(wait.as_secs() + 1))?;
        let uri = request.uri().clone();
        match uri.path().split('/').collect::<Vec<_>>()[..] {
            ["", "api", "daily"] => self.enter(posted::read(request, self.patience).await?).await,
            ["", "api", "events"] => self.count(posted::read(request, self.patience).await?).await,
            ["", "api", "daily", day] => {
                Refusal::unless_among(request.method(), "GET,HEAD")?;
                self.show(day.parse().map_err(Refusal::malformed)?, score_in(uri.query())?).await
            }
            ["", "api", "health"] => {
                Refusal::unless_among(request.method(), "GET,HEAD")?;
                self.store.check_health().await?;
                Ok(reply::json(StatusCode::OK, &json!({"status": "ok", "day": self.today()})))
            }
            _ => Err(Refusal::unknown_path()),
        }
    }

    fn today(&self) -> Day {
        Day::at((self.clock)())
    }

    async fn enter(&self, claim: Claim) -> Answer {
        let result = claim.verify((self.clock)())?;
        let standing = self.store.run(move |database| ranking::enter(database, &result)).await?;
        Ok(reply::json(StatusCode::OK, &standing))
    }

    async fn show(&self, day: Day, score: Option<u32>) -> Answer {
        let today = self.today();
        if day > Day::latest_open((self.clock)()) || day <= today.less(RANKING_DAYS) {
            let cause = format!(
                "there is no ranking of {day}: the {RANKING_DAYS} days to {today} are kept"
            );
            return Err(Refusal::new(StatusCode::NOT_FOUND, cause));
        }
        let standing = self.store.run(move |database| ranking::standing(database, day, score));
        Ok(reply::json(StatusCode::OK, &standing.await?))
    }

    async fn count(&self, batch: Batch) -> Answer {
        let (events, today) = (batch.checked()?, self.today());
        let accepted = json!({"accepted": events.len()});
        self.store.run(move |database| statistics::count(database, today, &events)).await?;
        Ok(reply::json(StatusCode::OK, &accepted))
    }
}

fn score_in(query: Option<&str>) -> Result<Option<u32>, Refusal> {
    let mut pairs = form_urlencoded::parse(query.unwrap_or_default().as_bytes());
    let score = pairs.find(|(key, _)| key == "score").map(|(_, score)| score.parse());
    score.transpose().map_err(|error| Refusal::malformed(format!("`score`: {error}")))
}
