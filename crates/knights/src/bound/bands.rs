//! How threads share one dual. Clusters are in order along the board, so a run of them is a *band*
//! across it, and the messages within different bands can pass at once. Those across the seams
//! pass next, within bands that are shifted by half, and the few that are left pass last.

use std::ops::Range;

use super::separator::Separator;

/// Messages, and a run of clusters that has both sides of each.
#[derive(Clone)]
pub(super) struct Band {
    pub clusters: Range<usize>,
    pub messages: Range<usize>,
}

/// The bands of each turn, which share no cluster. Those of the first turn have all clusters.
pub(super) type Turns = Vec<Vec<Band>>;

/// Puts the separators in the order of their bands. `links` has those of each cluster.
pub(super) fn arrange(separators: &mut [Separator], links: &[usize], threads: usize) -> Turns {
    let all = 0..links.len();
    let turns = [runs(links, threads, false), runs(links, threads, true), vec![all]];
    let band_of = |separator: &Separator| {
        let has_both = |run: &Range<usize>| separator.clusters.iter().all(|at| run.contains(at));
        turns.iter().flatten().position(has_both).expect("the last band has every cluster")
    };
    separators.sort_by_cached_key(band_of);
    let (mut arranged, mut number, mut start) = (Turns::new(), 0, 0);
    for runs in &turns {
        let mut bands = Vec::new();
        for clusters in runs.iter().cloned() {
            let end = separators.partition_point(|separator| band_of(separator) <= number);
            if arranged.is_empty() || start < end {
                bands.push(Band { clusters, messages: start..end });
            }
            (number, start) = (number + 1, end);
        }
        arranged.extend((!bands.is_empty()).then_some(bands));
    }
    arranged
}

/// Splits the clusters into `count` runs of about equal links. `is_shifted` moves the seams by half
/// a run, which leaves a short one at each end.
pub(super) fn runs(links: &[usize], count: usize, is_shifted: bool) -> Vec<Range<usize>> {
    let each = links.iter().sum::<usize>().div_ceil(count);
    let (mut runs, mut start) = (Vec::new(), 0);
    let mut held = if is_shifted && count > 1 { each / 2 } else { 0 };
    for (index, &own) in links.iter().enumerate() {
        held += own;
        if held > each || index + 1 == links.len() {
            runs.push(start..index + 1);
            (start, held) = (index + 1, 0);
        }
    }
    runs
}
