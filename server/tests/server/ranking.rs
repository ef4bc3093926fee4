use serde_json::json;

use crate::{DAY, Running, TODAY, games, result, today, with};

#[test]
fn results_are_replayed_and_ranked() {
    let server = Running::new();
    let empty = server.client().get("/api/daily/2027-01-01").json();
    assert_eq!((&empty["players"], &empty["reached_2048"]), (&json!(0), &json!(0.0)));

    let long = (0..).map(|variant| games::play(today(), variant, 1100));
    let won = { long }.find(|game| game.env().board().max_tile() == 2048).unwrap();
    let boast = json!({"day": TODAY, "moves": won.letters(), "seconds": 1.5, "score": 999_999});
    let first = server.send(&boast).json();
    assert_eq!((&first["score"], &first["max_tile"]), (&json!(won.env().score()), &json!(2048)));

    assert_eq!(server.send(&result(20)).json()["top_percent"], 100.0);
    server.send(&result(100)).json();
    let tied = server.send(&with(result(100), "seconds", 61)).json();
    let figures = ["players", "top_percent", "reached_2048"].map(|key| tied[key].as_f64().unwrap());
    assert_eq!(figures, [4.0, 50.0, 0.25]);

    let day = server.client().get(&format!("/api/daily/{TODAY}?score={}", first["score"])).json();
    assert_eq!(day["top_percent"], 25.0);
    let bars = day["scores"].as_array().unwrap();
    assert_eq!(bars.iter().map(|bar| bar["players"].as_u64().unwrap()).sum::<u64>(), 4);
    assert!(bars.contains(&json!({"from": 16_000, "to": 32_000, "players": 1})));
}

#[test]
fn a_retry_and_a_second_attempt_count_once() {
    let server = Running::new();
    let first = server.send(&result(30)).json();
    let lower = result(30)["moves"].as_str().unwrap().to_lowercase();
    assert_eq!(server.send(&with(result(30), "moves", lower)).json(), first);

    let own = server.send(&with(result(30), "id", "mine")).json();
    assert_eq!(own["players"], 2);
    assert_eq!(server.send(&with(result(200), "id", "mine")).json(), own);

    let racing = with(result(5), "id", "racing");
    std::thread::scope(|scope| {
        (0..16).for_each(|_| drop(scope.spawn(|| server.send(&racing).json())))
    });
    assert_eq!(server.players(), 3);
}

#[test]
fn today_and_yesterday_in_japan_are_open() {
    let server = Running::new();
    let health = || server.client().get("/api/health").json()["day"].clone();
    assert_eq!(health(), TODAY);
    server.send(&with(result(1), "day", "2027-01-02")).refused(422, "is not open");
    server.client().get("/api/daily/2027-01-02").refused(404, "no ranking");
    server.set_clock(DAY - 1);
    assert_eq!(health(), TODAY);
    server.send(&result(9)).json();

    server.set_clock(2 * DAY - 1);
    assert_eq!(server.send(&result(9)).json()["players"], 1);
    assert_eq!(server.send(&result(10)).json()["players"], 2);
    server.set_clock(2 * DAY);
    server.send(&result(11)).refused(422, "it is 2027-01-03 in Japan");
    assert_eq!(server.players(), 2);
}

#[test]
fn a_day_opens_ten_minutes_early_and_a_refusal_says_which_day_it_is() {
    let server = Running::new();
    let moves = games::play("2027-01-02".parse().unwrap(), 0, 9).letters();
    let early = json!({"day": "2027-01-02", "moves": moves, "seconds": 60});
    server.set_clock(DAY - 601);
    let refusal = server.send(&early);
    refusal.refused(422, "is not open");
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&refusal.body).unwrap()["today"], TODAY);
    server.client().get("/api/daily/2027-01-02").refused(404, "no ranking");

    server.set_clock(DAY - 600);
    assert_eq!(server.send(&early).json()["players"], 1);
    assert_eq!(server.client().get("/api/daily/2027-01-02").json()["players"], 1);
    server.set_clock(DAY);
    assert_eq!(server.send(&early).json()["players"], 1);
}

#[test]
fn a_closed_day_still_gives_a_score_its_place() {
    let server = Running::new();
    let scores = [20, 40, 60, 80].map(|moves| server.send(&result(moves)).json()["score"].take());
    server.set_clock(5 * DAY);
    let between = scores[2].as_u64().unwrap() + 4;
    let late = server.client().get(&format!("/api/daily/{TODAY}?score={between}")).json();
    assert_eq!((&late["players"], &late["top_percent"]), (&json!(4), &json!(50.0)));
}

#[test]
fn a_false_result_is_refused_with_its_cause() {
    let server = Running::new();
    let changed = |key, value: serde_json::Value| server.send(&with(result(9), key, value));
    changed("moves", json!("L".repeat(200))).refused(422, "left, is illegal");
    changed("moves", json!("X")).refused(422, "move 1 is `X`");
    changed("moves", json!("")).refused(422, "no moves");
    changed("moves", json!("L".repeat(100_001))).refused(413, "100000 moves");
    changed("moves", json!(["L"])).refused(400, "expected a string");
    changed("seconds", json!(-1)).refused(400, "seconds");
    changed("id", json!("i".repeat(65))).refused(400, "`id`");
    for day in ["2027-02-30", "today", "", "-0001-01-01"] {
        changed("day", json!(day)).refused(400, "not a date");
    }
    server.send(&json!({"day": TODAY})).refused(400, "`moves`");
    let mut client = server.client();
    client.ask("POST /api/daily", &[], &"[".repeat(5000)).unwrap().refused(400, "");
    client.get("/api/daily/%ff").refused(400, "not a date");
    client.get("/api/daily/2027-01-01?score=many").refused(400, "score");
    client.get("/api/daily").refused(405, "method");
    client.get("/api/stats").refused(404, "no such");
    assert_eq!(server.players(), 0);
}
