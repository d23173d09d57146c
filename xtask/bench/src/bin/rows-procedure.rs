//! The `procedure/` row: two states that hand over to each other after a set time.

use std::hint::black_box;
use std::time::Duration;

use harness::{Bencher, Rows};
use sortie_procedure::{Machine, Procedure, Step, Tick};
use statig::prelude::*;

const FRAME: Duration = Duration::from_micros(16_667);
const TICKS: usize = 1000;

#[derive(Default)]
struct Game {
    /// How long each state lasts.
    length: Duration,
    menu_frames: u64,
    level_frames: u64,
    entered: u64,
    /// Narrower than `entered`. Else the two are added as one vector, which outlasts a tick.
    left: u32,
}

enum Flow {
    Menu,
    Level,
}

impl Procedure<Game> for Flow {
    #[inline]
    fn enter(&mut self, game: &mut Game) -> Step<Self> {
        game.entered += 1;
        Step::Stay
    }

    #[inline]
    fn update(&mut self, game: &mut Game, tick: Tick) -> Step<Self> {
        let next = match self {
            Self::Menu => {
                game.menu_frames += 1;
                Self::Level
            }
            Self::Level => {
                game.level_frames += 1;
                Self::Menu
            }
        };
        if tick.elapsed < game.length {
            Step::Stay
        } else {
            Step::Go(next)
        }
    }

    #[inline]
    fn leave(&mut self, game: &mut Game, _: Option<&Self>) {
        game.left = game.left.wrapping_add(1);
    }
}

struct Peer;

#[state_machine(initial = "State::menu(Duration::ZERO)")]
impl Peer {
    #[state(entry_action = "enter", exit_action = "leave")]
    fn menu(elapsed: &mut Duration, context: &mut Game, event: &Duration) -> Outcome<State> {
        *elapsed += *event;
        context.menu_frames += 1;
        if *elapsed < context.length {
            Handled
        } else {
            Transition(State::level(Duration::ZERO))
        }
    }

    #[state(entry_action = "enter", exit_action = "leave")]
    fn level(elapsed: &mut Duration, context: &mut Game, event: &Duration) -> Outcome<State> {
        *elapsed += *event;
        context.level_frames += 1;
        if *elapsed < context.length {
            Handled
        } else {
            Transition(State::menu(Duration::ZERO))
        }
    }

    #[action]
    fn enter(context: &mut Game) {
        context.entered += 1;
    }

    #[action]
    fn leave(context: &mut Game) {
        context.left = context.left.wrapping_add(1);
    }
}

fn ours(length: Duration) -> impl FnMut() -> [u64; 4] {
    run(
        length,
        |game| Machine::start(Flow::Menu, game),
        |machine, game, dt| {
            machine.tick(game, dt);
        },
    )
}

fn statig(length: Duration) -> impl FnMut() -> [u64; 4] {
    run(
        length,
        |game| Peer.uninitialized_state_machine().init_with_context(game),
        |machine, game, dt| machine.handle_with_context(&dt, game),
    )
}

/// Gives a closure that ticks `TICKS` times and tells the game's counts.
fn run<M>(
    length: Duration,
    start: impl FnOnce(&mut Game) -> M,
    tick: impl Fn(&mut M, &mut Game, Duration),
) -> impl FnMut() -> [u64; 4] {
    let mut game = Game {
        length,
        ..Game::default()
    };
    let mut machine = start(&mut game);
    let frames = vec![FRAME; TICKS];
    move || {
        for &dt in black_box(&frames) {
            // As in a game, the machine is in memory between two ticks.
            tick(black_box(&mut machine), &mut game, dt);
        }
        [
            game.menu_frames,
            game.level_frames,
            game.entered,
            game.left.into(),
        ]
    }
}

fn entrant(mut ticks: impl FnMut() -> [u64; 4]) -> impl FnMut(&mut Bencher) {
    move |bencher| bencher.iter(&mut ticks)
}

fn main() {
    Rows::from_args().row("procedure/tick", 1.0, |row| {
        assert_eq!(ours(7 * FRAME)(), statig(7 * FRAME)());
        for (name, length) in [("idle", Duration::MAX), ("transition", FRAME)] {
            assert_eq!(ours(length)(), statig(length)());
            row.case(name)
                .per(TICKS)
                .ours(entrant(ours(length)))
                .peer("statig", entrant(statig(length)))
                .run();
        }
    });
}
