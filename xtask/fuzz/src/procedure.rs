//! Whatever loads as a `Machine` runs, and leaves each state once. Any text is a locale.

use std::time::Duration;

use sortie_procedure::boot::match_language;
use sortie_procedure::{Machine, Procedure, Step, Tick};

/// A state whose byte says what it does: the high four bits when it is entered, and the low four
/// when it is updated or popped.
#[derive(serde::Serialize, serde::Deserialize)]
struct State(u8);

impl State {
    /// The step for a number from 0 to 15.
    fn step(&self, kind: u8) -> Step<Self> {
        let next = Self(self.0.wrapping_mul(5).wrapping_add(1));
        match kind {
            0 => Step::Push(next),
            1 => Step::Pop,
            2 => Step::Reset(next),
            3 => Step::Exit,
            4..8 => Step::Go(next),
            _ => Step::Stay,
        }
    }
}

/// The context counts the states that were entered and not yet left.
impl Procedure<usize> for State {
    fn enter(&mut self, depth: &mut usize) -> Step<Self> {
        *depth += 1;
        self.step(self.0 / 16)
    }

    fn update(&mut self, _: &mut usize, _: Tick) -> Step<Self> {
        self.step(self.0 % 16)
    }

    fn resume(&mut self, _: &mut usize, popped: Self) -> Step<Self> {
        self.step(popped.0 % 16)
    }

    fn leave(&mut self, depth: &mut usize, _: Option<&Self>) {
        *depth -= 1;
    }
}

pub fn machine(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    assert!(match_language(&["en-us", "zh-tw", &text], &text).is_some());

    let Ok(mut machine) = postcard::from_bytes::<Machine<State>>(bytes) else {
        return;
    };
    let mut depth = machine.states().count();
    for _ in 0..4 {
        machine.tick(&mut depth, Duration::from_millis(999));
        let saved = postcard::to_allocvec(&machine).unwrap();
        machine = postcard::from_bytes(&saved).unwrap();
        assert_eq!(machine.states().count(), depth);
    }
    machine.shutdown(&mut depth);
    assert_eq!(depth, 0);
}
