//! Open lists: the [`OpenList`] trait, three queues, and a default that picks among them.
//!
//! | List | Suits | An entry takes |
//! |---|---|---|
//! | [`BucketQueue`] | Whole priorities under 256 | Four bytes |
//! | [`RadixHeap`] | Priorities that have a [`sort_key`](crate::Cost::sort_key) and mostly rise | Two costs and four bytes |
//! | [`BinaryHeap`] | Any priorities | The same |
//! | [`DefaultOpenList`] | Any priorities, each in the queue that suits it | |
//!
//! All give the lowest priority first, then the lowest estimate, then the newest node. Each has two
//! type parameters: the priority's, and the estimate's if that is another.

mod buckets;
mod default;
mod heap;
mod list;
mod radix;
mod stacks;

pub use buckets::BucketQueue;
pub use default::DefaultOpenList;
pub use heap::BinaryHeap;
pub use list::{OpenList, Queued};
pub use radix::RadixHeap;
