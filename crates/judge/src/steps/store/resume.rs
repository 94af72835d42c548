//! What may differ between a stored run and the one that resumes it.

use std::collections::HashSet;

use anyhow::bail;
use bivalent_files::listed;

use crate::run::{Header, Setup};
use crate::steps::build::Program;

/// Refuses any change but more programs, or another order of them.
pub fn ensure_same(header: &Header, programs: &[Program], earlier: &Header) -> anyhow::Result<()> {
    let (now, before) = (names(&header.setup), names(&earlier.setup));
    let mut setup = header.setup.clone();
    if !now.is_empty() && !before.is_empty() {
        let gone = listed(earlier.setup.each.iter().filter(|name| !now.contains(name)));
        if !gone.is_empty() {
            bail!("cannot resume: --each no longer names {gone}. Add to it, or name another file");
        }
        let old = programs.iter().filter(|it| it.name.iter().any(|name| before.contains(name)));
        setup.files = old.flat_map(|program| program.fingerprint.hashes()).collect();
        setup.each.clone_from(&earlier.setup.each);
    }
    let shard = (header.shard != earlier.shard).then(|| "the shard".to_owned());
    match setup.change_from(&earlier.setup).or(shard) {
        Some(change) => bail!("cannot resume: {change} changed. Delete it, or name another file"),
        None => Ok(()),
    }
}

/// The stored header with the programs, the cases and the note that have been added, if any have.
pub fn amended(earlier: &Header, header: &Header) -> Option<Header> {
    let mut amended = earlier.clone();
    if header.setup.each.len() > earlier.setup.each.len() {
        amended.setup = header.setup.clone();
        amended.provenance.sources.clone_from(&header.provenance.sources);
        amended.provenance.code.clone_from(&header.provenance.code);
    }
    if header.cases > earlier.cases {
        (amended.cases, amended.all_cases) = (header.cases, header.all_cases);
    }
    amended.picked &= header.picked;
    amended.provenance.note = header.provenance.note.clone().or(amended.provenance.note);
    (amended != *earlier).then_some(amended)
}

fn names(setup: &Setup) -> HashSet<&String> {
    setup.each.iter().collect()
}
