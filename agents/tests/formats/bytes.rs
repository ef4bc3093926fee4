//! Every kind of model opens from its bytes as it does from its path.

use std::fs;
use std::path::Path;

use g2048_agents::{Answer, Player};
use g2048_env::Env;

#[test]
fn bytes_give_the_player_that_a_path_gives() {
    let hints = ["4x4-v1.hint", "4x4-v2.hint", "4x4-v3.hint"];
    let others = ["2x2-score-v1.exact", "4x4-v1.safetensors", "4x4-v1.w"];
    let policies = ["policy-2x3-v1.safetensors", "policy-2x3-v2.safetensors"];
    let policies = policies.into_iter().filter(|_| cfg!(feature = "policy"));
    for name in hints.into_iter().chain(others).chain(policies) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
        let bytes = fs::read(&path).unwrap();
        let opinion = |player: Player| {
            let rules = player.rules().unwrap();
            let board = *Env::new(rules, 1).board();
            let answer = Answer::new(player.agent(rules).unwrap().as_mut(), board, 0);
            assert!(answer.unit.is_some(), "{name}");
            (answer.json(), player.training_moves(rules.size()))
        };
        let opened = Player::open(&format!("{}:depth=2", path.display())).unwrap();
        assert_eq!(opinion(Player::from_bytes(&bytes, "depth=2").unwrap()), opinion(opened));

        let refusal =
            |bytes, options| Player::from_bytes(bytes, options).err().unwrap().to_string();
        assert!(refusal(&bytes[..bytes.len() - 5], "").starts_with("the model's bytes: "));
        assert!(refusal(&bytes, "dept=1/2").contains("did you mean `depth`"));
        assert!(refusal(&[], "").contains("empty"));
    }
}
