//! Searches over partitions: on threads, on disk and on ranks.

mod disk;
mod distributed;
#[path = "../../support/ranks.rs"]
mod ranks;
mod results;
mod threads;

use statewalk::testing::as_if_large;
use statewalk::{Cost, Encode, Limits};

use crate::graph::Graph;

/// Two bytes, so larger graphs do not come back whole.
impl<C: Cost> Encode for Graph<C> {
    fn name(&self) -> String {
        format!("a graph of {} states", self.len())
    }
    fn encoded_len(&self) -> usize {
        2
    }
    fn encode(&self, &state: &usize, bytes: &mut [u8]) {
        assert_eq!(bytes, [0, 0]);
        bytes.copy_from_slice(&(state as u16).to_le_bytes());
    }
    fn decode(&self, bytes: &[u8]) -> usize {
        u16::from_le_bytes([bytes[0], bytes[1]]).into()
    }
}

fn large() -> Limits {
    as_if_large(Limits::new())
}

/// The states at each depth, worked out without the library.
fn layers(graph: &Graph) -> Vec<u64> {
    let mut counts = Vec::new();
    for depth in graph.map(|_| 1).distances().into_iter().flatten() {
        counts.resize(counts.len().max(depth as usize + 1), 0);
        counts[depth as usize] += 1;
    }
    counts
}
