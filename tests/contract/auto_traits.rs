//! Which types cross threads. Users come to rely on that, and a private field can take it away.

use std::error::Error;

use statewalk::npuzzle::{self, Board, Manhattan, Move, NPuzzle};
use statewalk::{
    CancelToken, Limits, OptimalSolutions, Report, Resumable, SearchError, SearchTree, VerifyError,
    Worker, Workspace, compare,
};

const fn crosses_threads<T: Send + Sync + 'static>() {}
const fn is_an_error<T: Error + Clone + PartialEq + Send + Sync + 'static>() {}

const _: () = {
    crosses_threads::<(CancelToken, Limits, Worker, compare::Results)>();
    crosses_threads::<(NPuzzle, npuzzle::RandomBoards, npuzzle::Shortener, npuzzle::Shortened)>();
    crosses_threads::<OptimalSolutions<Board, Move, u32>>();
    crosses_threads::<Report<Board, Move, u32>>();
    crosses_threads::<Resumable<NPuzzle, Manhattan>>();
    crosses_threads::<SearchTree<Board, Move, u32>>();
    crosses_threads::<Workspace<Board, Move, u32>>();

    is_an_error::<SearchError>();
    is_an_error::<VerifyError>();
    is_an_error::<npuzzle::BoardError>();
    is_an_error::<npuzzle::IllegalMove>();
    is_an_error::<npuzzle::ParseError>();
};

#[cfg(feature = "tables")]
const _: () = {
    crosses_threads::<(npuzzle::Optimal, npuzzle::PatternDatabase, npuzzle::TableCache)>();
    is_an_error::<npuzzle::TableError>();
};

#[cfg(feature = "proptest")]
const _: () = is_an_error::<statewalk::testing::Failure<Board>>();
