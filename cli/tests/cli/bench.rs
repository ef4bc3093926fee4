//! `bench`, alone and against a script that stands in for TDL2048.

use crate::support::{Sandbox, assert_names, number};

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mock-peer");
const SMALL: &str = "bench --tuples 5x4 --episodes 5 --games 2";

#[test]
fn alone_it_names_the_path_and_times_each_task() {
    let said =
        Sandbox::new().run(&format!("{SMALL} --rounds 1 --tasks td,td2,tc,greedy,depth2")).ok();
    assert_names(
        &said.stdout,
        &["path: ", "moves/s", "\ntd ", "\ntd2 ", "\ntc ", "\ngreedy ", "\ndepth2 "],
    );
}

#[test]
fn the_peer_gets_the_same_weights_and_its_fastest_cache_counts() {
    let sandbox = Sandbox::new();
    sandbox
        .run("train tiny.toml --out run --episodes 5 --set game.size=4 --set agent.tuples=5x4")
        .ok();
    let line =
        format!("bench --model run --games 2 --rounds 3 --tasks td,depth2 --peer '{PEER}' --json");
    let report = sandbox.run(&line).json();
    for (place, speed) in [1000.0, 4000.0].into_iter().enumerate() {
        let timing = &report["timings"][place];
        assert_eq!(timing["peers"][0]["moves_per_second"], speed);
        assert_eq!(timing["peers"][0]["ratio"], number(&timing["moves_per_second"]) / speed);
    }
    assert_names(&sandbox.text("peer.log"), &["-n 5x4patt -a 0.1 fixed -t 1x2", "-d 2p -e 1x1"]);
    sandbox.run("export run --out ours.w").ok();
    assert!(sandbox.bytes("peer.w") == sandbox.bytes("ours.w"));
}

#[test]
fn a_peer_that_does_not_work_is_named() {
    let sandbox = Sandbox::new();
    let bench = |peer: &str| sandbox.run(&format!("{SMALL} --tasks greedy --peer '{peer}'"));
    bench("./absent").refused(&["--peer ./absent"]);
    bench(env!("CARGO_BIN_EXE_g2048")).refused(&["not a TDL2048 binary"]);
    for (marker, cause) in [("peer-is-silent", "no summary line"), ("peer-fails", "status: 3")] {
        sandbox.write(marker, "");
        let ran = bench(PEER);
        assert!(matches!(ran.status, Some(1 | 2)) && ran.stdout.is_empty(), "{ran:#?}");
        assert_names(&ran.stderr, &["mock-peer", cause]);
    }
}
