//! The library's private files that the trainer shares, under the paths that they have there.
#![allow(dead_code, reason = "the trainer uses only part of them")]

#[path = "../../src/bits.rs"]
pub mod bits;

pub mod error {
    pub use statewalk::StopReason;
}

pub mod platform {
    /// The trainer's narrow beams stay in the cache.
    pub fn prefetch<T>(_: &T) {}
}

#[path = "../../src/npuzzle"]
pub mod npuzzle {
    pub mod split_mix;

    pub mod moves {
        pub use statewalk::npuzzle::Move;
    }

    pub mod puzzle {
        pub use statewalk::npuzzle::NPuzzle;
    }

    pub mod large {
        pub mod beam;
        pub mod permutation;
        pub mod point;
    }
}
