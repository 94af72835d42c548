//! Grouping cases by density or by size.

use serde::Serialize;

use crate::run::{Judged, Shape};

/// Where each band begins. The generator's chance of a pawn is below 0.6.
const DENSITIES: [f64; 6] = [0.0, 0.1, 0.2, 0.28, 0.35, 0.6];
/// In cells. The contest's boards have at most 10,000; the larger bands are for trees files.
const SIZES: [f64; 6] = [0.0, 1000.0, 2500.0, 5000.0, 10_001.0, 1_000_000.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Density,
    Size,
}

impl By {
    pub fn name(self) -> &'static str {
        match self {
            Self::Density => "density",
            Self::Size => "size",
        }
    }

    pub fn measure(self, shape: &Shape) -> f64 {
        match self {
            Self::Density => shape.density,
            Self::Size => shape.size as f64,
        }
    }

    fn starts(self) -> &'static [f64] {
        match self {
            Self::Density => &DENSITIES,
            Self::Size => &SIZES,
        }
    }

    /// The name of every band, in order.
    pub fn bands(self) -> impl Iterator<Item = String> {
        let starts = self.starts();
        starts.iter().enumerate().map(move |(band, start)| match (self, starts.get(band + 1)) {
            (Self::Density, next) => format!("{start}-{}", next.unwrap_or(&1.0)),
            (Self::Size, Some(next)) => format!("{start}-{}", next - 1.0),
            (Self::Size, None) => format!("{start}+"),
        })
    }

    /// The bands that hold a result, each with its results.
    pub(super) fn split<'a>(
        self,
        results: impl Iterator<Item = &'a Judged>,
    ) -> Vec<(String, Vec<&'a Judged>)> {
        let mut bands: Vec<_> = self.bands().map(|name| (name, Vec::new())).collect();
        for result in results {
            let value = self.measure(&result.shape);
            bands[self.starts()[1..].partition_point(|&start| start <= value)].1.push(result);
        }
        bands.retain(|(_, results)| !results.is_empty());
        bands
    }
}
