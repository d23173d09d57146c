//! The stack of states, and the order in which they are entered and left.

use alloc::vec::Vec;
use core::{mem, time::Duration};

use crate::{Procedure, Step, Tick};

/// The most steps that a machine takes in one call. It takes the rest in later ticks.
pub const MAX_STEPS: usize = 64;

/// How a call left the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// A state is on top, and the next tick updates it.
    Running,
    /// The states took [`MAX_STEPS`] steps and none stayed: most likely they redirect to each
    /// other for ever. The next tick goes on from there.
    Redirecting,
    /// Every state has been left. Nothing more will happen.
    Ended,
}

/// A stack of states, of which the top one is updated once a tick.
///
/// Dropping a machine calls no `leave`, as it has no context to pass: call
/// [`shutdown`](Self::shutdown) first.
///
/// ```
/// use std::time::Duration;
/// use sortie_procedure::{Machine, Procedure, Step, Tick};
///
/// #[derive(Debug, PartialEq)]
/// enum Screen { Level, Pause }
///
/// impl Procedure<()> for Screen {
///     fn update(&mut self, _: &mut (), _: Tick) -> Step<Self> { Step::Stay }
/// }
///
/// let second = Duration::from_secs(1);
/// let mut machine = Machine::start(Screen::Level, &mut ());
/// machine.tick(&mut (), 3 * second);
/// machine.apply(Step::Push(Screen::Pause), &mut ());
/// machine.tick(&mut (), second);
///
/// // The level's clock stands still under the pause menu.
/// assert!(machine.stack().eq([(&Screen::Level, 3 * second), (&Screen::Pause, second)]));
/// assert_eq!((machine.state(), machine.elapsed()), (Some(&Screen::Pause), second));
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Fsm", "ProcedureManager", "ProcedureComponent"))]
pub struct Machine<S> {
    /// The states between their `enter` and their `leave`, bottom first, each with its time.
    pub(crate) stack: Vec<(S, Duration)>,
    /// The step to take before any update: the first one, or the one past `MAX_STEPS`.
    pub(crate) pending: Step<S>,
    /// Whether the machine was deserialized, and its states have yet to be told.
    pub(crate) just_loaded: bool,
}

impl<S> Machine<S> {
    /// A machine whose first tick enters `first`, for when there is no context yet, as while
    /// an engine's resources are set up. The second tick is the first to update it.
    pub const fn new(first: S) -> Self {
        Self {
            stack: Vec::new(),
            pending: Step::Push(first),
            just_loaded: false,
        }
    }

    /// A machine that has entered `first`.
    #[doc(alias = "StartProcedure")]
    pub fn start<C: ?Sized>(first: S, context: &mut C) -> Self
    where
        S: Procedure<C>,
    {
        let mut machine = Self::new(first);
        machine.tick(context, Duration::ZERO);
        machine
    }

    /// Updates the top state, and takes the step that it returns. If a step is pending, as in a
    /// [`new`](Self::new) machine, the tick takes that step instead.
    pub fn tick<C: ?Sized>(&mut self, context: &mut C, dt: Duration) -> Outcome
    where
        S: Procedure<C>,
    {
        self.report_load(context);
        let step = match (&self.pending, self.stack.last_mut()) {
            (Step::Stay, Some((state, time))) => {
                *time = time.saturating_add(dt);
                state.update(context, Tick { dt, elapsed: *time })
            }
            _ => mem::replace(&mut self.pending, Step::Stay),
        };
        self.take_steps(step, context)
    }

    /// Takes a step from outside, as if the top state had returned it: a pause pushed when the
    /// window loses focus, say. It replaces a pending step. An ended machine stays ended.
    ///
    /// ```
    /// # use sortie_procedure::{Machine, Procedure, Step, Tick};
    /// # #[derive(Debug, PartialEq)]
    /// # enum Screen { Level, Pause }
    /// # impl Procedure<()> for Screen {
    /// #     fn update(&mut self, _: &mut (), _: Tick) -> Step<Self> { Step::Stay }
    /// # }
    /// let mut machine = Machine::start(Screen::Level, &mut ());
    /// machine.apply(Step::Push(Screen::Pause), &mut ());
    /// machine.apply(Step::Pop, &mut ());
    /// assert_eq!(machine.state(), Some(&Screen::Level));
    /// ```
    pub fn apply<C: ?Sized>(&mut self, step: Step<S>, context: &mut C) -> Outcome
    where
        S: Procedure<C>,
    {
        self.report_load(context);
        // A machine that was never ticked has yet to enter the state that a push covers.
        if self.stack.is_empty() && matches!(step, Step::Push(_)) {
            self.tick(context, Duration::ZERO);
        }
        if self.outcome() == Outcome::Ended || matches!(step, Step::Stay) {
            return self.outcome();
        }
        self.pending = Step::Stay;
        self.take_steps(step, context)
    }

