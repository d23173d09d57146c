//! The trait that a state implements, and what its methods take and return.

use core::time::Duration;

/// The states of a [`Machine`](crate::Machine), usually one enum. `C` is whatever the game
/// passes to each tick.
///
/// `S` is the type of the states that follow. Name it only for [`Boxed`](crate::Boxed).
///
/// ```
/// use sortie_procedure::{Machine, Outcome, Procedure, Step, Tick};
///
/// enum Screen { Level, ConfirmQuit { yes: bool } }
///
/// impl Procedure<()> for Screen {
///     fn update(&mut self, _: &mut (), _: Tick) -> Step<Self> {
///         match self {
///             Screen::Level => Step::Push(Screen::ConfirmQuit { yes: false }),
///             Screen::ConfirmQuit { yes } => {
///                 *yes = true;
///                 Step::Pop
///             }
///         }
///     }
///
///     // The level gets the dialog back, with the player's answer in it.
///     fn resume(&mut self, _: &mut (), popped: Self) -> Step<Self> {
///         match popped {
///             Screen::ConfirmQuit { yes: true } => Step::Exit,
///             _ => Step::Stay,
///         }
///     }
/// }
///
/// let frame = std::time::Duration::from_millis(16);
/// let mut machine = Machine::start(Screen::Level, &mut ());
/// assert_eq!(machine.tick(&mut (), frame), Outcome::Running);
/// assert_eq!(machine.tick(&mut (), frame), Outcome::Ended);
/// ```
#[doc(alias = "ProcedureBase", alias = "FsmState")]
pub trait Procedure<C: ?Sized, S = Self> {
    /// Runs once, as the state becomes the current one. A state that returns anything but
    /// [`Step::Stay`] moves on within the same tick, before any update.
    #[doc(alias = "OnEnter")]
    fn enter(&mut self, _context: &mut C) -> Step<S> {
        Step::Stay
    }

    /// Runs once a tick, while the state is on top of the stack.
    #[doc(alias = "OnUpdate")]
    fn update(&mut self, context: &mut C, tick: Tick) -> Step<S>;

    /// Runs when a [`Step::Pop`] uncovers this state, after the `leave` of the state that was
    /// `popped`. Like `enter`, it can move on within the same tick.
    fn resume(&mut self, _context: &mut C, _popped: S) -> Step<S> {
        Step::Stay
    }

    /// Runs in place of `enter` in a machine that was deserialized: restart the music here, or
    /// rebuild skipped fields. The machine's first call with a context runs it for every state
    /// on the stack, bottom first, before anything else.
    fn loaded(&mut self, _context: &mut C) {}

    /// Runs once for each `enter` or `loaded`. `next` is the state that will be on top, or `None`
    /// when the machine ends. A state that holds a machine shuts it down here.
    #[doc(alias = "OnLeave")]
    fn leave(&mut self, _context: &mut C, _next: Option<&S>) {}
}

/// Where the machine goes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "a step does nothing until it is given to the machine"]
pub enum Step<S> {
    /// Remains in this state.
    Stay,
    /// Leaves this state and enters another in its place.
    #[doc(alias = "ChangeState")]
    Go(S),
    /// Enters a state over this one, which keeps its data while its clock stands still.
    Push(S),
    /// Leaves this state and resumes the one under it. With none, the machine ends.
    Pop,
    /// Leaves every state, top first, and enters another: "quit to menu" from a pause.
    Reset(S),
    /// Leaves every state, top first, and ends the machine.
    Exit,
}

/// The time, as an update sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tick {
    /// The length of this frame.
    #[doc(alias = "deltaTime", alias = "elapseSeconds")]
    pub dt: Duration,
    /// The time spent in this state, this frame included.
    #[doc(alias = "CurrentStateTime")]
    pub elapsed: Duration,
}

impl Tick {
    /// A tick for calling [`Procedure::update`] without a machine, as a test of one state does.
    ///
    /// ```
    /// use std::time::Duration;
    /// use sortie_procedure::{Procedure, Step, Tick};
    ///
    /// struct Logo;
    ///
    /// impl Procedure<()> for Logo {
    ///     fn update(&mut self, _: &mut (), tick: Tick) -> Step<Self> {
    ///         if tick.elapsed.as_secs() < 2 { Step::Stay } else { Step::Pop }
    ///     }
    /// }
    ///
    /// let dt = Duration::from_millis(16);
    /// let elapsed = Duration::from_secs(2);
    /// let step = Logo.update(&mut (), Tick::new(dt, elapsed));
    /// assert!(matches!(step, Step::Pop));
    /// ```
    pub const fn new(dt: Duration, elapsed: Duration) -> Self {
        Self { dt, elapsed }
    }
}
