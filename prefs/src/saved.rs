//! What a save tells the game.

use crate::slot::Slot;

/// What a save met on its way. As a rule that is nothing, and a game can ignore it.
///
/// ```
/// # let mut prefs = sortie_prefs::Prefs::in_memory();
/// let saved = prefs.save()?;
/// if let Some(copy) = saved.conflict {
///     println!("Another device had saved too. Its game is kept as {}.", copy.path().display());
/// }
/// # Ok::<(), sortie_prefs::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The save replaced what another device or program had put there. That is kept in this copy.
    pub conflict: Option<Slot>,
    /// The save overwrote a value whose last load had failed or dropped fields. The prefs as they
    /// were before are kept in this copy.
    pub backup: Option<Slot>,
    /// The game had only set keys to the values they had, and a sound save from elsewhere has taken
    /// the place of its own. That one was left alone, and nothing was written.
    pub left_other_save: bool,
}
