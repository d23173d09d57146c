//! The `procedure/` row: two states that hand over to each other after a set time.

use std::hint::black_box;
use std::time::Duration;

use harness::Goal;
use sortie_procedure::{Machine, Procedure, Step, Tick};
use statig::prelude::*;

const FRAME: Duration = Duration::from_micros(16_667);
const TICKS: usize = 1000;

/// How long each state lasts, and counts of the two states' frames, of entries and of exits. The
/// last is narrower, or else two are added as one vector, which outlasts a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Game(Duration, [u64; 2], u64, u32);

struct Ours(bool);

impl Procedure<Game> for Ours {
    fn enter(&mut self, game: &mut Game) -> Step<Self> {
        game.2 += 1;
        Step::Stay
    }

    fn update(&mut self, game: &mut Game, tick: Tick) -> Step<Self> {
        game.1[usize::from(self.0)] += 1;
        match tick.elapsed < game.0 {
            true => Step::Stay,
            false => Step::Go(Self(!self.0)),
        }
    }

    fn leave(&mut self, game: &mut Game, _: Option<&Self>) {
        game.3 = game.3.wrapping_add(1);
    }
}

struct Peer;

#[state_machine(initial = "State::on(false, Duration::ZERO)")]
impl Peer {
    #[state(entry_action = "enter", exit_action = "leave")]
    fn on(odd: &bool, time: &mut Duration, context: &mut Game, event: &Duration) -> Outcome<State> {
        *time += *event;
        context.1[usize::from(*odd)] += 1;
        match *time < context.0 {
            true => Handled,
            false => Transition(State::on(!*odd, Duration::ZERO)),
        }
    }

    #[action]
    fn enter(context: &mut Game) {
        context.2 += 1;
    }

    #[action]
    fn leave(context: &mut Game) {
        context.3 = context.3.wrapping_add(1);
    }
}

/// As in a game, the machine is in memory between two ticks.
fn run<M, T>(machine: &mut M, mut tick: impl FnMut(&mut M, Duration) -> T) {
    let frames = black_box(&[FRAME; TICKS]).iter();
    frames.for_each(|&dt| drop(tick(black_box(machine), dt)));
}

fn main() {
    harness::row("procedure/tick", Goal::Nanoseconds(5.0), |row| {
        for (name, length) in [("idle", Duration::MAX), ("transition", FRAME)] {
            let [mut a, mut b] = [Game(length, [0; 2], 0, 0); 2];
            let mut ours = Machine::start(Ours(false), &mut a);
            let mut peer = Peer.uninitialized_state_machine().init_with_context(&mut b);
            let mut ours = |game: &mut Game| run(&mut ours, |it, dt| it.tick(game, dt));
            let mut peer =
                |game: &mut Game| run(&mut peer, |it, dt| it.handle_with_context(&dt, game));
            ours(&mut a);
            peer(&mut b);
            assert_eq!(a, b);
            row.case(name, || ours(black_box(&mut a)))
                .per(TICKS)
                .peer("statig", || peer(black_box(&mut b)))
                .run();
        }
    });
}
