//! The bounds of `sortie-procedure`.

use std::time::Duration;

use sortie_procedure::{Machine, Procedure, Step, Tick, boot::match_language};

use crate::check::{growth, warm_frame};

#[derive(serde::Serialize, serde::Deserialize)]
struct State;

impl Procedure<()> for State {
    fn update(&mut self, _: &mut (), _: Tick) -> Step<Self> {
        Step::Go(Self)
    }
}

pub fn check() {
    growth("procedure/push-save-load", "states", 1000, |size, meter| {
        let loaded: Machine<State> = meter.time(|| {
            let mut machine = Machine::start(State, &mut ());
            (1..size).for_each(|_| _ = machine.apply(Step::Push(State), &mut ()));
            postcard::from_bytes(&postcard::to_allocvec(&machine).unwrap()).unwrap()
        });
        assert_eq!(loaded.states().count(), size);
    });
    growth("procedure/language", "languages", 40, |size, meter| {
        let tags: Vec<_> = (0..size).map(|region| format!("es-{region:03}")).collect();
        let found = meter.time(|| match_language(&tags, "es_039.UTF-8"));
        assert_eq!(found, Some("es-039"));
    });
    let mut machine = Machine::start(State, &mut ());
    warm_frame("procedure/warm-frame", || {
        machine.apply(Step::Push(State), &mut ());
        machine.tick(&mut (), Duration::from_millis(16));
        machine.apply(Step::Pop, &mut ())
    });
}
