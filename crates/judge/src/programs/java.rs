//! Java wants a file named after its public class, and is started by a class's name.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use bivalent_files::open_text;
use walkdir::WalkDir;

/// Copies a source into `folder`, under the name that `javac` wants for it.
pub fn copy_as_its_class(file: &str, folder: &Path) -> anyhow::Result<PathBuf> {
    let mut source = Vec::new();
    open_text(Path::new(file))?.read_to_end(&mut source)?;
    let source = String::from_utf8_lossy(&source);
    let copy = folder.join(public_class(&source).unwrap_or_else(|| "Main".into()) + ".java");
    fs::write(&copy, source.as_bytes())?;
    Ok(copy)
}

fn public_class(source: &str) -> Option<String> {
    let outline = outline(source);
    let words = outline.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
    let mut words = words.filter(|word| !word.is_empty()).skip_while(|&word| word != "public");
    words.find(|word| matches!(*word, "class" | "interface" | "enum" | "record"))?;
    words.next().map(str::to_owned)
}

/// The source without its comments, its literals and all that is in braces.
fn outline(source: &str) -> String {
    let (mut outline, mut depth, mut rest) = (String::new(), 0, source);
    while let Some(letter) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = &rest[open.len()..];
            while !rest.is_empty() && !rest.starts_with(close) {
                let is_escape = open == close && rest.starts_with('\\');
                let mut letters = rest.chars();
                letters.nth(usize::from(is_escape));
                rest = letters.as_str();
            }
            rest = rest.strip_prefix(close).unwrap_or_default();
            outline.push(' ');
            continue;
        }
        outline.extend((depth == 0).then_some(letter));
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        rest = &rest[letter.len_utf8()..];
    }
    outline
}

/// The class in `folder` that has a method `main`, and of several the one named like the source.
pub fn main_class(source: &Path, folder: &Path) -> Option<String> {
    // A class file holds each name as a tag of 1, a length of two bytes, and the letters.
    let has_main = |path: &PathBuf| {
        path.extension().is_some_and(|suffix| suffix == "class")
            && fs::read(path).is_ok_and(|class| class.windows(7).any(|it| it == b"\x01\0\x04main"))
    };
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let classes = files.map(walkdir::DirEntry::into_path).filter(has_main);
    let class = classes.min_by_key(|class| {
        (class.file_stem() != source.file_stem(), class.to_string_lossy().contains('$'))
    })?;
    let name = class.strip_prefix(folder).ok()?.with_extension("");
    Some(name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_class_at_the_top_names_the_file() {
        let decoys = "// public class A\n/* public class B */ class C { char c = '{'; \
                      String s = \"\\\"}\"; public class D {} }";
        assert_eq!(public_class(decoys), None);
        assert_eq!(public_class(&format!("{decoys}public final class E<T> {{}}")).unwrap(), "E");
    }
}
