//! The growable array that all large structures use.

use std::alloc::Layout;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ops::{Deref, DerefMut};
use std::{ptr, slice};

use super::allocation::Allocation;
use crate::error::StopReason;

/// Like `Vec`, but on huge pages once large, growing in steps small enough for a memory limit, and
/// returning [`StopReason::Memory`] where `Vec` would abort.
pub(crate) struct Block<T> {
    /// It is aligned for `T`, and the first `len` of its `capacity` items are initialised.
    memory: Allocation,
    len: usize,
    capacity: usize,
    owns: PhantomData<T>,
}

/// Types for which all-zero bytes are a value.
///
/// # Safety
///
/// All-zero bytes must be a valid value of the type.
pub(crate) unsafe trait Zeroable {}
// SAFETY: integers, and arrays of them, take any bytes.
unsafe impl Zeroable for u8 {}
unsafe impl Zeroable for u16 {}
unsafe impl Zeroable for u32 {}
unsafe impl Zeroable for u64 {}
unsafe impl<T: Zeroable, const N: usize> Zeroable for [T; N] {}

impl<T> Block<T> {
    #[inline]
    pub(crate) const fn new() -> Self {
        let capacity = if size_of::<T>() == 0 { usize::MAX } else { 0 };
        Self { memory: Allocation::empty::<T>(), len: 0, capacity, owns: PhantomData }
    }

    /// `len` zeros. Large blocks get their pages only as they are touched.
    pub(crate) fn zeroed(len: usize) -> Result<Self, StopReason>
    where
        T: Zeroable,
    {
        if len == 0 {
            return Ok(Self::new());
        }
        let layout = Layout::array::<T>(len).map_err(|_| StopReason::Memory)?;
        Ok(Self { memory: Allocation::zeroed(layout)?, len, capacity: len, owns: PhantomData })
    }

    /// Drops the items, and exchanges this block's memory for `other` if that can hold a `T`.
    pub(crate) fn swap_memory(&mut self, other: &mut Allocation) {
        self.clear();
        if size_of::<T>() > 0 && other.align() >= align_of::<T>() {
            mem::swap(&mut self.memory, other);
            self.capacity = self.bytes() / size_of::<T>();
        }
    }

    /// Drops the items, and gives up the memory.
    pub(crate) fn take_memory(&mut self) -> Allocation {
        let mut memory = Allocation::empty::<T>();
        self.swap_memory(&mut memory);
        memory
    }

    /// The memory held, used or not.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// Makes room for one more item at least, and returns how many fit in all.
    #[inline]
    pub(crate) fn make_room(&mut self) -> Result<usize, StopReason> {
        if size_of::<T>() > 0 && self.len == self.capacity {
            self.memory.grow(size_of::<T>())?;
            self.capacity = self.bytes() / size_of::<T>();
        }
        Ok(self.capacity)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), StopReason> {
        self.make_room()?;
        // SAFETY: `len` is below `capacity`, and that place holds no item.
        unsafe { self.start().add(self.len).write(item) };
        self.len += 1;
        Ok(())
    }

    /// Replaces the item at `index`, or appends one if `index` is the length.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, item: T) -> Result<(), StopReason> {
        if index == self.len {
            return self.push(item);
        }
        self[index] = item;
        Ok(())
    }

    /// As [`push`](Self::push), for one of many blocks whose memory is summed in `total_bytes`.
    #[inline]
    pub(crate) fn push_counting(
        &mut self,
        item: T,
        total_bytes: &mut usize,
    ) -> Result<(), StopReason> {
        if self.len == self.capacity {
            let before = self.bytes();
            self.make_room()?;
            *total_bytes += self.bytes() - before;
        }
        // There are too many such blocks for the hardware to follow them all.
        self.prefetch(self.len + 128_usize.div_ceil(size_of::<T>().max(1)));
        self.push(item)
    }

    /// Starts loading the item at `index`, which need not exist.
    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        super::prefetch_address(self.start().wrapping_add(index));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: that place held the last item, which the block no longer counts as its own.
        Some(unsafe { self.start().add(self.len).read() })
    }

    /// Drops the items and keeps the memory.
    #[inline]
    pub(crate) fn clear(&mut self) {
        let items = ptr::from_mut::<[T]>(self);
        self.len = 0;
        // SAFETY: the items are initialised, and the block no longer counts them as its own.
        unsafe { items.drop_in_place() };
    }

    #[inline]
    fn start(&self) -> *mut T {
        self.memory.start().cast()
    }
}

