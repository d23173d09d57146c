//! Futures, polled by hand.

use std::{future, rc::Rc, sync::Arc, sync::mpsc, task::Poll};

use sortie_procedure::Wait;

#[test]
fn the_output_is_given_once() {
    // A receiver is not `Sync`.
    let (send, receive) = mpsc::channel();
    let mut wait = Wait::new(future::poll_fn(move |context| {
        context.waker().wake_by_ref();
        receive.try_recv().map_or(Poll::Pending, Poll::Ready)
    }));
    let idle = allocation_counter::measure(|| assert_eq!(wait.poll(), None));
    assert_eq!(idle.count_total, 0);
    assert!(!wait.is_done());
    send.send(7).unwrap();
    assert_eq!(wait.poll(), Some(7));
    assert_eq!(wait.poll(), None);
    assert!(wait.is_done());
}

#[test]
fn dropping_cancels_the_future() {
    let job = Arc::new(());
    let held = Arc::clone(&job);
    let mut wait = Wait::new(async move {
        future::pending::<()>().await;
        drop(held);
    });
    assert_eq!(wait.poll(), None);
    assert_eq!(Arc::strong_count(&job), 2);
    drop(wait);
    assert_eq!(Arc::strong_count(&job), 1);
}

#[test]
fn a_future_need_not_be_send() {
    let answer = Rc::new(7);
    assert_eq!(Wait::local(async move { *answer }).poll(), Some(7));
}
