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
/// assert_eq!(machine.state(), Some(&Screen::Pause));
/// assert_eq!(machine.elapsed(), second);
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Fsm", "ProcedureManager", "ProcedureComponent"))]
pub struct Machine<S> {
    /// The states that have been entered and not yet left, bottom first.
    pub(crate) stack: Vec<Entry<S>>,
    /// A step that the next tick takes in place of an update, or `Stay` if there is none. It is the
    /// push of the first state, or the step that was left over after `MAX_STEPS`.
    pub(crate) pending: Step<S>,
    /// Whether the machine was deserialized, and its states have yet to be told.
    pub(crate) just_loaded: bool,
}

/// A state on the stack, and the time spent in it.
#[derive(Clone, Debug)]
pub(crate) struct Entry<S> {
    pub state: S,
    pub elapsed: Duration,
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
        let step = if self.has_pending_step() {
            mem::replace(&mut self.pending, Step::Stay)
        } else {
            self.update_top(context, dt)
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

        // A push needs a state to cover, so a machine that was never ticked enters its first one.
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
        self.stack.last_mut().map(|top| &mut top.state)
    }

    /// The time spent in the top state, as its last update saw it: for drawing a fade, say.
    /// It is zero when there is no state.
    #[doc(alias = "CurrentStateTime")]
    pub fn elapsed(&self) -> Duration {
        self.stack.last().map_or(Duration::ZERO, |top| top.elapsed)
    }

    /// Every state on the stack, bottom first, which is the order to draw them in.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &S> {
        self.stack.iter().map(|entry| &entry.state)
    }

    /// [`states`](Self::states), each with the time spent in it.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = (&S, Duration)> {
        self.stack.iter().map(|entry| (&entry.state, entry.elapsed))
    }

    fn has_pending_step(&self) -> bool {
        !matches!(self.pending, Step::Stay)
    }

    fn outcome(&self) -> Outcome {
        if self.has_pending_step() {
            Outcome::Redirecting
        } else if self.stack.is_empty() {
            Outcome::Ended
        } else {
            Outcome::Running
        }
    }

    /// Calls `loaded` on every state, if this is the first call since the machine was deserialized.
    fn report_load<C: ?Sized>(&mut self, context: &mut C)
    where
        S: Procedure<C>,
    {
        if !self.just_loaded {
            return;
        }
        self.just_loaded = false;
        for entry in &mut self.stack {
            entry.state.loaded(context);
        }
    }

    /// Advances the top state's clock, and updates it. Gives the step that it returns.
    fn update_top<C: ?Sized>(&mut self, context: &mut C, dt: Duration) -> Step<S>
    where
        S: Procedure<C>,
    {
        let Some(top) = self.stack.last_mut() else {
            return Step::Stay;
        };
        let elapsed = top.elapsed.saturating_add(dt);
        top.elapsed = elapsed;
        top.state.update(context, Tick { dt, elapsed })
    }

    /// Takes `step`, and then each step that an `enter` or a `resume` returns, until a state stays.
    /// After `MAX_STEPS`, the next step is kept for the next tick.
    fn take_steps<C: ?Sized>(&mut self, mut step: Step<S>, context: &mut C) -> Outcome
    where
        S: Procedure<C>,
    {
        for _ in 0..MAX_STEPS {
            step = match step {
                Step::Stay => return self.outcome(),
                Step::Go(next) => {
                    self.leave_top(context, Some(&next));
                    self.push_and_enter(next, context)
                }
                Step::Push(next) => self.push_and_enter(next, context),
                Step::Pop => self.pop_and_resume(context),
                Step::Reset(next) => {
                    self.leave_all(context, Some(&next));
                    self.push_and_enter(next, context)
                }
                Step::Exit => {
                    self.leave_all(context, None);
                    Step::Stay
                }
            };
        }
        self.pending = step;
        self.outcome()
    }

    /// Puts `state` on top, and enters it. Gives the step that it returns.
    fn push_and_enter<C: ?Sized>(&mut self, state: S, context: &mut C) -> Step<S>
    where
        S: Procedure<C>,
    {
        self.stack.push(Entry {
            state,
            elapsed: Duration::ZERO,
        });
        let top = self.state_mut().expect("a state was just pushed");
        top.enter(context)
    }

    /// Leaves the top state, and hands it to the state below. Gives the step from `resume`.
    fn pop_and_resume<C: ?Sized>(&mut self, context: &mut C) -> Step<S>
    where
        S: Procedure<C>,
    {
        let Some(mut popped) = self.stack.pop() else {
            return Step::Stay;
        };
        popped.state.leave(context, self.state());

        match self.state_mut() {
            Some(below) => below.resume(context, popped.state),
            None => Step::Stay,
        }
    }

    /// Leaves the top state, if there is one, on the way to `next`.
    fn leave_top<C: ?Sized>(&mut self, context: &mut C, next: Option<&S>)
    where
        S: Procedure<C>,
    {
        if let Some(mut top) = self.stack.pop() {
            top.state.leave(context, next);
        }
    }

    /// Leaves every state, top first, on the way to `next`.
    fn leave_all<C: ?Sized>(&mut self, context: &mut C, next: Option<&S>)
    where
        S: Procedure<C>,
    {
        while !self.stack.is_empty() {
            self.leave_top(context, next);
        }
    }
}
