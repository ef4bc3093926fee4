//! Legal games of a day's challenge. The load generator uses them too.

use g2048_agents::{Player, Turn};
use g2048_env::{Record, Rules};
use g2048_server::Day;

/// Up to `moves` moves. The `variant` picks the first ones, and the heuristic the rest.
pub fn play(day: Day, mut variant: usize, moves: usize) -> Record {
    let mut agent = Player::open("expectimax:depth=2").unwrap().agent(Rules::default()).unwrap();
    let mut record = Record::new(Rules::default(), day.game());
    while let Some(turn) = Turn::new(*record.env().board(), 0, 0) {
        if record.moves().len() == moves {
            break;
        }
        let picked = turn.legal.iter().nth(variant % turn.legal.len()).filter(|_| variant > 0);
        variant /= turn.legal.len();
        record.step(picked.unwrap_or_else(|| agent.choose(&turn))).unwrap();
    }
    record
}
