//! Lists for a thread's band, whose memory goes back to the system.
//!
//! glibc serves a block below 32 MB from a heap of the asking thread. A list that grows there leaves
//! holes that no other thread can use. A larger block gets pages of its own, and keeps them as it
//! shrinks and grows.

const MAPPED_BYTES: usize = 33 << 20;

/// An empty list. If the work has only one band, it is an ordinary one.
pub(super) fn band_list<T>(bands: usize) -> Vec<T> {
    if bands == 1 {
        return Vec::new();
    }
    let mut list = Vec::with_capacity(MAPPED_BYTES / size_of::<T>());
    list.shrink_to(1);
    list
}
