//! Network files: what they keep, what other programs see in them, and which ones are refused.

mod bytes;
mod compact;
mod faults;
mod tdl2048;

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use g2048_agents::formats::{self, Format, FormatError, NetworkFile, Training};
use g2048_agents::ntuple::{self, Coherence, Design, Network, NetworkEvaluator, UpdateRule};
use g2048_agents::search::Downgrading;
use g2048_agents::{Agent, Evaluator, Turn, baselines};
use g2048_env::fast::CodePath;
use g2048_env::{Env, Grid, Rules, Size, Tuples, features};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use safetensors::{Dtype, SafeTensors};

const FORMATS: [Format; 3] = [Format::Safetensors, Format::Hint, Format::Tdl2048];

fn design(size: &str, cells: &[&[usize]]) -> Design {
    let cells = cells.iter().map(|cells| cells.to_vec()).collect();
    Design::new(Tuples::new(size.parse().unwrap(), cells).unwrap())
}

fn learn(network: &Network, coherence: Option<&Coherence>) {
    let mut learning = UpdateRule::td(0.1);
    (learning.coherent, learning.lambda, learning.segment) = (coherence.is_some(), 0.5, 8);
    let mut learner = ntuple::learner(CodePath::current(), network, coherence);
    for game in 0..10 {
        learner.play(None, game, learning, 300).unwrap();
    }
}

/// A network whose stages are all open, and all different.
fn trained(design: Design) -> Network {
    let network = Network::new(design).unwrap();
    learn(&network, None);
    for _ in &network.design().stages {
        network.promote();
        learn(&network, None);
    }
    network
}

fn history() -> Training {
    Training { episodes: 10, moves: u64::MAX, config: "# \"checksum\":\"crc32:é\n".to_owned() }
}

fn written(format: Format, network: &Network) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    formats::write(format, network, &history(), &mut file).unwrap();
    file.into_inner()
}

fn checkpoint(network: &Network, coherence: &Coherence) -> Vec<u8> {
    let (mut file, state) = (Cursor::new(Vec::new()), "{}".to_owned());
    formats::write_checkpoint(network, Some(coherence), &history(), state, &mut file).unwrap();
    file.into_inner()
}

fn open(bytes: &[u8]) -> Result<NetworkFile<Cursor<&[u8]>>, FormatError> {
    NetworkFile::open(Cursor::new(bytes))
}

fn load(bytes: &[u8]) -> Result<Network, FormatError> {
    open(bytes)?.load()
}

fn refusal(bytes: &[u8]) -> String {
    load(bytes).err().expect("the file should be refused").to_string()
}

/// The boards of some random games.
fn boards(size: Size) -> Vec<Grid> {
    let mut boards = Vec::new();
    for game in 0..3 {
        let mut env = Env::new(Rules::new(size), game);
        while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
            boards.push(env.step(baselines::Random.choose(&turn)).board);
        }
    }
    boards
}

fn values(network: Network, boards: &[Grid]) -> Vec<f32> {
    let mut values = vec![0.0; boards.len()];
    NetworkEvaluator::new(Arc::new(network)).values(boards, &mut values);
    values
}

/// The tolerance is a share of the largest value.
#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    let largest = expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
    assert!(largest > 0.0 && found.len() == expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance * largest, "{found} is not {expected}");
    }
}

