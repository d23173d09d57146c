//! The bounds of `sortie-procedure`.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sortie_procedure::boot::match_language;
use sortie_procedure::{Machine, Procedure, Step, Tick};

use crate::bounds::{growth, warm_frame};
use crate::meter::Meter;

/// A state that makes way for a new one on every tick.
#[derive(Serialize, Deserialize)]
struct State;

impl Procedure<()> for State {
    fn update(&mut self, _: &mut (), _: Tick) -> Step<Self> {
        Step::Go(Self)
    }
}

pub fn check() {
    growth("procedure/push-save-load", "states", 1000, push_save_load);
    growth("procedure/language", "languages", 40, find_language);

    let mut machine = Machine::start(State, &mut ());
    warm_frame("procedure/warm-frame", || {
        machine.apply(Step::Push(State), &mut ());
        machine.tick(&mut (), Duration::from_millis(16));
        machine.apply(Step::Pop, &mut ())
    });
}

fn push_save_load(states: usize, meter: &mut Meter) {
    let loaded: Machine<State> = meter.measure(|| {
        let mut machine = Machine::start(State, &mut ());
        for _ in 1..states {
            machine.apply(Step::Push(State), &mut ());
        }
        let bytes = postcard::to_allocvec(&machine).unwrap();
        postcard::from_bytes(&bytes).unwrap()
    });
    assert_eq!(loaded.states().count(), states);
}

fn find_language(languages: usize, meter: &mut Meter) {
    let tags: Vec<String> = (0..languages)
        .map(|region| format!("es-{region:03}"))
        .collect();
    let found = meter.measure(|| match_language(&tags, "es_039.UTF-8"));
    assert_eq!(found, Some("es-039"));
}
