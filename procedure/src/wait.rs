//! Futures in a frame loop.

use alloc::boxed::Box;
use core::{
    fmt,
    pin::Pin,
    task::{Context, Poll, Waker},
};

use sync_wrapper::SyncWrapper;

/// A future that a state polls once a tick, with no executor. Dropping it cancels the future.
///
/// A future that needs a runtime's reactor, such as a Tokio socket, must be spawned on that
/// runtime: wait for its handle.
///
/// ```
/// let mut answer = sortie_procedure::Wait::new(async { 6 * 7 });
/// assert_eq!(answer.poll(), Some(42));
/// assert!(answer.is_done());
/// ```
#[doc(alias = "Coroutine", alias = "WaitUntil", alias = "AsyncOperation")]
#[must_use = "dropping a `Wait` cancels its future"]
pub struct Wait<T, F: Future<Output = T> + ?Sized = dyn Future<Output = T> + Send> {
    /// `None` once the output has been given. The wrapper allows only `&mut` access, which makes
    /// `Wait` `Sync` even when the future is not.
    future: Option<SyncWrapper<Pin<Box<F>>>>,
}

/// A [`Wait`] for a future that is not `Send`, as a browser's are. [`Wait::local`] makes one.
pub type LocalWait<T> = Wait<T, dyn Future<Output = T>>;

impl<T> Wait<T> {
    /// Holds `future`, which first runs at the first [`poll`](Self::poll).
    pub fn new(future: impl Future<Output = T> + Send + 'static) -> Self {
        Self::pinned(Box::pin(future))
    }
}

impl<T> LocalWait<T> {
    /// As [`Wait::new`], for a future that must stay on its thread.
    pub fn local(future: impl Future<Output = T> + 'static) -> Self {
        Self::pinned(Box::pin(future))
    }
}

impl<T, F: Future<Output = T> + ?Sized> Wait<T, F> {
    fn pinned(future: Pin<Box<F>>) -> Self {
        Self {
            future: Some(SyncWrapper::new(future)),
        }
    }

    /// Polls the future. Gives its output once, and `None` before and after that.
    pub fn poll(&mut self) -> Option<T> {
        let wrapper = self.future.as_mut()?;
        let future = wrapper.get_mut().as_mut();

        // Nothing needs waking, because the next tick polls again anyway.
        let mut context = Context::from_waker(Waker::noop());
        match future.poll(&mut context) {
            Poll::Pending => None,
            Poll::Ready(output) => {
                self.future = None;
                Some(output)
            }
        }
    }

    /// Whether the output has been given.
    pub fn is_done(&self) -> bool {
        self.future.is_none()
    }
}

impl<T, F: Future<Output = T> + ?Sized> fmt::Debug for Wait<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let done = self.is_done();
        f.debug_struct("Wait").field("done", &done).finish()
    }
}
