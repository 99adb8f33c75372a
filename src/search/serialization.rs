//! The serde form of [`Stats`].
//!
//! Version 1 has nine fields. A format without field names may not store how many there are, so a
//! reader must know from the first value whether more follow. Version 2 therefore begins with a
//! marker that is too large to be a count of expansions, and ends with `estimated`.

use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::report::Stats;

/// Some formats have only signed integers.
const MARKER: u64 = i64::MAX as u64;
const FIELDS_OF_VERSION_1: usize = 9;

/// Defines the form from the fields of `Stats`, in their stored order.
macro_rules! stored_fields {
    ($($field:ident),*) => {
        const NAMES: &[&str] = &["v2", $(stringify!($field)),*];
        const KEYS: &[Key] = &[$(Key::$field),*];

        #[derive(Clone, Copy, Deserialize)]
        #[serde(field_identifier)]
        #[allow(non_camel_case_types, reason = "the variants are the stored names")]
        enum Key {
            $($field,)*
            #[serde(other)]
            unknown,
        }

        impl Serialize for Stats {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut form = serializer.serialize_struct("Stats", NAMES.len())?;
                form.serialize_field(NAMES[0], &MARKER)?;
                $(form.serialize_field(stringify!($field), &self.$field)?;)*
                form.end()
            }
        }

        impl<'de> DeserializeSeed<'de> for Field<'_> {
            type Value = ();

            fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
                match self.1 {
                    $(Key::$field => self.0.$field = Deserialize::deserialize(value)?,)*
                    Key::unknown => _ = IgnoredAny::deserialize(value)?,
                }
                Ok(())
            }
        }
    };
}

stored_fields!(
    expanded,
    generated,
    reopened,
    iterations,
    peak_open,
    peak_stored,
    peak_bytes,
    elapsed,
    setup,
    estimated
);

impl<'de> Deserialize<'de> for Stats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Stats", NAMES, Reader)
    }
}

/// Reads one value into its field.
struct Field<'a>(&'a mut Stats, Key);

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Stats;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("struct Stats")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Stats, A::Error> {
        let mut stats = Stats::default();
        let keys = match values.next_element()? {
            None => &[],
            Some(MARKER) => KEYS,
            Some(expanded) => {
                stats.expanded = expanded;
                &KEYS[1..FIELDS_OF_VERSION_1]
            }
        };
        for &key in keys {
            if values.next_element_seed(Field(&mut stats, key))?.is_none() {
                break;
            }
        }
        Ok(stats)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Stats, A::Error> {
        let mut stats = Stats::default();
        while let Some(key) = fields.next_key()? {
            fields.next_value_seed(Field(&mut stats, key))?;
        }
        Ok(stats)
    }
}
