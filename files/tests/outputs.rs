//! Outputs, among inputs, links and other writers.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use g2048_files::{AtomicFile, OverwriteGuard};

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_is_known_by_every_spelling_and_link_even_before_it_exists() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("a/b")).unwrap();
    for (target, link) in [("a/b", "deep"), ("a/x", "link"), ("link", "chain"), ("loop", "loop")] {
        symlink(target, path(link)).unwrap();
    }
    let is_refused = |name: &str| {
        let (mut as_input, mut as_output) = (OverwriteGuard::default(), OverwriteGuard::default());
        as_input.read("the model", path("a/x"));
        as_output.write("--csv", path("a/x")).unwrap();
        [as_input, as_output].map(|mut guard| guard.create("--html", path(name)).is_err())
    };
    for exists in [false, true] {
        if exists {
            fs::write(path("a/x"), "kept").unwrap();
        }
        for name in ["a/x", "./a//x", "a/b/../x", "deep/../x", "new/../a/x", "link", "chain"] {
            assert_eq!(is_refused(name), [true; 2], "{name}");
        }
        for name in ["x", "a/y", "deep/x"] {
            assert_eq!(is_refused(name), [false; 2], "{name}");
        }
    }
    fs::hard_link(path("a/x"), path("hard")).unwrap();
    assert_eq!(is_refused("hard"), [true; 2]);
    assert!(AtomicFile::create(&path("loop")).unwrap_err().to_string().contains("circle"));
    assert_eq!(fs::read(path("a/x")).unwrap(), b"kept");
}

#[test]
fn a_writer_clears_what_killed_ones_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let live = AtomicFile::create(&path("out")).unwrap();
    let left = [".out.g2048-aaaaaa.partial", ".other.g2048-bbbbbb.partial"];
    let users = [".out.123.partial", ".out.mine.partial", "out.partial"];
    left.iter().chain(&users).for_each(|name| fs::write(path(name), "").unwrap());

    AtomicFile::create(&path("out")).unwrap().commit_with(b"first").unwrap();
    live.commit_with(b"second").unwrap();
    assert_eq!(names(folder.path()), [users[0], users[1], "out", users[2]]);
    assert_eq!(fs::read(path("out")).unwrap(), b"second");
}

#[test]
fn writers_that_start_together_all_finish() {
    let folder = tempfile::tempdir().unwrap();
    let write = || AtomicFile::create(&folder.path().join("out"))?.commit_with(b"whole");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..50).for_each(|_| write().unwrap()));
        }
    });
    assert_eq!(names(folder.path()), ["out"]);
}

#[test]
fn an_output_is_an_ordinary_file_at_the_end_of_its_link_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let longest = "é".repeat(127);
    symlink(&longest, path("link")).unwrap();
    AtomicFile::create(&path("link")).unwrap().commit_with(b"whole").unwrap();
    assert_eq!(fs::read(path(&longest)).unwrap(), b"whole");
    fs::write(path("plain"), "").unwrap();
    let permissions = |name| path(name).metadata().unwrap().permissions();
    assert_eq!(permissions(&longest), permissions("plain"));
}
