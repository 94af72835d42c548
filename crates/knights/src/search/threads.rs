//! Fork and join.

/// Runs `job` on each item, on a thread each, and sums the work that they return.
pub(super) fn in_parallel<T: Send>(items: &mut [T], job: impl Fn(&mut T) -> u64 + Sync) -> u64 {
    match items {
        [] => 0,
        [only] => job(only),
        [first, others @ ..] => std::thread::scope(|scope| {
            let threads: Vec<_> = others.iter_mut().map(|item| scope.spawn(|| job(item))).collect();
            let work = job(first);
            work + threads
                .into_iter()
                .map(|thread| thread.join().expect("no job panics"))
                .sum::<u64>()
        }),
    }
}
