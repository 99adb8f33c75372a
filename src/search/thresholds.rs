//! The sizes at which a search changes from one way of working to another.

/// Tests lower these, so that small problems run the same code as large ones.
#[derive(Debug)]
pub(crate) struct Thresholds {
    /// The slots of a new hash index.
    pub(crate) first_slots: usize,
    /// A dense index is used once its array is at most this many times the size of the hash index.
    pub(crate) dense_ratio: usize,
    /// The number of nodes at which lookups begin to miss the cache, so that it pays to expand in
    /// batches.
    pub(crate) batch_from: usize,
    /// The size of a batch while estimates are falling.
    pub(crate) least_batch: usize,
    /// The children of a batch that may wait to be relaxed.
    pub(crate) most_pending: usize,
    /// Iterative deepening samples one expansion in this many.
    pub(crate) sample_interval: u32,
    /// The number of samples after which it no longer compares a child with its whole path.
    pub(crate) samples_checking_paths: usize,
    /// The depth beyond which it keeps a table of states.
    pub(crate) too_deep: usize,
    /// The number of open nodes at which a graph search is shared out among threads.
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) share_from: usize,
    /// With less work than this for each partition, one thread runs the round for all.
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) narrow_below: usize,
    /// The most nodes that a partition expands between two exchanges.
    #[cfg_attr(not(any(feature = "parallel", feature = "distributed")), allow(dead_code))]
    pub(crate) round: usize,
    /// The buckets of a layer on disk: a power of two, up to 256.
    #[cfg_attr(not(feature = "disk"), allow(dead_code))]
    pub(crate) buckets: usize,
    /// The expected expansions of an iteration from which it pays to try a beam first.
    #[cfg_attr(not(feature = "tables"), allow(dead_code))]
    pub(crate) beam_from: u64,
    /// The same for trying out pattern databases. A trial runs `trial_iterations_below` iterations
    /// lower.
    #[cfg_attr(not(feature = "tables"), allow(dead_code))]
    pub(crate) trials_from: u64,
    #[cfg_attr(not(feature = "tables"), allow(dead_code))]
    pub(crate) trial_iterations_below: u32,
}

impl Thresholds {
    pub(crate) const MEASURED: &Self = &Self {
        first_slots: 256,
        dense_ratio: 32,
        batch_from: 1 << 15,
        least_batch: 1,
        most_pending: 1024,
        sample_interval: 64,
        samples_checking_paths: 16,
        too_deep: 512,
        share_from: 1 << 14,
        narrow_below: 128,
        round: 1 << 11,
        buckets: 256,
        beam_from: 1 << 25,
        trials_from: 1 << 21,
        trial_iterations_below: 4,
    };

    #[cfg(feature = "proptest")]
    pub(crate) const LOW: &Self = &Self {
        first_slots: 8,
        dense_ratio: 1,
        batch_from: 2,
        least_batch: 4,
        most_pending: 6,
        sample_interval: 2,
        samples_checking_paths: 2,
        too_deep: 6,
        share_from: 3,
        narrow_below: 1,
        round: 3,
        buckets: 2,
        beam_from: 0,
        trials_from: 0,
        trial_iterations_below: 1,
    };
}
