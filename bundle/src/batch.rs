//! Cutting a list of work into runs of about one size.

/// Runs of `items` that weigh at most `max_weight` each. An item that weighs more is a run of its own.
pub(crate) fn batches<T>(
    items: &[T],
    max_weight: usize,
    weight: impl Fn(&T) -> usize,
) -> impl Iterator<Item = &[T]> {
    let mut batches = Vec::new();
    let mut start = 0;
    let mut total = 0;
    for (nth, item) in items.iter().enumerate() {
        if nth > start && total + weight(item) > max_weight {
            batches.push(&items[start..nth]);
            start = nth;
            total = 0;
        }
        total += weight(item);
    }
    if start < items.len() {
        batches.push(&items[start..]);
    }
    batches.into_iter()
}
