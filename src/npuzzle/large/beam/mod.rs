//! Beam search under a learned evaluation. The program in `examples/trainer/` compiles these files too.

pub mod cells;
pub mod features;
pub mod scorer;
pub mod search;
pub mod weights;
