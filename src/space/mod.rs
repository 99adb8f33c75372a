//! The states that a search has seen: [`SearchSpace`], on which graph searches are written.
//!
//! | To | Call |
//! |---|---|
//! | Begin | [`new`](SearchSpace::new), then [`start`](SearchSpace::start) |
//! | Expand one node at a time | [`next_open`](SearchSpace::next_open), [`expand`](SearchSpace::expand) |
//! | Expand in batches, which is faster in large searches | [`next_batch`](SearchSpace::next_batch), [`expand_batch`](SearchSpace::expand_batch) |
//! | Put work of your own between the two halves of an expansion | [`generate`](SearchSpace::generate) or [`offer`](SearchSpace::offer), then [`relax`](SearchSpace::relax) |
//! | Batch a uniform-cost search whose costs seldom tie | [`extend_batch`](SearchSpace::extend_batch), [`generate_cheapest`](SearchSpace::generate_cheapest) |
//! | Take in children that another thread made | [`adopt`](SearchSpace::adopt) |
//! | Decide what becomes of a child | The methods of [`Child`] |
//! | End | [`conclude`](SearchSpace::conclude), then [`release`](SearchSpace::release) |

mod adopting;
mod arrived;
mod batch_size;
mod child;
mod expanding;
mod search_space;
mod taking;

pub use crate::store::NodeId;
pub use adopting::Foreign;
pub use child::Child;
pub use search_space::SearchSpace;
