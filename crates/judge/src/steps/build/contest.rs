//! What a contest asked of the code itself: a class in place of a program, within limits of size.

use std::path::Path;
use std::time::Duration;

use super::fingerprint::Fingerprint;
use crate::process::MEGABYTE;
use crate::support::{is_text, lossy_text};

/// The form of a contest's submissions.
pub struct Contest {
    /// A source may define this class, and leave `main` to the judge.
    pub class: &'static str,
    /// That `main` in each language. `{source}` or `{class}` stands for the contestant's.
    pub cpp_main: &'static str,
    pub java_main: &'static str,
    pub python_main: &'static str,
    pub source_mb: u64,
    pub binary_mb: u64,
    pub build_time: Duration,
}

/// What a build took, and made.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    pub binary_bytes: u64,
}

impl Contest {
    /// A sentence for each limit that a program is past.
    pub(super) fn excesses(&self, name: &str, code: &Fingerprint, cost: Cost) -> Vec<String> {
        let (texts, binaries): (Vec<_>, Vec<_>) =
            code.code().map(|(path, _)| path).partition(|path| is_text(path));
        let size = |path: &&Path| path.metadata().map_or(0, |file| file.len());
        let source_bytes: u64 = texts.iter().map(size).sum();
        let binary_bytes = binaries.iter().map(size).fold(cost.binary_bytes, u64::max);

        let mut excesses = Vec::new();
        for (what, bytes, limit) in
            [("source", source_bytes, self.source_mb), ("binary", binary_bytes, self.binary_mb)]
        {
            if bytes > limit * MEGABYTE {
                let size = (bytes * 100).div_ceil(MEGABYTE) as f64 / 100.0;
                excesses.push(format!(
                    "The {what} of {name} has {size} MB, past the contest's limit of {limit} MB."
                ));
            }
        }
        if cost.time > self.build_time {
            let (took, limit) = (cost.time.as_secs_f64(), self.build_time.as_secs());
            excesses.push(format!(
                "It took {took:.1} s to compile {name}, past the contest's limit of {limit} s."
            ));
        }
        excesses
    }
}

/// Whether a name stands anywhere in a program's code. Only a compiler can tell what it is there.
pub(super) fn has_word(code: &Fingerprint, word: &str) -> bool {
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    code.code().any(|(path, _)| lossy_text(path).split(is_break).any(|own| own == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_told_of_only_past_its_time() {
        let contest = Contest {
            class: "",
            cpp_main: "",
            java_main: "",
            python_main: "",
            source_mb: 1,
            binary_mb: 1,
            build_time: Duration::from_secs(30),
        };
        let told = |millis| {
            let cost = Cost { time: Duration::from_millis(millis), binary_bytes: MEGABYTE };
            contest.excesses("a.cpp", &Fingerprint::default(), cost)
        };
        assert_eq!(told(30_000), [""; 0]);
        assert_eq!(
            told(31_500),
            ["It took 31.5 s to compile a.cpp, past the contest's limit of 30 s."]
        );
    }
}
