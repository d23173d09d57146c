//! States that each have a type of their own.

use alloc::boxed::Box;
use core::{any::type_name, fmt};

use crate::{Procedure, Step, Tick};

/// Holds any state whose context is `C`, so that each state can have a type of its own in place of
/// one enum. Each new state that holds data is one allocation. `Debug` prints the name of its type.
///
/// ```
/// use sortie_procedure::{Boxed, Machine, Procedure, Step, Tick};
///
/// struct Game { score: u32 }
/// struct Menu;
/// struct Level { points: u32 }
///
/// impl Procedure<Game, Boxed<Game>> for Menu {
///     fn update(&mut self, _: &mut Game, _: Tick) -> Step<Boxed<Game>> {
///         Step::Go(Boxed::new(Level { points: 5 }))
///     }
/// }
///
/// impl Procedure<Game, Boxed<Game>> for Level {
///     fn update(&mut self, game: &mut Game, _: Tick) -> Step<Boxed<Game>> {
///         game.score += self.points;
///         Step::Exit
///     }
/// }
///
/// let mut game = Game { score: 0 };
/// let mut machine = Machine::start(Boxed::new(Menu), &mut game);
/// while machine.state().is_some() {
///     machine.tick(&mut game, std::time::Duration::from_millis(16));
/// }
/// assert_eq!(game.score, 5);
/// ```
///
/// `Boxed<C>` names its context. If your context borrows, write the same wrapper around
/// `Box<dyn for<'w> Procedure<Game<'w>, YourWrapper>>`.
pub struct Boxed<C: ?Sized> {
    state: Box<dyn Procedure<C, Self> + Send + Sync>,
    name: &'static str,
}

impl<C: ?Sized> Boxed<C> {
    /// Boxes `state`.
    pub fn new<P: Procedure<C, Self> + Send + Sync + 'static>(state: P) -> Self {
        Self {
            state: Box::new(state),
            name: type_name::<P>(),
        }
    }
}

impl<C: ?Sized> Procedure<C> for Boxed<C> {
    fn enter(&mut self, context: &mut C) -> Step<Self> {
        self.state.enter(context)
    }

    fn update(&mut self, context: &mut C, tick: Tick) -> Step<Self> {
        self.state.update(context, tick)
    }

    fn resume(&mut self, context: &mut C, popped: Self) -> Step<Self> {
        self.state.resume(context, popped)
    }

    fn loaded(&mut self, context: &mut C) {
        self.state.loaded(context);
    }

    fn leave(&mut self, context: &mut C, next: Option<&Self>) {
        self.state.leave(context, next);
    }
}

impl<C: ?Sized> fmt::Debug for Boxed<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
