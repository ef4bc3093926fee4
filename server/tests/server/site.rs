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
    let known = format!("If-None-Match: {}", small.header("etag").unwrap());
    assert_eq!(ask(&format!("Accept-Encoding: gzip\r\n{known}")).status, 304);
    assert_eq!(ask(&known).status, 200);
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

#[test]
fn a_download_can_be_resumed() {
    let server = Running::new();
    let ask = |headers: &[&str]| server.client().ask("GET /page/main.js", headers, "").unwrap();
    for encoding in ["Accept-Encoding: gzip", "Accept-Encoding: identity"] {
        let whole = ask(&[encoding]);
        let same = format!("If-Range: {}", whole.header("etag").unwrap());
        let length = whole.body.len();
        for (range, part) in [
            ("9-", 9..length),
            ("0-0", 0..1),
            ("-5", length - 5..length),
            ("7-18446744073709551615", 7..length),
        ] {
            let reply = ask(&[encoding, &same, &format!("Range: bytes={range}")]);
            let place = format!("bytes {}-{}/{length}", part.start, part.end - 1);
            assert_eq!((reply.status, reply.header("content-range")), (206, Some(&*place)));
            assert_eq!(reply.body, whole.body[part]);
        }
        ask(&[encoding, &format!("Range: bytes={length}-")]).refused(416, "outside");
        assert_eq!(ask(&[encoding, "Range: bytes=0-1,5-6"]).body, whole.body);
    }
    let zipped = ask(&["Accept-Encoding: gzip"]);
    for other in [zipped.header("etag").unwrap(), "nonsense"] {
        assert_eq!(ask(&["Range: bytes=9-", &format!("If-Range: {other}")]).status, 200);
    }
}