    /// Leaves every state, top first, and enters `next`.
    pub fn goto<C: ?Sized>(&mut self, next: S, context: &mut C) -> Outcome
    where
        S: Procedure<C>,
    {
        self.apply(Step::Reset(next), context)
    }

    /// Leaves every state, top first, and ends the machine.
    pub fn shutdown<C: ?Sized>(&mut self, context: &mut C)
    where
        S: Procedure<C>,
    {
        self.apply(Step::Exit, context);
    }

    /// The top state: `None` before the first is entered, and after the end.
    #[doc(alias = "CurrentProcedure", alias = "CurrentState")]
    pub fn state(&self) -> Option<&S> {
        self.states().next_back()
    }

    /// The top state, to change its data.
    pub fn state_mut(&mut self) -> Option<&mut S> {
        self.stack.last_mut().map(|(state, _)| state)
    }

    /// The time spent in the top state, as its last update saw it: for drawing a fade, say.
    /// It is zero when there is no state.
    #[doc(alias = "CurrentStateTime")]
    pub fn elapsed(&self) -> Duration {
        self.stack.last().map_or(Duration::ZERO, |&(_, time)| time)
    }

    /// Every state on the stack, bottom first, which is the order to draw them in.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &S> {
        self.stack().map(|(state, _)| state)
    }

    /// [`states`](Self::states), each with the time spent in it.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = (&S, Duration)> {
        self.stack.iter().map(|(state, time)| (state, *time))
    }

    fn outcome(&self) -> Outcome {
        match self.pending {
            Step::Stay if self.stack.is_empty() => Outcome::Ended,
            Step::Stay => Outcome::Running,
            _ => Outcome::Redirecting,
        }
    }

    fn report_load<C: ?Sized>(&mut self, context: &mut C)
    where
        S: Procedure<C>,
    {
        if mem::take(&mut self.just_loaded) {
            for (state, _) in &mut self.stack {
                state.loaded(context);
            }
        }
    }

    /// Takes `step` and those that follow from it, up to `MAX_STEPS`.
    fn take_steps<C: ?Sized>(&mut self, mut step: Step<S>, context: &mut C) -> Outcome
    where
        S: Procedure<C>,
    {
        for _ in 0..MAX_STEPS {
            step = match step {
                Step::Stay => return self.outcome(),
                Step::Go(next) => {
                    self.leave_top(context, Some(&next));
                    self.push(next).enter(context)
                }
                Step::Push(next) => self.push(next).enter(context),
                Step::Pop => match (self.stack.pop(), self.state_mut()) {
                    (Some((mut popped, _)), below) => {
                        popped.leave(context, below.as_deref());
                        below.map_or(Step::Stay, |below| below.resume(context, popped))
                    }
                    (None, _) => Step::Stay,
                },
                Step::Reset(next) => {
                    while self.leave_top(context, Some(&next)).is_some() {}
                    self.push(next).enter(context)
                }
                Step::Exit => {
                    while self.leave_top(context, None).is_some() {}
                    Step::Stay
                }
            };
        }
        self.pending = step;
        self.outcome()
    }

    fn push(&mut self, state: S) -> &mut S {
        self.stack.push((state, Duration::ZERO));
        self.state_mut().expect("a state was just pushed")
    }

    /// Leaves the top state, if there is one, on the way to `next`.
    fn leave_top<C: ?Sized>(&mut self, context: &mut C, next: Option<&S>) -> Option<S>
    where
        S: Procedure<C>,
    {
        let (mut state, _) = self.stack.pop()?;
        state.leave(context, next);
        Some(state)
    }
}
