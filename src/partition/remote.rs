//! Children and standings as bytes, so that partitions of nodes can lie in different processes.

use std::cell::RefCell;

use super::encode::{Encode, lossy};
use super::exchange::{Note, Post};
use super::nodes::{Address, Message, Standing};
use super::transport::{Transport, garbled};
use super::wire::Wire;
use crate::error::SearchError;
use crate::space::Foreign;

/// A child is its state, `g`, `h` and its parent's address. Its action is found again at the end.
pub(super) struct Remote<'a, P> {
    problem: &'a P,
    transport: &'a dyn Transport,
    parcels: RefCell<Vec<Vec<u8>>>,
}

impl<'a, P: Encode<Cost: Wire>> Remote<'a, P> {
    pub(super) fn new(problem: &'a P, transport: &'a dyn Transport) -> Self {
        Self { problem, transport, parcels: RefCell::new(vec![Vec::new(); transport.ranks()]) }
    }

    /// Returns whether the first child's state survives the journey.
    fn pack(&self, children: &mut Vec<Message<P>>, parcel: &mut Vec<u8>) -> bool {
        let (len, mut is_faithful) = (self.problem.encoded_len(), true);
        parcel.clear();
        for Foreign { state, g, h, origin, .. } in children.drain(..) {
            let start = parcel.len();
            parcel.resize(start + len, 0);
            self.problem.encode(&state, &mut parcel[start..]);
            is_faithful &= start > 0 || self.problem.decode(parcel) == state;
            (g, h, origin).write(parcel);
        }
        is_faithful
    }

    fn unpack(&self, mut parcel: &[u8], children: &mut Vec<Message<P>>) -> Option<()> {
        let len = self.problem.encoded_len();
        while !parcel.is_empty() {
            let state = self.problem.decode(parcel.split_off(..len)?);
            let (g, h, origin) = Wire::read(&mut parcel)?;
            children.push(Foreign { state, action: None, g, h, origin });
        }
        Some(())
    }
}

impl<P: Encode<Cost: Wire>> Post<Message<P>, Standing<P::Cost>> for Remote<'_, P> {
    fn exchange(
        &self,
        mail: &mut [Vec<Message<P>>],
        mut note: Note<Standing<P::Cost>>,
    ) -> Result<Vec<Note<Standing<P::Cost>>>, SearchError> {
        let parcels = &mut *self.parcels.borrow_mut();
        for (rank, (children, parcel)) in mail.iter_mut().zip(&mut *parcels).enumerate() {
            if rank != self.transport.rank() && !self.pack(children, parcel) {
                note = Err(lossy());
            }
        }
        let notes = Post::exchange(self.transport, parcels, note)?;
        for (parcel, children) in parcels.iter().zip(mail) {
            self.unpack(parcel, children).ok_or_else(garbled)?;
        }
        Ok(notes)
    }
}

impl Wire for Address {
    #[inline]
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.partition, self.node).write(bytes);
    }
    #[inline]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Wire::read(bytes).map(|(partition, node)| Self { partition, node })
    }
}

impl<C: Wire + Copy> Wire for Standing<C> {
    fn write(&self, bytes: &mut Vec<u8>) {
        ((self.is_active, self.is_settled, self.waiting), self.least_f, self.best).write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let ((is_active, is_settled, waiting), least_f, best) = Wire::read(bytes)?;
        Some(Self { is_active, is_settled, waiting, least_f, best })
    }
}
