//! The order in which states are entered, updated and left.

use std::{collections::HashMap, time::Duration};

use sortie_procedure::{
    Boxed, MAX_STEPS, Machine, Outcome, Procedure, Step, Tick, Wait, boot::Boot,
};

const DT: Duration = Duration::from_secs(1);

/// Logs each call, and has the answers to the next ones.
///
/// | Log | Call |
/// |---|---|
/// | `+a` | `a` is entered |
/// | `a@2` | `a` is updated, 2 seconds after that |
/// | `a<b` | `a` is resumed, and is handed `b` |
/// | `-a>b` | `a` is left for `b`, or for `_` if the machine ends |
#[derive(Default)]
struct Script {
    log: Vec<String>,
    on_enter: HashMap<char, Step<Named>>,
    on_update: Option<Step<Named>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Named(char);

impl Procedure<Script> for Named {
    fn enter(&mut self, script: &mut Script) -> Step<Self> {
        script.log.push(format!("+{}", self.0));
        script.on_enter.get(&self.0).copied().unwrap_or(Step::Stay)
    }

    fn update(&mut self, script: &mut Script, tick: Tick) -> Step<Self> {
        assert_eq!(tick.dt, DT);
        let seconds = tick.elapsed.as_secs();
        script.log.push(format!("{}@{seconds}", self.0));
        script.on_update.take().unwrap_or(Step::Stay)
    }

    fn resume(&mut self, script: &mut Script, popped: Self) -> Step<Self> {
        script.log.push(format!("{}<{}", self.0, popped.0));
        Step::Stay
    }

