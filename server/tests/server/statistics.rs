use g2048_server::Snapshot;
use serde_json::json;

use crate::{Running, result, start_event, with};

#[test]
fn only_known_values_are_counted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    let server = Running::on(&path);
    let send = |events| server.client().post("/api/events", &json!({"events": events}));
    let after_a_good_one = |key, value| send(vec![start_event(), with(start_event(), key, value)]);
    after_a_good_one("url", "/articles/1").refused(400, "event 2: `url` is none of its fields");
    after_a_good_one("browser", "Mozilla/5.0").refused(400, "`browser` must be one of: chrome");
    after_a_good_one("size", "<script>").refused(400, "`size`");
    after_a_good_one("event", "end").refused(400, "`result`");
    send(vec![start_event(); 101]).refused(400, "at most 100");
    assert_eq!(after_a_good_one("size", "4X4").json()["accepted"], 2);

    let counts = Snapshot::take(&path).unwrap().into_archive().unwrap().events;
    let counts: Vec<_> = counts.iter().map(|one| (&*one.value, one.count)).collect();
    assert_eq!(counts, ["safari", "phone", "start", "daily", "4x4"].map(|value| (value, 2)));
}

#[test]
fn nothing_is_taken_under_global_privacy_control_or_from_another_site() {
    let server = Running::new();
    for (header, cause) in
        [("Sec-GPC: 1", "Global Privacy"), ("Sec-Fetch-Site: cross-site", "other sites")]
    {
        for (request, body) in
            [("POST /api/daily", result(9)), ("POST /api/events", json!({"events": []}))]
        {
            server.client().ask(request, &[header], &body.to_string()).unwrap().refused(403, cause);
        }
    }
    assert_eq!(server.players(), 0);
}

#[test]
fn another_sites_page_is_known_over_plain_http_too() {
    let server = Running::new();
    let status = |headers: &[&str]| {
        server.client().ask("POST /api/events", headers, r#"{"events": []}"#).unwrap().status
    };
    let host = "Host: games.example:8080";
    for origin in ["Origin: http://other.example", "Origin: http://games.example", "Origin: null"] {
        assert_eq!(status(&[host, origin]), 403);
        for media_type in ["text/plain", "text/plain; x=application/json", "multipart/form-data"] {
            assert_eq!(status(&[host, origin, &format!("Content-Type: {media_type}")]), 403);
        }
    }
    let (own, text) = ("Origin: http://games.example:8080", "Content-Type: text/plain");
    let behind_a_proxy = "Host: 127.0.0.1:2048";
    assert_eq!(status(&[host, text]), 200);
    assert_eq!(status(&[host, own, text]), 200);
    assert_eq!(status(&[behind_a_proxy, own, text, "Sec-Fetch-Site: same-origin"]), 200);
    assert_eq!(
        status(&[behind_a_proxy, own, "Content-Type: Application/JSON; charset=utf-8"]),
        200
    );
}