fn tolerance(format: Format) -> f32 {
    if format == Format::Hint { 5e-3 } else { 0.0 }
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// A board's value from tables in plain index order.
fn plain_value(design: &Design, tables: &[Vec<f32>], board: &Grid) -> f32 {
    let indices = features::tuple_indices(board, &design.tuples, &design.ranks);
    indices.indexed_iter().map(|((tuple, _), &index)| tables[tuple][index as usize]).sum()
}

#[test]
fn every_format_keeps_a_plain_network() {
    let plain = design("4x4", &[&[0, 1, 2, 3, 4], &[10, 6, 5], &[15]]);
    let boards = boards(Size::CLASSIC);
    for format in FORMATS {
        let network = trained(plain.clone());
        let bytes = written(format, &network);
        let file = open(&bytes).unwrap();
        assert_eq!((file.format(), &file.design, file.state()), (format, &plain, None));
        let found = values(file.load().unwrap(), &boards);
        assert_close(&found, &values(network, &boards), tolerance(format));
    }
}

#[test]
fn our_own_formats_keep_every_setting_and_stage() {
    let plain = design("3x5", &[&[0, 1, 2], &[7, 12]]);
    let rich = Design {
        rules: plain.rules.with_four_probability(0.3).unwrap(),
        ranks: vec![0, 1, 1, 2, 3, 15, 4].try_into().unwrap(),
        stages: vec![16, 48],
        goal: Some(128),
        discount: 0.999,
        downgrading: Downgrading { threshold: Some(1024), gap: 32, foresight: true },
        ..plain
    };
    let boards = boards(rich.rules.size());
    for format in [Format::Safetensors, Format::Hint] {
        let network = trained(rich.clone());
        let bytes = written(format, &network);
        let file = open(&bytes).unwrap();
        assert_eq!((&file.design, &file.training), (&rich, &history()));
        let found = values(file.load().unwrap(), &boards);
        assert_close(&found, &values(network, &boards), tolerance(format));
    }
}

#[test]
fn only_a_network_with_larger_spawns_needs_a_newer_reader() {
    for (spawns, version) in [("2:0.9,4:0.1", "1"), ("4:1", "1"), ("2:0.8,4:0.15,8:0.05", "2")] {
        let mut design = design("3x3", &[&[0, 1]]);
        design.rules = design.rules.with_spawn_table(spawns.parse().unwrap());
        let network = trained(design.clone());
        for format in [Format::Safetensors, Format::Hint] {
            assert_eq!(open(&written(format, &network)).unwrap().design, design);
        }
        let header = SafeTensors::read_metadata(&written(Format::Safetensors, &network)).unwrap().1;
        let fields = header.metadata().as_ref().unwrap();
        assert_eq!(fields["rules_version"], version);
        assert_eq!(fields.contains_key("spawns"), version == "2");
    }
}

#[test]
fn a_checkpoint_keeps_its_counters_and_also_opens_as_a_model() {
    let blank = || {
        let network = Network::new(design("3x3", &[&[0, 1, 2], &[4, 5]])).unwrap();
        (Coherence::new(&network).unwrap(), network)
    };
    let ((coherence, network), (copied_coherence, copy)) = (blank(), blank());
    learn(&network, Some(&coherence));
    let bytes = checkpoint(&network, &coherence);
    let file = open(&bytes).unwrap();
    assert_eq!(file.state(), Some("{}"));
    file.load_into(&copy, Some(&copied_coherence)).unwrap();
    assert!(checkpoint(&copy, &copied_coherence) == bytes);
    let model = |network| written(Format::Safetensors, network);
    assert!(model(&load(&bytes).unwrap()) == model(&network));
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    assert_eq!(tensors.tensor("stage0.tuple1.coherence").unwrap().shape(), [256, 2]);
}

#[test]
fn the_safetensors_crate_finds_the_tables_in_plain_index_order() {
    for size in ["4x4", "3x4", "5x5"] {
        let design = design(size, &[&[0, 1, 2, 3, 4], &[6, 5, 1], &[2]]);
        let network = trained(design.clone());
        let bytes = written(Format::Safetensors, &network);
        let header = SafeTensors::read_metadata(&bytes).unwrap().1;
        assert_eq!(header.metadata().as_ref().unwrap()["size"], size);
        let tensors = SafeTensors::deserialize(&bytes).unwrap();
        let tables = [0, 1, 2].map(|tuple| {
            let tensor = tensors.tensor(&format!("stage0.tuple{tuple}")).unwrap();
            assert_eq!(tensor.dtype(), Dtype::F32);
            floats(tensor.data())
        });
        let boards = boards(design.rules.size());
        let expected: Vec<_> =
            boards.iter().map(|board| plain_value(&design, &tables, board)).collect();
        assert_close(&values(network, &boards), &expected, 1e-5);
    }
}

#[test]
fn files_of_the_first_version_open() {
    let files: [&[u8]; 3] = [
        include_bytes!("../data/4x4-v1.safetensors"),
        include_bytes!("../data/4x4-v1.hint"),
        include_bytes!("../data/4x4-v1.w"),
    ];
    let expected = design("4x4", &[&[0, 1], &[5, 1]]);
    let tensors: BTreeMap<_, _> =
        SafeTensors::deserialize(files[0]).unwrap().tensors().into_iter().collect();
    let tables: Vec<_> = tensors.values().map(|tensor| floats(tensor.data())).collect();
    let boards = boards(Size::CLASSIC);
    let sums: Vec<_> = boards.iter().map(|board| plain_value(&expected, &tables, board)).collect();
    for (format, bytes) in FORMATS.into_iter().zip(files) {
        let file = open(bytes).unwrap();
        assert_eq!((file.format(), &file.design), (format, &expected));
        assert_eq!(file.training.episodes, if format == Format::Tdl2048 { 0 } else { 100 });
        assert_close(&values(file.load().unwrap(), &boards), &sums, tolerance(format).max(1e-5));
    }
}

fn tuple(cells: usize) -> impl Strategy<Value = Vec<usize>> {
    prop::sample::subsequence(Vec::from_iter(0..cells), 1..=3).prop_shuffle()
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn folding_keeps_values(
        size in prop::sample::select(vec!["3x3", "2x5", "4x3", "4x4"]),
        mut cells in prop::collection::vec(tuple(9), 1..6),
        staged: bool,
    ) {
        let size: Size = size.parse().unwrap();
        cells.push(cells[0].iter().rev().map(|cell| size.cells() - 1 - cell).collect());
        let stages = if staged { vec![32] } else { Vec::new() };
        let design = Design { stages, ..Design::new(Tuples::new(size, cells.clone()).unwrap()) };
        let folded = ntuple::folded(trained(design.clone())).unwrap();
        prop_assert!(folded.design().tuples.cells().len() < cells.len());
        let boards = boards(size);
        assert_close(&values(folded, &boards), &values(trained(design), &boards), 1e-5);
    }
}
