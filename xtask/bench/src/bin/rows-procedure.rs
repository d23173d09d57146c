//! The `procedure/` row: two states that hand over to each other after a set time.

use std::hint::black_box;
use std::time::Duration;

use harness::{Goal, Row};
use sortie_procedure::{Machine, Procedure, Step, Tick};
use statig::prelude::*;

const FRAME: Duration = Duration::from_micros(16_667);
const TICKS: usize = 1000;

/// What the states read and count.
#[derive(Debug, PartialEq)]
struct Game {
    /// How long each state lasts.
    state_length: Duration,
    /// The frames spent in the first state and in the second.
    frames: [u64; 2],
    entries: u64,
    /// This is narrower than `entries` on purpose. Otherwise the compiler adds to both with one
    /// vector instruction, which takes longer than a whole tick.
    exits: u32,
}

impl Game {
    fn new(state_length: Duration) -> Self {
        Self {
            state_length,
            frames: [0; 2],
            entries: 0,
            exits: 0,
        }
    }
}

struct Ours {
    is_second: bool,
}

impl Procedure<Game> for Ours {
    fn enter(&mut self, game: &mut Game) -> Step<Self> {
        game.entries += 1;
        Step::Stay
    }

    fn update(&mut self, game: &mut Game, tick: Tick) -> Step<Self> {
        game.frames[usize::from(self.is_second)] += 1;
        if tick.elapsed < game.state_length {
            Step::Stay
        } else {
            Step::Go(Self {
                is_second: !self.is_second,
            })
        }
    }

    fn leave(&mut self, game: &mut Game, _: Option<&Self>) {
        game.exits = game.exits.wrapping_add(1);
    }
}

struct Peer;

// The macro knows `context` and `event` by their names. The event is the length of a frame.
#[state_machine(initial = "State::on(false, Duration::ZERO)")]
impl Peer {
    #[state(entry_action = "enter", exit_action = "leave")]
    fn on(
        is_second: &bool,
        elapsed: &mut Duration,
        context: &mut Game,
        event: &Duration,
    ) -> Outcome<State> {
        *elapsed += *event;
        context.frames[usize::from(*is_second)] += 1;
        if *elapsed < context.state_length {
            Handled
        } else {
            Transition(State::on(!*is_second, Duration::ZERO))
        }
    }

    #[action]
    fn enter(context: &mut Game) {
        context.entries += 1;
    }

    #[action]
    fn leave(context: &mut Game) {
        context.exits = context.exits.wrapping_add(1);
    }
}

/// Ticks a machine [`TICKS`] times. As in a game, it is in memory between two ticks, and not in
/// registers.
fn run_frames<M, T>(machine: &mut M, mut tick: impl FnMut(&mut M, Duration) -> T) {
    for &frame in black_box(&[FRAME; TICKS]) {
        tick(black_box(&mut *machine), frame);
    }
}

fn case(row: &Row, name: &str, state_length: Duration) {
    let mut our_game = Game::new(state_length);
    let mut our_machine = Machine::start(Ours { is_second: false }, &mut our_game);
    let mut ours = |game: &mut Game| {
        run_frames(&mut our_machine, |machine, frame| machine.tick(game, frame));
    };

    let mut peer_game = Game::new(state_length);
    let mut peer_machine = Peer
        .uninitialized_state_machine()
        .init_with_context(&mut peer_game);
    let mut peer = |game: &mut Game| {
        run_frames(&mut peer_machine, |machine, frame| {
            machine.handle_with_context(&frame, game);
        });
    };

    ours(&mut our_game);
    peer(&mut peer_game);
    assert_eq!(our_game, peer_game);

    row.case(name, || ours(black_box(&mut our_game)))
        .per(TICKS)
        .peer("statig", || peer(black_box(&mut peer_game)))
        .run();
}

fn main() {
    harness::row("procedure/tick", Goal::Nanoseconds(5.0), |row| {
        case(row, "idle", Duration::MAX);
        case(row, "transition", FRAME);
    });
}
