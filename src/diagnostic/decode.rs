//! Turns a file's bytes into its text.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Diagnostic, Result, Source};

impl Source {
    /// A file's bytes: UTF-8, or what its byte-order mark says.
    pub(crate) fn decode(name: String, path: Option<PathBuf>, bytes: &[u8]) -> Result<Arc<Self>> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let source = Arc::new(Self::of(name, text.into_owned(), path));
        if !is_damaged {
            return Ok(source);
        }
        let start = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let fault = Diagnostic::new("this file is not UTF-8 text").hint("save it with the encoding UTF-8");
        Err(fault.at(&source.place(start..start + 1)))
    }
}
