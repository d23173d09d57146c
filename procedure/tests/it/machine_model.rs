//! The machine against a plain stack, with states that answer at random.

use std::{collections::VecDeque, time::Duration};

use proptest::{collection::vec, prelude::*};
use sortie_procedure::{Machine, Outcome, Procedure, Step, Tick};

#[derive(Clone, Debug, PartialEq)]
enum Call {
    Enter(State),
    Update { state: State, seconds: u64 },
    Resume { state: State, popped: State },
    Leave { state: State, next: Option<State> },
}

/// Notes each call, and has the answers to the next ones.
#[derive(Clone)]
struct World {
    answers: VecDeque<Step<State>>,
    calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct State(u32);

impl World {
    fn call(&mut self, call: Call) -> Step<State> {
        self.calls.push(call);
        self.answers.pop_front().unwrap_or(Step::Stay)
    }
}

impl Procedure<World> for State {
    fn enter(&mut self, world: &mut World) -> Step<Self> {
        world.call(Call::Enter(*self))
    }

    fn update(&mut self, world: &mut World, tick: Tick) -> Step<Self> {
        world.call(Call::Update {
            state: *self,
            seconds: tick.elapsed.as_secs(),
        })
    }

    fn resume(&mut self, world: &mut World, popped: Self) -> Step<Self> {
        world.call(Call::Resume {
            state: *self,
            popped,
        })
    }

    fn leave(&mut self, world: &mut World, next: Option<&Self>) {
        world.calls.push(Call::Leave {
            state: *self,
            next: next.copied(),
        });
    }
}

/// A state on the stack, and the time spent in it.
#[derive(Debug, PartialEq)]
struct Entry {
    state: State,
    seconds: u64,
}

/// What a machine should do.
struct Model {
    stack: Vec<Entry>,
    world: World,
}

impl Model {
    fn tick_one_second(&mut self) {
        let Some(top) = self.stack.last_mut() else {
            return;
        };
        top.seconds += 1;
        let step = self.world.call(Call::Update {
            state: top.state,
            seconds: top.seconds,
        });
        self.take(step);
    }

    fn apply(&mut self, step: Step<State>) {
        if !self.stack.is_empty() {
            self.take(step);
        }
    }

    /// Every step leaves some states, and then enters a new state or resumes an old one.
    fn take(&mut self, step: Step<State>) {
        let states_kept = match step {
            Step::Stay => return,
            Step::Push(_) => self.stack.len(),
            Step::Go(_) | Step::Pop => self.stack.len() - 1,
            Step::Reset(_) | Step::Exit => 0,
        };
        let entered = match step {
            Step::Go(next) | Step::Push(next) | Step::Reset(next) => Some(next),
            Step::Stay | Step::Pop | Step::Exit => None,
        };

        let left = self.stack.split_off(states_kept);
        let uncovered = self.stack.last().map(|top| top.state);
        for entry in left.iter().rev() {
            self.world.calls.push(Call::Leave {
                state: entry.state,
                next: entered.or(uncovered),
            });
        }

        if let Some(state) = entered {
            self.stack.push(Entry { state, seconds: 0 });
            let step = self.world.call(Call::Enter(state));
            self.take(step);
        } else if let Some(state) = uncovered {
            let popped = left[0].state;
            let step = self.world.call(Call::Resume { state, popped });
            self.take(step);
        }
    }

    fn outcome(&self) -> Outcome {
        if self.stack.is_empty() {
            Outcome::Ended
        } else {
            Outcome::Running
        }
    }

    fn elapsed_seconds(&self) -> u64 {
        self.stack.last().map_or(0, |top| top.seconds)
    }
}

fn entries(machine: &Machine<State>) -> Vec<Entry> {
    machine
        .stack()
        .map(|(&state, elapsed)| Entry {
            state,
            seconds: elapsed.as_secs(),
        })
        .collect()
}

fn step() -> impl Strategy<Value = Step<State>> {
    let state = || any::<u32>().prop_map(State);
    prop_oneof![
        30 => Just(Step::Stay),
        10 => state().prop_map(Step::Go),
        15 => state().prop_map(Step::Push),
        6 => Just(Step::Pop),
        2 => state().prop_map(Step::Reset),
        1 => Just(Step::Exit),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// A `None` in `frames` is a tick, and a `Some` a step from outside.
    #[test]
    fn each_enter_has_one_leave_in_stack_order(
        answers in vec(step(), 0..60),
        frames in vec(prop::option::weighted(0.2, step()), 0..40),
    ) {
        let mut world = World { answers: answers.into(), calls: Vec::new() };
        let mut model = Model { stack: Vec::new(), world: world.clone() };
        let mut machine = Machine::start(State(0), &mut world);
        model.take(Step::Push(State(0)));

        for frame in frames.into_iter().chain([Some(Step::Exit)]) {
            let outcome = match frame {
                Some(step) => {
                    model.apply(step);
                    machine.apply(step, &mut world)
                }
                None => {
                    model.tick_one_second();
                    machine.tick(&mut world, Duration::from_secs(1))
                }
            };
            assert_eq!(outcome, model.outcome());
            assert_eq!(entries(&machine), model.stack);
            assert_eq!(machine.elapsed().as_secs(), model.elapsed_seconds());
        }

        assert_eq!(world.calls, model.world.calls);
        let enters = world.calls.iter().filter(|call| matches!(call, Call::Enter(_)));
        let leaves = world.calls.iter().filter(|call| matches!(call, Call::Leave { .. }));
        assert_eq!(enters.count(), leaves.count());
    }
}
