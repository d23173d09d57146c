//! Why a copy is kept beside a slot, and what it is called.

#[derive(Clone, Copy)]
pub(crate) enum CopyKind {
    /// A save would have overwritten another program's prefs, or a value that was not read whole.
    Conflict,
    /// The slot was salvaged.
    Damaged,
}

impl CopyKind {
    pub(crate) const ALL: [Self; 2] = [Self::Conflict, Self::Damaged];

    /// A copy's name is the slot's, a dot, this label, and a number: `prefs.conflict-1`.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Conflict => "conflict-",
            Self::Damaged => "damaged-",
        }
    }
}
