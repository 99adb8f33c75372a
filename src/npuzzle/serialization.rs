//! Boards through `serde`, in one form whatever their layout.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::board::Board;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board", expecting = "a board's rows, cols and tiles")]
struct Parts {
    rows: usize,
    cols: usize,
    tiles: Vec<u16>,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Parts { rows: self.rows(), cols: self.cols(), tiles: self.tiles().collect() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { rows, cols, tiles } = Parts::deserialize(deserializer)?;
        Self::new(rows, cols, tiles).map_err(D::Error::custom)
    }
}
