//! A run folder from the first version still resumes.

use std::fs;
use std::path::Path;

use g2048_train::{Job, Run, read_metrics};

/// What follows a safetensors file's header.
fn tables(path: &Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    bytes[8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize..].to_vec()
}

#[test]
fn a_run_of_the_first_version_resumes() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/run-v1");
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path();
    for entry in fs::read_dir(&stored).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.join(entry.file_name())).unwrap();
    }
    let resume = |episodes| {
        let mut job = Job::new(copy.join("config.toml").to_str().unwrap());
        (job.resume, job.episodes) = (true, Some(episodes));
        Run::open(&job).unwrap().train(&()).unwrap()
    };
    let earlier = read_metrics(&stored).unwrap();

    assert_eq!(resume(30).moves, earlier.last().unwrap().moves);
    for name in ["checkpoint.safetensors", "model.safetensors"] {
        assert!(tables(&copy.join(name)) == tables(&stored.join(name)), "{name}");
    }

    let outcome = resume(60);
    assert!(tables(&outcome.model) != tables(&stored.join("model.safetensors")));
    let rows = read_metrics(copy).unwrap();
    assert!(rows.starts_with(&earlier));
    assert_eq!((outcome.episodes, rows.last().unwrap().episodes), (60, 60));
}
