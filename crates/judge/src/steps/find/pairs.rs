//! How contests name an answer after its input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::case::Case;
use crate::support::template::fill;

/// Beside a run file, it holds the copies of the solvers' code.
pub const SOURCES_FOLDER: &str = "bivalent-sources";
/// The empty file by which Bivalent 0.1 told a folder of kept files from one of cases.
const KEPT_MARK: &str = ".bivalent-kept";
/// The last is Polygon's.
const ANSWER_SUFFIXES: [&str; 3] = ["out", "ans", "a"];
/// A word in the name of an input or of its folder, and the word in its place for the answer.
const WORDS: [[&str; 2]; 3] = [["in", "out"], ["input", "output"], ["inputs", "outputs"]];

pub fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    path.extension().is_some_and(|own| suffixes.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The hidden file with the hashes of what `--keep` has written for a case, given one of its files.
pub fn receipt_of(kept: &Path) -> PathBuf {
    let stem = kept.file_stem().unwrap_or_default();
    kept.with_file_name(OsString::from_iter([".".as_ref(), stem, ".kept".as_ref()]))
}

/// Whether `--keep` has written the case that a file belongs to.
pub fn is_kept(path: &Path) -> bool {
    let is_whole = || ["in", "out", "err"].iter().all(|it| path.with_extension(it).exists());
    receipt_of(path).exists() || path.with_file_name(KEPT_MARK).exists() && is_whole()
}

/// Every file that is named as the answer to an input would be.
pub fn answers_to(input: &Path) -> Vec<PathBuf> {
    // Beside a kept input, `NAME.out` is some solver's output, and `NAME.ans` the reference's.
    if is_kept(input) {
        return Vec::from_iter(Some(input.with_extension("ans")).filter(|it| it.is_file()));
    }
    let mut found = Vec::new();
    for path in [input.to_owned()].into_iter().chain(in_twin_folders(input, WORDS)) {
        found.extend(
            ANSWER_SUFFIXES.into_iter().flat_map(spellings).map(|it| path.with_extension(it)),
        );
        found.extend(renamed(&path, WORDS));
        found.push(path);
    }
    found.retain(|path| path != input && path.is_file());
    found.sort();
    found.dedup();
    found
}

/// Whether a file's name says that it is an answer, even if its input is not among the cases.
pub fn is_answer(path: &Path) -> bool {
    let backwards = WORDS.map(|[input, answer]| [answer, input]);
    let is_named_so = || {
        !renamed(path, [backwards[1]]).is_empty()
            || renamed(path, backwards).iter().any(|input| input.is_file())
            || !in_twin_folders(path, backwards).is_empty()
    };
    has_suffix(path, &ANSWER_SUFFIXES)
        || !has_suffix(path, &["in"]) && is_named_so() && answers_to(path).is_empty()
}

/// The path that the user's `--answers` gives for a case.
pub fn answer_by_template(template: &str, case: &Case) -> PathBuf {
    let name = case.name.to_string();
    let input = case.path().unwrap_or(name.as_ref());
    let (folder, stem) = (input.with_file_name("."), input.file_stem().unwrap_or_default());
    let text = stem.to_string_lossy();
    let values = [
        ("{name}", name.as_ref()),
        ("{seed}", name.as_ref()),
        ("{folder}", folder.components().as_path().as_os_str()),
        ("{stem}", stem),
        ("{number}", last_digits(&text).unwrap_or_default().as_ref()),
    ];
    fill(&[template], &values).remove(0).into()
}

pub(super) fn last_digits(name: &str) -> Option<&str> {
    name.rsplit(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty())
}

/// The same path in `out`, for one below `in`, where there is such a folder.
fn in_twin_folders(path: &Path, words: [[&str; 2]; 3]) -> Vec<PathBuf> {
    // The folder that has a twin may be the current one, or lie above it.
    let whole = std::path::absolute(path).unwrap_or_default();
    let twins = |folder: &Path| {
        let below = whole.strip_prefix(folder).ok()?;
        let twins = renamed(folder, words).into_iter().filter(|twin| twin.is_dir());
        Some(Vec::from_iter(twins.map(|twin| twin.join(below)))).filter(|it| !it.is_empty())
    };
    whole.ancestors().skip(1).find_map(twins).unwrap_or_default()
}

/// Each way to swap a whole word in a path's last name, as from `in_1.txt` to `out_1.txt`.
fn renamed<'a>(path: &Path, words: impl IntoIterator<Item = [&'a str; 2]>) -> Vec<PathBuf> {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let (lower, mut paths) = (name.to_ascii_lowercase(), Vec::new());
    for [from, to] in words {
        for (at, _) in lower.match_indices(from) {
            let (before, after) = (&name[..at], &name[at + from.len()..]);
            if !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic) {
                paths.extend(
                    spellings(to).map(|to| path.with_file_name([before, &to, after].concat())),
                );
            }
        }
    }
    paths
}

/// `out`, `OUT` and `Out`.
fn spellings(word: &str) -> [String; 3] {
    [word.to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]]
}
