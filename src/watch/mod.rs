//! Recording a search, to draw it.

mod dot;
mod tree;

pub use tree::SearchTree;
