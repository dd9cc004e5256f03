//! A program as it was handed over.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use dialect::content::Content;
use dialect::mapping;
use ir::diagnostic::Finding;

use crate::Error;
use crate::diagnostic::Lines;

/// MLIR text, a portable artifact or what JAX's `Exported.serialize()` writes, told apart by content, with a name for
/// diagnostics. It is cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<Inner>);

struct Inner {
    name: String,
    content: Content,
    /// What is odd or wrong about the file as a whole.
    finding: Option<Finding>,
    lines: OnceLock<Lines>,
}

impl Source {
    /// A program in memory.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Source {
        Source::of(name.into(), Content::of(content.into().into()))
    }

    /// Reads a file. Nothing that happens to the file later affects the source.
    ///
    /// # Errors
    /// The file cannot be read, or changes while it is read.
    pub fn open(path: impl AsRef<Path>) -> Result<Source, Error> {
        let name = path.as_ref().display().to_string();
        match Content::open(path.as_ref()) {
            Ok(content) => Ok(Source::of(name, content)),
            Err(error) => Err(Source::unreadable(name, &error)),
        }
    }

    /// The path or name that diagnostics show.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    #[doc(hidden)]
    pub fn unreadable(name: String, error: &std::io::Error) -> Error {
        let finding = mapping::unreadable(&name, error);
        Error::about(name, finding)
    }

    fn of(name: String, (content, finding): (Content, Option<Finding>)) -> Source {
        Source(Arc::new(Inner { name, content, finding, lines: OnceLock::new() }))
    }

    pub(crate) fn is(&self, other: &Source) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn content(&self) -> &Content {
        &self.0.content
    }

    #[doc(hidden)]
    pub fn text(&self) -> &str {
        self.0.content.text()
    }

    #[doc(hidden)]
    pub fn bytecode(&self) -> Option<&[u8]> {
        match &self.0.content {
            Content::Bytecode(file, part) => Some(&file[part.clone()]),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn finding(&self) -> Option<&Finding> {
        self.0.finding.as_ref()
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.0.lines.get_or_init(|| Lines::of(self.text()))
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Source {
        Source::from(text.as_bytes())
    }
}

impl From<String> for Source {
    fn from(text: String) -> Source {
        Source::from(text.into_bytes())
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Source {
        Source::from(text.as_bytes())
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Source {
        Source::new("<program>", bytes)
    }
}

impl From<&[u8]> for Source {
    fn from(bytes: &[u8]) -> Source {
        Source::from(bytes.to_vec())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
