use flate2::read::GzDecoder;

use crate::{Running, SCRIPT};

#[test]
fn files_are_compressed_and_cached() {
    let server = Running::new();
    let ask = |header: &str| server.client().ask("GET /page/main.js", &[header], "").unwrap();
    let small = ask("Accept-Encoding: br, gzip;q=0.5");
    assert_eq!(
        (small.header("content-encoding"), small.header("vary")),
        (Some("gzip"), Some("accept-encoding"))
    );
    assert_eq!(
        std::io::read_to_string(GzDecoder::new(&small.body[..])).unwrap(),
        SCRIPT.repeat(100)
    );
    for header in ["Accept-Encoding: gzip;q=0", "Accept-Encoding: br", r#"If-None-Match: W/"old""#]
    {
        assert_eq!(ask(header).body, SCRIPT.repeat(100).as_bytes());
    }
    assert_eq!(ask(&format!("If-None-Match: {}", small.header("etag").unwrap())).status, 304);
    assert_eq!(server.client().get("/api/health").header("cache-control"), Some("no-store"));
}

#[test]
fn every_reply_has_the_security_headers() {
    let server = Running::new();
    for path in ["/page/main.js", "/api/health", "/api/daily/never", "/absent"] {
        let reply = server.client().get(path);
        assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
        assert!(reply.header("content-security-policy").unwrap().starts_with("default-src 'self'"));
    }
}
