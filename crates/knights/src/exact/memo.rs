//! What the operations on diagrams remember, so that they visit no pair of nodes twice.

use super::diagram::Edge;

/// 16 MB.
const MOST_BUCKETS: usize = 1 << 18;

/// A hash: the product with 2^64 over the golden ratio, folded in half.
pub(super) fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// Every sum of two nodes. Key 0 marks a free slot.
#[derive(Default)]
pub(super) struct Sums {
    slots: Vec<(u64, Edge)>,
    len: usize,
}

impl Sums {
    pub fn reset(&mut self, expected: usize) {
        self.slots.clear();
        self.slots.resize((2 * expected).next_power_of_two(), (0, Edge::IMPOSSIBLE));
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn slot(&self, key: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = mix(key) as usize & mask;
        while self.slots[slot].0 != key && self.slots[slot].0 != 0 {
            slot = (slot + 1) & mask;
        }
        slot
    }

    pub fn get(&self, key: u64) -> Option<Edge> {
        let (found, edge) = self.slots[self.slot(key)];
        (found == key).then_some(edge)
    }

    pub fn insert(&mut self, key: u64, edge: Edge) {
        self.len += 1;
        if 3 * self.len > 2 * self.slots.len() {
            let larger = vec![(0, Edge::IMPOSSIBLE); 2 * self.slots.len()];
            for old in std::mem::replace(&mut self.slots, larger) {
                if old.0 != 0 {
                    let slot = self.slot(old.0);
                    self.slots[slot] = old;
                }
            }
        }
        let slot = self.slot(key);
        self.slots[slot] = (key, edge);
    }
}

/// Asks for the greater of node `low`, and node `high` plus `lead`.
#[derive(Clone, Copy)]
pub(super) struct MaxQuery {
    pub low: u32,
    pub high: u32,
    pub lead: i16,
}

impl MaxQuery {
    fn pair(self) -> u64 {
        u64::from(self.low) << 24 | u64::from(self.high)
    }
}

/// One cache line of queries, each as its pair and then its lead, the newest first.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([(u64, Edge); 4]);

const EMPTY_BUCKET: Bucket = Bucket([(0, Edge::IMPOSSIBLE); 4]);

/// Recent maxima. There can be thirty for each node that is made, too many to keep them all.
#[derive(Default)]
pub(super) struct Maxima {
    buckets: Vec<Bucket>,
    inserted: usize,
}

impl Maxima {
    pub fn reset(&mut self, expected: usize) {
        self.buckets.clear();
        self.buckets.resize((expected / 2).next_power_of_two().min(MOST_BUCKETS), EMPTY_BUCKET);
        self.inserted = 0;
    }

    fn bucket(&self, pair: u64) -> usize {
        mix(pair) as usize & (self.buckets.len() - 1)
    }

    /// A node that won in every state still wins when its rival falls further behind.
    pub fn get(&self, query: MaxQuery) -> Option<Edge> {
        let Bucket(entries) = &self.buckets[self.bucket(query.pair())];
        for &(key, max) in entries.iter().filter(|entry| entry.0 >> 16 == query.pair()) {
            let lead = key as i16;
            if query.lead == lead || query.lead < lead && max == Edge::to(query.low) {
                return Some(max);
            }
            if query.lead > lead && max == Edge::to(query.high).plus(lead.into()) {
                return Some(Edge::to(query.high).plus(query.lead.into()));
            }
        }
        None
    }

    pub fn insert(&mut self, query: MaxQuery, max: Edge) {
        self.inserted += 1;
        let len = self.buckets.len();
        if self.inserted > 2 * len && len < MOST_BUCKETS {
            // Each entry is then in its right bucket, and also in a wrong one until it is pushed out.
            self.buckets.extend_from_within(..);
        }
        let bucket = self.bucket(query.pair());
        let Bucket(entries) = &mut self.buckets[bucket];
        let key = query.pair() << 16 | u64::from(query.lead as u16);
        *entries = [(key, max), entries[0], entries[1], entries[2]];
    }
}
