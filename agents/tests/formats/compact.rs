//! Hint models: their values, pruning to a size, and the reader that a browser uses.

use std::sync::Arc;

use g2048_agents::Evaluator;
use g2048_agents::compact::{CompactEvaluator, CompactNetwork};
use g2048_agents::formats::{Format, ShrinkError, shrunk, write_hint};
use g2048_agents::ntuple::{Design, Network};
use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Grid, Size, Tuples};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{assert_close, boards, design, history, load, trained, tuple, values, written};

fn compact_values(path: CodePath, file: &[u8], boards: &[Grid]) -> Vec<f32> {
    struct Values<'a>(CompactEvaluator, &'a [Grid]);

    impl BoardJob for Values<'_> {
        type Output = Vec<f32>;

        fn run<B: Board>(mut self) -> Vec<f32> {
            let mut values = vec![0.0; self.1.len()];
            self.0.values(&self.1.iter().map(B::from_grid).collect::<Vec<_>>(), &mut values);
            values
        }
    }

    let evaluator = CompactEvaluator::new(Arc::new(CompactNetwork::read(file).unwrap()));
    path.run(boards[0].size(), Values(evaluator, boards))
}

fn pruned(network: &Network, max_bytes: u64) -> Result<Vec<u8>, ShrinkError> {
    let compact = shrunk(network, &history(), (77, None), max_bytes, 300, &|_| true)?;
    let mut file = Vec::new();
    assert_eq!(write_hint(&compact, &history(), &mut file).unwrap(), file.len() as u64);
    Ok(file)
}

fn sample() -> Network {
    trained(design("4x4", &[&[0, 1, 2, 3], &[0, 1, 4, 5], &[4, 5, 6]]))
}

#[test]
fn a_larger_limit_is_filled_and_comes_closer_to_the_original() {
    let (network, boards) = (sample(), boards(Size::CLASSIC));
    let files = [1000, 2000, 4000].map(|limit| (limit, pruned(&network, limit).unwrap()));
    let whole = written(Format::Hint, &network);
    let roomy = CompactNetwork::read(&pruned(&network, 1 << 20).unwrap()).unwrap();
    assert_eq!(roomy.kept(), CompactNetwork::read(&whole).unwrap().kept());
    assert_eq!(roomy.nodes(), 77);

    let original = values(network, &boards);
    let errors = files.map(|(limit, file)| {
        assert!((limit * 9 / 10..=limit).contains(&(file.len() as u64)), "{}", file.len());
        let found = compact_values(CodePath::current(), &file, &boards);
        found.iter().zip(&original).map(|(found, original)| (found - original).abs()).sum::<f32>()
    });
    assert!(errors.is_sorted_by(|a, b| a > b), "{errors:?}");
}

#[test]
fn pruning_is_reproducible_and_can_be_stopped_or_refused() {
    let network = sample();
    assert_eq!(pruned(&network, 1500).unwrap(), pruned(&network, 1500).unwrap());
    let stopped = shrunk(&network, &history(), (1, None), 1500, 300, &|_| false);
    assert!(matches!(stopped, Err(ShrinkError::Interrupted)));
    let Err(ShrinkError::TooSmall(least)) = pruned(&network, 10) else { panic!("10 bytes fit") };
    assert!(pruned(&network, least).unwrap().len() as u64 <= least);
}

#[test]
fn the_browsers_reader_names_each_fault() {
    let good = written(Format::Hint, &sample());
    let mut flipped = good.clone();
    flipped[good.len() - 50] ^= 1;
    let files: [(&[u8], &str); 6] = [
        (&[], "empty"),
        (&good[..5], "cut short"),
        (&good[..good.len() - 1], "cut short"),
        (&flipped, "checksum"),
        (b"<!DOCTYPE html>", "not a g2048 model"),
        (include_bytes!("../data/4x4-v1.hint"), "g2048 export"),
    ];
    for (file, cause) in files {
        let message = CompactNetwork::read(file).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// The order of places is part of the format, so this also guards the layout of a network's memory.
#[test]
fn a_file_of_the_second_version_keeps_its_values() {
    let file = include_bytes!("../data/4x4-v2.hint");
    let boards = boards(Size::CLASSIC);
    let expected = values(load(include_bytes!("../data/4x4-v1.safetensors")).unwrap(), &boards);
    assert_close(&compact_values(CodePath::current(), file, &boards), &expected, 5e-3);
}

/// Its row network is the file of the second version, which was also its source.
#[test]
fn a_file_of_the_third_version_keeps_both_networks() {
    let file = include_bytes!("../data/4x4-v3.hint");
    let (network, boards) = (CompactNetwork::read(file).unwrap(), boards(Size::CLASSIC));
    let expected = values(load(include_bytes!("../data/4x4-v1.safetensors")).unwrap(), &boards);
    for file in [file, network.rows_file().unwrap()] {
        assert_close(&compact_values(CodePath::current(), file, &boards), &expected, 5e-3);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_pruned_file_plays_as_it_does_unpacked_on_every_path(
        size in prop::sample::select(vec!["3x3", "2x5", "4x3", "4x4", "5x5"]),
        cells in prop::collection::vec(tuple(9), 1..5),
        staged: bool,
        goal in prop::option::of(Just(64)),
        limit in 600..1500u64,
    ) {
        let size: Size = size.parse().unwrap();
        let stages = if staged { vec![32] } else { Vec::new() };
        let design = Design { stages, goal, ..Design::new(Tuples::new(size, cells).unwrap()) };
        let file = pruned(&trained(design), limit).unwrap();
        prop_assert!(file.len() as u64 <= limit);
        let boards = boards(size);
        let expected = values(load(&file).unwrap(), &boards);
        for path in CodePath::available() {
            assert_close(&compact_values(path, &file, &boards), &expected, 1e-5);
        }
    }
}
