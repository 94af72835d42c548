//! Reading and writing, on real files.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use bivalent_files::{Guard, Kind, OutputFile, decode, holds, remove_abandoned_drafts};

const LETTERS: Kind = Kind { name: "a word", begins: |head| head[0].is_ascii_alphabetic() };

fn named(path: impl Into<PathBuf>) -> anyhow::Result<OutputFile> {
    Guard::default().named(path, LETTERS)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: anyhow::Result<T>, path: &Path, reason: &str) {
    let message = format!("{:#}", result.unwrap_err());
    let named = format!("cannot write {}: ", path.display());
    assert!(message.starts_with(&named) && message.contains(reason), "{message}");
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn every_marked_encoding_gives_the_plain_text() {
    let decoded = |bytes: &[u8]| {
        let mut text = Vec::new();
        decode(bytes).read_to_end(&mut text).unwrap();
        text
    };
    for text in ["", "1", "2\r\né\u{1f332}", &"^.#\n".repeat(10_000)] {
        let marked = format!("\u{feff}{text}");
        let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decoded(saved), text.as_bytes());
        }
    }
    assert_eq!(decoded(b"caf\xe9"), b"caf\xe9");
}

#[test]
fn nothing_changes_until_a_write_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let file = named(&path).unwrap();
    assert!(names(folder.path()).is_empty());
    file.write("old").unwrap();
    let failed = named(&path).unwrap().write_with(|file| {
        file.write_all(b"half")?;
        anyhow::bail!("the disk is full")
    });
    assert!(format!("{:#}", failed.unwrap_err()).ends_with("out: the disk is full"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    file.write("n").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "n");
    assert_eq!(names(folder.path()), ["out"]);
}

#[test]
fn a_path_that_cannot_be_a_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    // Wine says of such a name only that there is no such file.
    let too_long = cfg!(unix).then(|| "x".repeat(300));
    let names = ["", "missing/out", "missing/", "missing/.", "file/out"];
    for name in names.into_iter().chain(too_long.as_deref()) {
        let error = named(folder.path().join(name)).unwrap_err();
        assert!(error.to_string().starts_with("cannot write "), "{name}");
    }
    assert!(named("").is_err());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, real, usual] = ["link", "real", "usual"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    fs::write(&usual, "").unwrap();
    named(&link).unwrap().write("first").unwrap();
    assert_eq!(mode(&real), mode(&usual));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    named(&link).unwrap().write("second").unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read_to_string(&real).unwrap().as_str(), mode(&real)), ("second", 0o640));
    for path in [&real, &folder.path().join("new")] {
        named(path).unwrap().private().write("third").unwrap();
        assert_eq!(mode(path), 0o600);
    }
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_written_through() {
    use std::os::fd::AsRawFd;
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let (mut pipe, feed) = std::io::pipe().unwrap();
    for descriptor in [file.as_raw_fd(), feed.as_raw_fd()] {
        named(format!("/dev/fd/{descriptor}")).unwrap().write("seen").unwrap();
    }
    drop(feed);
    std::io::Seek::rewind(&mut file).unwrap();
    assert_eq!(std::io::read_to_string(&mut file).unwrap(), "seen");
    assert_eq!(std::io::read_to_string(&mut pipe).unwrap(), "seen");
}

#[test]
fn no_name_of_an_input_or_of_another_output_is_granted() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("deep")).unwrap();
    fs::write(path("old"), "word").unwrap();
    fs::hard_link(path("old"), path("hard")).unwrap();
    let mut pairs = vec![["old"; 2], ["old", "hard"], ["old", "deep/../old"], ["new", "./new"]];
    pairs.push(["lost/new", "deep/../lost/./new"]);
    #[cfg(unix)]
    for (to, link, pair) in [
        ("old", "soft", ["old", "soft"]),
        ("new", "dangling", ["new", "dangling"]),
        (".", "here", ["lost/new", "here/lost/new"]),
    ] {
        std::os::unix::fs::symlink(to, path(link)).unwrap();
        pairs.push(pair);
    }
    for [first, second] in pairs.iter().flat_map(|&[a, b]| [[a, b].map(path), [b, a].map(path)]) {
        let mut writing = Guard::default();
        writing.reserve(&first).unwrap();
        for (mut guard, reason) in [(Guard::reading([&first]), "reads"), (writing, "writes")] {
            assert_refused(guard.named(&second, LETTERS), &second, reason);
            assert_refused(guard.derived(&second, |_| true), &second, reason);
            assert_refused(guard.reserve(&second), &second, reason);
            guard.named(path("other"), LETTERS).unwrap();
        }
    }
}

#[test]
fn a_named_file_replaces_only_its_kind_even_if_another_comes_during_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let granted = named(&path).unwrap();
    for old in [&b""[..], b"\r\n", b" word", b"\xff\xfew\0"] {
        fs::write(&path, old).unwrap();
        named(&path).unwrap().write("new").unwrap();
    }
    fs::write(&path, "12").unwrap();
    assert_refused(named(&path), &path, "it is not a word");
    assert_refused(granted.write("new"), &path, "it is not a word");
    assert_eq!(fs::read(&path).unwrap(), b"12");
}

#[test]
fn a_derived_file_replaces_only_its_own_and_makes_its_folder_at_the_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/deep/out");
    let derived = |path: &Path, own: &str| {
        Guard::default().derived(path, |old| holds(old, |same| Ok(write!(same, "{own}")?)))
    };
    let file = derived(&path, "").unwrap();
    assert!(names(folder.path()).is_empty());
    file.write("own").unwrap();
    derived(&path, "own").unwrap();
    for other in ["", "ow", "owl", "owner"] {
        assert_refused(derived(&path, other), &path, "would be lost");
    }
    assert_refused(derived(&path.join("below"), ""), &path.join("below"), "");
}

#[test]
fn of_many_writers_none_replaces_what_it_has_not_seen() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let add_letter = || loop {
        let file = named(&path).unwrap();
        let (seen, old) = (file.edition(), fs::read_to_string(&path).unwrap_or_default());
        if file.write_over(seen, |file| Ok(write!(file, "{old}x")?)).unwrap() {
            break;
        }
    };
    // Windows has no lock for this, and there the writers must not meet.
    let (writers, letters) = if cfg!(unix) { (8, 5) } else { (1, 40) };
    let stale = named(&path).unwrap().edition();
    std::thread::scope(|scope| {
        for _ in 0..writers {
            scope.spawn(|| (0..letters).for_each(|_| add_letter()));
        }
    });
    assert!(!named(&path).unwrap().write_over(stale, |_| Ok(())).unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap(), "x".repeat(40));
    assert_eq!(names(folder.path()), ["out"]);
}

#[test]
fn only_a_draft_that_nobody_is_filling_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".bivalent-a1B2c3", ".bivalent-kept", "bivalent-a1B2c3"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    let sweep = |_: &mut fs::File| {
        remove_abandoned_drafts(folder.path());
        Ok(())
    };
    named(folder.path().join("out")).unwrap().write_with(sweep).unwrap();
    assert_eq!(names(folder.path()), [".bivalent-kept", "bivalent-a1B2c3", "out"]);
}
