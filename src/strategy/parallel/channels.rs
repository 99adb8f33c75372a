//! The post between threads: a channel from each to each.

use std::sync::mpsc::{self, Receiver, Sender};
use std::{mem, thread};

use crate::error::{SearchError, StopReason};
use crate::partition::{Note, Post};

type Parcel<T, N> = (Vec<T>, Note<N>);

/// One thread's ends. A panic drops them, so that no other thread waits for it.
pub(super) struct Channels<T, N> {
    to: Vec<Sender<Parcel<T, N>>>,
    from: Vec<Receiver<Parcel<T, N>>>,
}

impl<T, N> Channels<T, N> {
    pub(super) fn connect(count: usize) -> Vec<Self> {
        let mut all = Vec::from_iter((0..count).map(|_| Self { to: Vec::new(), from: Vec::new() }));
        for pair in 0..count * count {
            let (sender, receiver) = mpsc::channel();
            all[pair / count].to.push(sender);
            all[pair % count].from.push(receiver);
        }
        all
    }
}

impl<T, N: Clone> Post<T, N> for Channels<T, N> {
    fn exchange(&self, mail: &mut [Vec<T>], note: Note<N>) -> Result<Vec<Note<N>>, SearchError> {
        for (sender, items) in self.to.iter().zip(&mut *mail) {
            // If that thread is gone, receiving from it fails too.
            let _ = sender.send((mem::take(items), note.clone()));
        }
        let receive = |(receiver, items): (_, &mut Vec<T>)| {
            let (came, note) = wait(receiver).ok_or(StopReason::Cancelled)?;
            *items = came;
            Ok(note)
        };
        self.from.iter().zip(mail).map(receive).collect()
    }
}

/// Most waits are shorter than it takes to wake a thread that has gone to sleep.
fn wait<T>(receiver: &Receiver<T>) -> Option<T> {
    let soon = (0..500).find_map(|_| receiver.try_recv().inspect_err(|_| thread::yield_now()).ok());
    soon.or_else(|| receiver.recv().ok())
}