impl<T> Default for Block<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for Block<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A first-in, first-out queue that is emptied before it is filled again. Unlike `Vec::drain`, taking
/// an item leaves nothing borrowed, and unlike `VecDeque`, it needs no arithmetic to wrap around.
pub(crate) struct Buffer<T> {
    /// The items before `first` have been taken.
    block: Block<MaybeUninit<T>>,
    first: usize,
    owns: PhantomData<T>,
}

impl<T> Buffer<T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), StopReason> {
        self.block.push(MaybeUninit::new(item))
    }

    /// Moves up to `most` of `items` here. Passing each through an `Option` would split its copy into
    /// overlapping parts, which stalls the processor.
    #[cfg(any(feature = "parallel", feature = "distributed"))]
    #[inline]
    pub(crate) fn extend(
        &mut self,
        items: &mut std::vec::Drain<'_, T>,
        most: usize,
    ) -> Result<(), StopReason> {
        for _ in 0..most.min(items.len()) {
            // The later items may still be in another core's cache.
            super::prefetch_address(items.as_slice().as_ptr().wrapping_add(most));
            // SAFETY: there is a next item. It is forgotten below if its copy is kept, and a
            // `MaybeUninit` that is not kept drops nothing, so the item has one owner.
            self.block
                .push(unsafe { items.as_slice().as_ptr().cast::<MaybeUninit<T>>().read() })?;
            mem::forget(items.next());
        }
        Ok(())
    }

    /// Takes the oldest item. Once it has returned `None`, its memory is used again.
    #[inline]
    pub(crate) fn take(&mut self) -> Option<T> {
        let Some(item) = self.block.get(self.first) else {
            (self.block.len, self.first) = (0, 0);
            return None;
        };
        self.first += 1;
        // SAFETY: the item is initialised, and now lies before `first`, so it is not read again.
        Some(unsafe { item.assume_init_read() })
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        while self.take().is_some() {}
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.block.bytes()
    }
}

impl<T> Default for Buffer<T> {
    #[inline]
    fn default() -> Self {
        Self { block: Block::new(), first: 0, owns: PhantomData }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let len = self.block.len - self.first;
        // SAFETY: the items from `first` on are initialised.
        unsafe { slice::from_raw_parts(self.block.start().add(self.first).cast(), len) }
    }
}

impl<T> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn items_survive_every_kind_of_growth() {
        let mut block = Block::new();
        for item in 0..2_000_000_u64 {
            block.push(item).unwrap();
        }
        assert!(block.iter().copied().eq(0..2_000_000));
        assert!(block.bytes() <= 18_000_000);
        assert_eq!(block.pop(), Some(1_999_999));
    }

    #[test]
    fn items_are_dropped_once() {
        let counted = Rc::new(());
        let mut block = Block::new();
        for _ in 0..1000 {
            block.push(Rc::clone(&counted)).unwrap();
        }
        block.pop();
        assert_eq!(Rc::strong_count(&counted), 1000);
        drop(block);
        assert_eq!(Rc::strong_count(&counted), 1);
    }

    #[test]
    fn a_buffer_gives_its_items_in_order_and_drops_the_rest() {
        let (counted, mut buffer) = (Rc::new(()), Buffer::default());
        (0..100).for_each(|item| buffer.push((item, Rc::clone(&counted))).unwrap());
        assert!((0..40).all(|item| buffer.take().unwrap().0 == item));
        assert_eq!((buffer[0].0, buffer.len(), Rc::strong_count(&counted)), (40, 60, 61));
        drop(buffer);
        assert_eq!(Rc::strong_count(&counted), 1);
    }

    #[test]
    fn zeroed_is_zero_or_refused() {
        for len in [0, 1, 1000, 3 << 20] {
            assert_eq!(*Block::<u32>::zeroed(len).unwrap(), vec![0; len]);
        }
        for len in [usize::MAX, usize::MAX / 8] {
            assert_eq!(Block::<u32>::zeroed(len).err(), Some(StopReason::Memory));
        }
    }
}
