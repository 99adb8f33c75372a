//! Values as little-endian bytes, for files and for other processes.

use std::time::Duration;

use crate::error::{SearchError, StopReason};

/// A value that can be written as bytes. The costs of a saved
/// [`DistanceTable`](crate::DistanceTable) and of a distributed A* need this. Every built-in
/// [`Cost`](crate::Cost) implements it.
///
/// ```
/// # #[cfg(any(feature = "tables", feature = "distributed"))] {
/// use statewalk::Wire;
///
/// struct Cents(u64);
///
/// impl Wire for Cents {
///     fn write(&self, bytes: &mut Vec<u8>) {
///         self.0.write(bytes);
///     }
///     fn read(bytes: &mut &[u8]) -> Option<Self> {
///         u64::read(bytes).map(Cents)
///     }
/// }
///
/// let mut bytes = Vec::new();
/// Cents(5).write(&mut bytes);
/// assert_eq!(Cents::read(&mut &bytes[..]).map(|cents| cents.0), Some(5));
/// # }
/// ```
pub trait Wire: Sized {
    /// Appends this value to `bytes`.
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes a value from the front of `bytes`, if they begin with one.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! numbers {
    ($($number:ty => $written:ty),*) => {$(
        impl Wire for $number {
            #[inline]
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&(*self as $written).to_le_bytes());
            }
            #[inline]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let own = bytes.split_off(..size_of::<$written>())?.try_into().ok()?;
                <$written>::from_le_bytes(own).try_into().ok()
            }
        }
    )*};
    ($($number:ty)*) => { numbers!($($number => $number),*); };
}

numbers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);
numbers!(usize => u64, isize => i64);

macro_rules! tuple {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Wire),*> Wire for ($($part,)*) {
            #[inline]
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$index.write(bytes);)*
            }
            #[inline]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(($($part::read(bytes)?,)*))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);

impl Wire for Duration {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.as_secs(), self.subsec_nanos()).write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (seconds, nanos) = <(u64, u32)>::read(bytes)?;
        Self::from_secs(seconds).checked_add(Self::from_nanos(nanos.into()))
    }
}

impl Wire for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::read(bytes)? != 0)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        self.iter().for_each(|value| value.write(bytes));
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl Wire for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.as_bytes().to_vec().write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::read(bytes)?).ok()
    }
}

/// Every kind of error, with `text` as its message if it has one. An error is encoded as its index
/// here.
fn errors(text: &str) -> Vec<SearchError> {
    use {SearchError::*, StopReason::*};
    let stops = [Time, Expansions, Memory, Cost, Depth, Cancelled, Pruned].map(Stopped);
    let others = [NoSolution, CostOverflow, InvalidCost];
    let failed = Failed(crate::ProblemError::new(text));
    [&stops[..], &others, &[Unsupported(text.into()), Storage(text.into()), failed]].concat()
}

impl Wire for SearchError {
    fn write(&self, bytes: &mut Vec<u8>) {
        let text = self.to_string();
        (errors(&text).iter().position(|error| error == self), text).write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (kind, text) = <(Option<usize>, String)>::read(bytes)?;
        errors(&text).into_iter().nth(kind?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_whole_and_a_part_of_one_is_refused() {
        let value = (errors("why"), (Some(-1.5_f32), None::<u8>, usize::MAX), Duration::MAX);
        let mut bytes = Vec::new();
        value.write(&mut bytes);
        assert_eq!(Wire::read(&mut &bytes[..]).as_ref(), Some(&value));
        for len in 0..bytes.len() {
            assert!(Wire::read(&mut &bytes[..len]).filter(|read| value == *read).is_none());
        }
    }
}
