//! What the flow remembers about the update from one stage to the next.

use super::Failure;

/// How the update has gone so far.
#[derive(Debug)]
pub(super) struct UpdateState<E> {
    /// Whether the game updates at all. The first tick asks the host.
    pub is_enabled: bool,
    /// The size of the planned download, in bytes.
    pub download_size: u64,
    /// Why the game goes on without the newest release, if it does.
    ///
    /// While an update stage runs, only one reason is possible: the player has declined a newer
    /// app, and the flow is completing the installed release.
    pub offline: Option<Failure<E>>,
    /// Whether a failed load may run the update again without asking the player. It may do so
    /// once, and only before the first scene.
    pub may_repair: bool,
}

impl<E> UpdateState<E> {
    pub fn new() -> Self {
        Self {
            is_enabled: false,
            download_size: 0,
            offline: None,
            may_repair: true,
        }
    }

    /// Whether the player has declined a newer app, and the flow is downloading what the installed
    /// release lacks. Ask only before `Preload`: from then on, `offline` can hold other reasons.
    pub fn is_completing_installed(&self) -> bool {
        self.offline.is_some()
    }
}
