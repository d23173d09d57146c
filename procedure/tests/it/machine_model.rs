//! The machine against a plain stack, with states that answer at random.

use std::{collections::VecDeque, time::Duration};

use proptest::{collection::vec, prelude::*};
use sortie_procedure::{Machine, Outcome, Procedure, Step, Tick};

#[derive(Clone, Debug, PartialEq)]
enum Call {
    Enter(u32),
    Update(u32, u64),
    Resume(u32, u32),
    Leave(u32, Option<u32>),
}

#[derive(Clone)]
struct World {
    answers: VecDeque<Step<State>>,
    calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug)]
struct State(u32);

impl World {
    fn call(&mut self, call: Call) -> Step<State> {
        self.calls.push(call);
        self.answers.pop_front().unwrap_or(Step::Stay)
    }
}

impl Procedure<World> for State {
    fn enter(&mut self, world: &mut World) -> Step<Self> {
        world.call(Call::Enter(self.0))
    }

    fn update(&mut self, world: &mut World, tick: Tick) -> Step<Self> {
        world.call(Call::Update(self.0, tick.elapsed.as_secs()))
    }

    fn resume(&mut self, world: &mut World, popped: Self) -> Step<Self> {
        world.call(Call::Resume(self.0, popped.0))
    }

    fn leave(&mut self, world: &mut World, next: Option<&Self>) {
        world
            .calls
            .push(Call::Leave(self.0, next.map(|next| next.0)));
    }
}

/// `stack` holds each state with its seconds.
fn model(stack: &mut Vec<(u32, u64)>, world: &mut World, step: Step<State>) {
    let (leave, next) = match step {
        Step::Stay => return,
        Step::Go(next) => (1, Some(next.0)),
        Step::Push(next) => (0, Some(next.0)),
        Step::Pop => (1, None),
        Step::Reset(next) => (stack.len(), Some(next.0)),
        Step::Exit => (stack.len(), None),
    };
    let left = stack.split_off(stack.len() - leave);
    let on_top = next.or(stack.last().map(|top| top.0));
    world
        .calls
        .extend(left.iter().rev().map(|state| Call::Leave(state.0, on_top)));
    if let Some(next) = next {
        stack.push((next, 0));
        let step = world.call(Call::Enter(next));
        model(stack, world, step);
    } else if let Some(uncovered) = on_top {
        let step = world.call(Call::Resume(uncovered, left[0].0));
        model(stack, world, step);
    }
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
        let (mut stack, mut expected) = (Vec::new(), world.clone());
        let mut machine = Machine::start(State(0), &mut world);
        model(&mut stack, &mut expected, Step::Push(State(0)));
        for frame in frames.into_iter().chain([Some(Step::Exit)]) {
            let outcome = match frame {
                Some(step) => machine.apply(step, &mut world),
                None => machine.tick(&mut world, Duration::from_secs(1)),
            };
            if let Some((state, seconds)) = stack.last_mut() {
                let step = frame.unwrap_or_else(|| {
                    *seconds += 1;
                    expected.call(Call::Update(*state, *seconds))
                });
                model(&mut stack, &mut expected, step);
            }
            assert_eq!(outcome, if stack.is_empty() { Outcome::Ended } else { Outcome::Running });
            assert!(machine.stack().map(|(state, time)| (state.0, time.as_secs())).eq(stack.clone()));
            assert_eq!(machine.elapsed().as_secs(), stack.last().map_or(0, |top| top.1));
        }
        assert_eq!(world.calls, expected.calls);
        let count = |kind: fn(&&Call) -> bool| world.calls.iter().filter(kind).count();
        assert_eq!(count(|call| matches!(call, Call::Enter(_))), count(|call| matches!(call, Call::Leave(..))));
    }
}
