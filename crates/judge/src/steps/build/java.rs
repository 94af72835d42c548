//! Java wants a file named after its public class, and is started by a class's name.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use bivalent_files::open_text;
use walkdir::WalkDir;

/// Copies a source into `folder`, under the name that `javac` wants for it. Returns the copy, and
/// the search path for its neighbours: where its package starts, and the current folder.
pub fn copy_as_its_class(file: &Path, folder: &Path) -> anyhow::Result<(PathBuf, PathBuf)> {
    let mut source = Vec::new();
    open_text(file)?.read_to_end(&mut source)?;
    let source = String::from_utf8_lossy(&source);
    let words = outline_words(&source);
    let own_name = words.iter().find(|word| file.file_stem().is_some_and(|stem| stem == &***word));
    let name = public_class(&words).or(own_name).map_or("Main", String::as_str);
    let copy = folder.join(format!("{name}.java"));
    fs::write(&copy, source.as_bytes())?;

    let own_folder = std::path::absolute(file)?.with_file_name("");
    let package = match &words[..] {
        [keyword, name, ..] if keyword == "package" => PathBuf::from_iter(name.split('.')),
        _ => PathBuf::new(),
    };
    let depth = if own_folder.ends_with(&package) { package.iter().count() } else { 0 };
    let root = own_folder.ancestors().nth(depth).unwrap_or(&own_folder);
    // A folder with the path's separator in its name cannot be searched.
    Ok((copy, std::env::join_paths([root, Path::new(".")]).unwrap_or(".".into()).into()))
}

fn public_class(words: &[String]) -> Option<&String> {
    let mut words = words.iter().skip_while(|&word| word != "public");
    words.find(|word| matches!(word.as_str(), "class" | "interface" | "enum" | "record"))?;
    words.next()
}

/// The names and keywords at the top of a source.
fn outline_words(source: &str) -> Vec<String> {
    let is_break = |letter: char| !letter.is_alphanumeric() && !"_$.".contains(letter);
    outline(source).split(is_break).filter(|word| !word.is_empty()).map(str::to_owned).collect()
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

/// The class of `source` in `folder` that Java can start. Of several, it is the one with the usual
/// `main`, and then the one named like the source.
pub fn main_class(source: &Path, folder: &Path) -> Option<String> {
    let candidate = |path: PathBuf| {
        let bytes = fs::read(&path).ok()?;
        let is_usual = ClassFile(&bytes).main(source.file_name()?.as_encoded_bytes())?;
        let is_nested = path.to_string_lossy().contains('$');
        Some((!is_usual, path.file_stem() != source.file_stem(), is_nested, path))
    };
    let (.., class) = class_files(folder).filter_map(candidate).min()?;
    full_name(&class, folder)
}

/// The class in `folder` that has this name in its package.
pub fn class_named(name: &str, folder: &Path) -> Option<String> {
    full_name(&class_files(folder).find(|path| path.file_stem() == Some(name.as_ref()))?, folder)
}

fn class_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file());
    files.map(|file| file.into_path()).filter(|path| path.extension() == Some("class".as_ref()))
}

fn full_name(class: &Path, folder: &Path) -> Option<String> {
    let name = class.strip_prefix(folder).ok()?.with_extension("");
    Some(name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "."))
}

/// What is left to read of a class file (The Java Virtual Machine Specification, chapter 4).
struct ClassFile<'a>(&'a [u8]);

impl<'a> ClassFile<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The pool of constants, in which all but the texts are empty.
    fn texts(&mut self) -> Option<Vec<&'a [u8]>> {
        let (count, mut texts) = (self.number(2)?, vec![&[][..]]);
        while texts.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => 8,
                _ => 4,
            };
            let bytes = self.take(length)?;
            texts.push(if tag == 1 { bytes } else { &[] });
            // A `long` and a `double` take two places.
            texts.extend(matches!(tag, 5 | 6).then_some(&[][..]));
        }
        Some(texts)
    }

    /// The flags, and the places of the name and the type, of each field or each method.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let member = |file: &mut Self| {
            let member = [file.number(2)?, file.number(2)?, file.number(2)?];
            for _attribute in 0..file.number(2)? {
                file.take(2)?;
                let length = file.number(4)?;
                file.take(length)?;
            }
            Some(member)
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }

    /// Whether its `main` is the usual one, if it has any and was made from a file of this name.
    /// Newer Javas also start one that is not static, or takes nothing.
    fn main(mut self, source: &[u8]) -> Option<bool> {
        const PUBLIC_STATIC: usize = 0x9;
        const WITH_WORDS: &[u8] = b"([Ljava/lang/String;)V";
        self.take(8)?;
        let texts = self.texts()?;
        if texts.contains(&&b"SourceFile"[..]) && !texts.contains(&source) {
            return None;
        }
        self.take(6)?;
        let interfaces = self.number(2)?;
        self.take(2 * interfaces)?;
        let (_fields, methods) = (self.members()?, self.members()?);
        let is_usual = |&[flags, name, kind]: &[usize; 3]| {
            let (name, kind) = (*texts.get(name)?, *texts.get(kind)?);
            (name == b"main" && (kind == WITH_WORDS || kind == b"()V"))
                .then_some(kind == WITH_WORDS && flags & PUBLIC_STATIC == PUBLIC_STATIC)
        };
        methods.iter().filter_map(is_usual).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_class_at_the_top_names_the_file() {
        let decoys = "// public class A\n/* public class B */ class C { char c = '{'; \
                      String s = \"\\\"}\"; public class D {} }";
        let public_class = |source: &str| public_class(&outline_words(source)).cloned();
        assert_eq!(public_class(decoys), None);
        assert_eq!(public_class(&format!("{decoys}public final class E<T> {{}}")).unwrap(), "E");
    }
}
