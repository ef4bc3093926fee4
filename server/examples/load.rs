//! Sends results to a running `g2048 serve` at a steady rate, and times the replies.

#[path = "../tests/server/client.rs"]
mod client;
#[path = "../tests/server/games.rs"]
mod games;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use clap::Parser;
use g2048_server::Day;
use serde_json::json;

use crate::client::Client;

const CONNECTIONS: usize = 100;
const MOVES: usize = 1000;

/// Each result comes with an address of its own, so start the server with --trusted-proxy 127.0.0.1.
#[derive(Parser)]
struct Arguments {
    /// The server
    #[arg(default_value = "127.0.0.1:2048")]
    address: String,
    /// Results a second, of 1,000 moves each; 0 for as many as it takes
    #[arg(long, default_value_t = 2000)]
    rate: u32,
    /// The results to send
    #[arg(long, default_value_t = 60_000)]
    results: usize,
    /// Send games of every length, for a wide spread of scores
    #[arg(long)]
    mixed: bool,
}

fn main() {
    let Arguments { address, rate, results, mixed } = Arguments::parse();
    let day = Day::at(SystemTime::now());
    let longest = if mixed { 3 * MOVES } else { MOVES };
    let games = (0..500).map(|variant| games::play(day, variant, longest).letters());
    let games: Vec<String> = games.filter(|moves| moves.len() >= MOVES).collect();
    let players = || {
        Client::new(&address).get(&format!("/api/daily/{day}")).json()["players"].as_u64().unwrap()
    };
    let before = players();

    let (next, start) = (AtomicUsize::new(0), Instant::now() + Duration::from_millis(200));
    let send = |client: &mut Client, number: usize| {
        let game = &games[number % games.len()];
        let moves = if mixed { &game[..=number / games.len() % game.len()] } else { game };
        let id = format!("{before}-{number}");
        let body = json!({"day": day, "moves": moves, "seconds": 300, "id": id}).to_string();
        let from = format!("x-forwarded-for: 2001:db8:{:x}:{:x}::1", number >> 16, number & 0xFFFF);
        // Timed from when it was due, so that a stall counts against all that it holds up.
        let due = Duration::from_secs(number as u64)
            .checked_div(rate)
            .map_or(Instant::now(), |wait| start + wait);
        thread::sleep(due.saturating_duration_since(Instant::now()));
        assert_eq!(client.ask("POST /api/daily", &[&from], &body).unwrap().status, 200);
        due.elapsed()
    };
    let connection = || {
        let mut client = Client::new(&address);
        thread::sleep(start.saturating_duration_since(Instant::now()));
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        numbers
            .take_while(|&number| number < results)
            .map(|number| send(&mut client, number))
            .collect::<Vec<_>>()
    };
    let mut times: Vec<Duration> = thread::scope(|scope| {
        let threads: Vec<_> = (0..CONNECTIONS).map(|_| scope.spawn(connection)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let achieved = results as f64 / start.elapsed().as_secs_f64();
    assert_eq!(players() - before, results as u64, "every result counts once");

    times.sort_unstable();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [high, worst] = [99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{results} results after {before}: {achieved:.0} a second");
    println!("mean {mean:.1?}, 99% within {high:.1?}, worst {worst:.1?}");
}
