//! `g2048 replay`.

use g2048_agents::Turn;
use g2048_env::{Direction, Env};
use g2048_eval::Plan;
use serde_json::json;

use super::RuleFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Replay a numbered game from its moves, or watch an agent play it
#[derive(clap::Args)]
pub struct Arguments {
    /// The game number
    #[arg(long, value_name = "N")]
    game: u64,
    #[command(flatten)]
    rules: RuleFlags,
    /// The moves, as the letters U, R, D and L
    #[arg(
        long,
        value_name = "URDL...",
        required_unless_present = "agent",
        conflicts_with = "agent"
    )]
    moves: Option<String>,
    /// The agent that plays
    #[arg(long)]
    agent: Option<String>,
    /// Stop the agent after this many moves
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_MOVES, value_parser = super::count)]
    max_moves: u64,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = arguments.agent.as_deref().map(super::open_player).transpose()?;
    let rules = arguments.rules.rules(player.as_ref())?;
    let mut env = Env::new(rules, arguments.game).with_undo_limit(0);
    let mut letters = String::new();
    if let Some(player) = player {
        let mut agent = player.agent(rules).map_err(Failure::input)?;
        while let Some(turn) = Turn::new(*env.board(), arguments.game, env.moves())
            && env.moves() < arguments.max_moves
        {
            let direction = agent.choose(&turn);
            make_move(&mut env, direction, &mut letters)?;
        }
    }
    for letter in
        arguments.moves.unwrap_or_default().chars().filter(|c| !c.is_whitespace() && *c != ',')
    {
        let unknown = || {
            Failure::input(format!(
                "--moves: move {} is `{letter}`, not U, R, D or L",
                env.moves() + 1
            ))
        };
        let direction = Direction::from_letter(letter).ok_or_else(unknown)?;
        make_move(&mut env, direction, &mut letters)?;
    }

    let (board, score, over) = (env.board(), env.score(), env.terminated());
    if json {
        let game = arguments.game.to_string();
        return say_json(
            &json!({"board": board, "score": score, "over": over, "game": game, "moves": letters}),
        );
    }
    say(format!(
        "{board}\n\nscore {score} after {} moves{}",
        env.moves(),
        if over { "; game over" } else { "" }
    ))
}

fn make_move(env: &mut Env, direction: Direction, letters: &mut String) -> Outcome {
    if !env.step(direction).legal {
        let (number, board) = (env.moves() + 1, env.board().to_line());
        return Err(Failure::input(format!("move {number}, {direction}, is illegal on {board}")));
    }
    letters.push(direction.letter());
    Ok(())
}
