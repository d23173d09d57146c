//! Loads that run side by side, and add up to one progress.

use super::{Host, Poll, Polled};

#[derive(Clone, Debug, Default)]
pub(super) struct Load {
    done: u64,
    /// 0 while the size is not known.
    total: u64,
    finished: bool,
}

/// Polls every load that is not finished. The total is known once every load's is.
pub(super) fn poll<H: Host>(loads: &mut [Load], host: &mut H) -> Polled<(), H::Error> {
    let numbered = loads.iter_mut().enumerate();
    for (index, load) in numbered.filter(|(_, load)| !load.finished) {
        match host.preload(index)? {
            Poll::Pending { done, total } => (load.done, load.total) = (done, total),
            Poll::Done(()) => {
                // At least 1, so that finishing a load of unknown size is progress.
                let size = load.total.max(load.done).max(1);
                (load.done, load.total, load.finished) = (size, size, true);
            }
        }
    }
    if loads.iter().all(|load| load.finished) {
        return Ok(Poll::Done(()));
    }
    let sum = |part: fn(&Load) -> u64| loads.iter().map(part).fold(0, u64::saturating_add);
    let done = sum(|load| load.done);
    let total = match loads.iter().all(|load| load.total > 0) {
        true => sum(|load| load.total.max(load.done)),
        false => 0,
    };
    Ok(Poll::Pending { done, total })
}
