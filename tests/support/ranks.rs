//! Ranks that are threads of this process, to try a distributed search on any number of them.
#![allow(dead_code, reason = "tests and benchmarks each use only part of this")]

use std::cell::Cell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{mem, thread};

use statewalk::SearchError;
use statewalk::partition::Transport;

#[derive(Default)]
pub struct Rank {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
    /// The bytes that it has sent to others, and its exchanges.
    pub sent: Cell<u64>,
    pub exchanges: Cell<u64>,
}

/// Runs `work` on each of `count` ranks, and returns what each gives.
pub fn on_ranks<T: Send>(count: usize, work: impl Fn(&Rank) -> T + Sync) -> Vec<T> {
    let mut ranks = Vec::from_iter((0..count).map(|rank| Rank { rank, ..Rank::default() }));
    for pair in 0..count * count {
        let (sender, receiver) = mpsc::channel();
        ranks[pair / count].to.push(sender);
        ranks[pair % count].from.push(receiver);
    }
    thread::scope(|scope| {
        let work = &work;
        let threads =
            Vec::from_iter(ranks.into_iter().map(|rank| scope.spawn(move || work(&rank))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

impl Transport for Rank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, messages: &mut [Vec<u8>]) -> Result<(), SearchError> {
        let bytes = messages.iter().map(Vec::len).sum::<usize>() - messages[self.rank].len();
        self.sent.set(self.sent.get() + bytes as u64);
        self.exchanges.set(self.exchanges.get() + 1);
        for (sender, message) in self.to.iter().zip(&mut *messages) {
            let _ = sender.send(mem::take(message));
        }
        for (receiver, message) in self.from.iter().zip(messages) {
            *message =
                receiver.recv().map_err(|_| SearchError::Unsupported("a rank is lost".into()))?;
        }
        Ok(())
    }
}