    fn leave(&mut self, script: &mut Script, next: Option<&Self>) {
        let next_name = next.map_or('_', |next| next.0);
        script.log.push(format!("-{}>{next_name}", self.0));
    }
}

impl Script {
    fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

/// Starts in `a` and ticks once for each step.
fn log_of(steps: &[Step<Named>]) -> String {
    let mut script = Script::default();
    let mut machine = Machine::start(Named('a'), &mut script);
    for &step in steps {
        script.on_update = Some(step);
        machine.tick(&mut script, DT);
    }
    script.take_log()
}

#[test]
fn going_to_the_same_state_restarts_its_clock() {
    let log = log_of(&[Step::Stay, Step::Go(Named('a')), Step::Stay]);
    assert_eq!(log, "+a a@1 a@2 -a>a +a a@1");
}

#[test]
fn a_covered_state_is_not_ticked_and_keeps_its_clock() {
    let log = log_of(&[Step::Push(Named('b')), Step::Stay, Step::Pop, Step::Stay]);
    assert_eq!(log, "+a a@1 +b b@1 b@2 -b>a a<b a@2");
}

#[test]
fn popping_the_last_state_is_an_exit_and_later_ticks_do_nothing() {
    assert_eq!(log_of(&[Step::Pop, Step::Stay]), "+a a@1 -a>_");
    assert_eq!(log_of(&[Step::Exit, Step::Stay]), "+a a@1 -a>_");
}

#[test]
fn exit_and_reset_leave_the_top_first() {
    let push = Step::Push(Named('b'));
    assert_eq!(log_of(&[push, Step::Exit]), "+a a@1 +b b@1 -b>_ -a>_");
    assert_eq!(
        log_of(&[push, Step::Reset(Named('c'))]),
        "+a a@1 +b b@1 -b>c -a>c +c"
    );
}

#[test]
fn a_state_that_redirects_is_never_updated() {
    let on_enter = HashMap::from([('a', Step::Go(Named('b')))]);
    let mut script = Script {
        on_enter,
        ..Script::default()
    };
    let mut machine = Machine::start(Named('a'), &mut script);
    assert_eq!(script.take_log(), "+a -a>b +b");
    script.on_update = Some(Step::Go(Named('a')));
    assert_eq!(machine.tick(&mut script, DT), Outcome::Running);
    assert_eq!(script.take_log(), "b@1 -b>a +a -a>b +b");
}

#[test]
fn endless_redirects_are_cut_off_and_reported_each_tick() {
    let on_enter = HashMap::from([('a', Step::Go(Named('b'))), ('b', Step::Go(Named('a')))]);
    let mut script = Script {
        on_enter,
        ..Script::default()
    };
    let mut machine = Machine::start(Named('c'), &mut script);
    script.on_update = Some(Step::Go(Named('a')));
    for updates in [1, 0, 0] {
        script.log.clear();
        assert_eq!(machine.tick(&mut script, DT), Outcome::Redirecting);
        let log = script.take_log();
        assert_eq!(log.matches('+').count(), MAX_STEPS);
        assert_eq!(log.matches('@').count(), updates);
    }
    assert_eq!(machine.goto(Named('c'), &mut script), Outcome::Running);
    assert_eq!(script.take_log(), "-b>c +c");
}

#[test]
fn the_outside_can_push_go_and_shut_down() {
    let mut script = Script::default();
    let mut machine = Machine::new(Named('a'));
    assert_eq!(machine.state(), None);
    machine.apply(Step::Push(Named('b')), &mut script);
    assert!(machine.states().eq(&[Named('a'), Named('b')]));
    machine.state_mut().unwrap().0 = 'B';
    machine.goto(Named('c'), &mut script);
    machine.shutdown(&mut script);
    machine.shutdown(&mut script);
    assert_eq!(machine.goto(Named('d'), &mut script), Outcome::Ended);
    assert_eq!(script.take_log(), "+a +b -B>c -a>c +c -c>_");
}

#[test]
fn a_machine_made_without_a_context_enters_at_its_first_tick() {
    let mut script = Script::default();
    let mut machine = Machine::new(Named('a'));
    machine.clone().shutdown(&mut script);
    machine.tick(&mut script, DT);
    machine.tick(&mut script, DT);
    assert_eq!(script.take_log(), "+a a@1");
}

#[test]
fn a_machine_can_be_a_field_of_a_state() {
    struct Battle(Machine<Named>);

    impl Procedure<Script> for Battle {
        fn update(&mut self, script: &mut Script, tick: Tick) -> Step<Self> {
            self.0.tick(script, tick.dt);
            Step::Stay
        }

        fn leave(&mut self, script: &mut Script, _: Option<&Self>) {
            self.0.shutdown(script);
        }
    }

    let mut script = Script::default();
    let battle = Battle(Machine::start(Named('a'), &mut script));
    let mut machine = Machine::start(battle, &mut script);
    machine.tick(&mut script, DT);
    machine.shutdown(&mut script);
    assert_eq!(script.take_log(), "+a a@1 -a>_");
}

#[test]
fn boxed_states_get_every_call_and_print_their_type() {
    struct Title;

    impl Procedure<Vec<String>, Boxed<Vec<String>>> for Title {
        fn enter(&mut self, log: &mut Vec<String>) -> Step<Boxed<Vec<String>>> {
            log.push("enter".into());
            Step::Stay
        }

        fn update(&mut self, _: &mut Vec<String>, _: Tick) -> Step<Boxed<Vec<String>>> {
            Step::Go(Boxed::new(Title))
        }

        fn resume(
            &mut self,
            _: &mut Vec<String>,
            _: Boxed<Vec<String>>,
        ) -> Step<Boxed<Vec<String>>> {
            Step::Exit
        }

        fn loaded(&mut self, log: &mut Vec<String>) {
            log.push("loaded".into());
        }

        fn leave(&mut self, log: &mut Vec<String>, next: Option<&Boxed<Vec<String>>>) {
            log.push(format!("{next:?}"));
        }
    }

    let mut log = Vec::new();
    let mut machine = Machine::start(Boxed::new(Title), &mut log);
    machine.tick(&mut log, DT);
    assert_eq!(log.len(), 3);
    assert_eq!(log[0], "enter");
    assert!(log[1].ends_with("::Title)"), "{log:?}");
    assert_eq!(log[2], "enter");

    let mut title = Boxed::new(Title);
    title.loaded(&mut log);
    assert_eq!(log[3], "loaded");
    assert!(matches!(
        title.resume(&mut log, Boxed::new(Title)),
        Step::Exit
    ));
}

/// A context that borrows, as an engine's system parameters do.
struct Borrowed<'w>(&'w mut Duration);

struct Clock;

impl Procedure<Borrowed<'_>> for Clock {
    fn update(&mut self, context: &mut Borrowed<'_>, tick: Tick) -> Step<Self> {
        *context.0 = tick.elapsed;
        Step::Stay
    }
}

#[test]
fn the_clock_is_exact_and_never_overflows() {
    let mut machine = Machine::new(Clock);
    let mut elapsed = Duration::ZERO;
    let dt = Duration::new(1, 666_666_667);
    for _ in 0..=100 {
        machine.tick(&mut Borrowed(&mut elapsed), dt);
    }
    assert_eq!(elapsed, 100 * dt);
    machine.tick(&mut Borrowed(&mut elapsed), Duration::MAX);
    machine.tick(&mut Borrowed(&mut elapsed), Duration::MAX);
    assert!(elapsed > Duration::from_secs(500 * 365 * 24 * 3600));
}

#[test]
fn warm_ticks_and_steps_allocate_nothing() {
    let mut elapsed = Duration::ZERO;
    let context = &mut Borrowed(&mut elapsed);
    let mut machine = Machine::start(Clock, context);
    let mut frame = || {
        for step in [
            Step::Go(Clock),
            Step::Push(Clock),
            Step::Pop,
            Step::Reset(Clock),
        ] {
            machine.apply(step, context);
            machine.tick(context, DT);
        }
    };
    frame();
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}

#[test]
fn what_a_game_keeps_can_be_an_engine_resource() {
    fn resource<T: Send + Sync + 'static>() {}
    resource::<Machine<Named>>();
    resource::<Machine<Boxed<std::rc::Rc<u8>>>>();
    resource::<Wait<std::cell::Cell<u8>>>();
    resource::<Boot<std::io::Error>>();
}
