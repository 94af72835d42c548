//! Links from the page to files. They are relative, so that a folder can move with its page.

use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// The address of a `file` for a page in `folder`, if a relative path leads there.
pub fn address(file: &Path, folder: &Path) -> Option<String> {
    let (file, folder) = (file.canonicalize().ok()?, folder.canonicalize().ok()?);
    let (steps_up, shared) = folder.ancestors().enumerate().find(|(_, it)| file.starts_with(it))?;
    let down = file.strip_prefix(shared).ok()?.components();
    let parts = std::iter::repeat_n(Component::ParentDir, steps_up).chain(down);
    let encoded =
        |part: Component| percent_encode(part.as_os_str().as_encoded_bytes(), ESCAPED).to_string();
    Some(Vec::from_iter(parts.map(encoded)).join("/"))
}
