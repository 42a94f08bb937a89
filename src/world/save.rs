//! What a game keeps from one sitting to the next.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::{Limits, exceeded};
use crate::pack::{Data, Fields, Node, toml};

/// A table, as TOML on one line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Save(String);

impl Save {
    /// The keys of a file that holds one.
    pub const KEYS: &[&str] = &["game", "save"];

    pub fn new(table: &Node, limits: &Limits) -> Result<Self> {
        if !matches!(table.data, Data::Table(_) | Data::List(_)) {
            return Err(table.expected("a table"));
        }
        let text = table.to_string();
        if text.len() > limits.save_kilobytes.saturating_mul(1024) {
            Err(Self::too_large(limits))
        } else {
            Ok(Self(text))
        }
    }

    pub fn too_large(limits: &Limits) -> Diagnostic {
        exceeded("the saved data is too large", "save_kilobytes", limits.save_kilobytes)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn table(&self) -> Result<Node> {
        let mut document = toml::parse(&Source::new("the saved data", format!("save = {}", self.0)))?;
        document.swap_remove("save").ok_or_else(|| Diagnostic::new("the saved data is empty"))
    }

    /// Reads the file in which `game` is saved.
    pub fn from_file(source: &Arc<Source>, game: &str, limits: &Limits) -> Result<Self, Diagnostics> {
        let (table, place) = (toml::parse(source)?, source.line(1));
        let mut fields = Fields::new(&"a saved game", &table, &place);
        fields.required("game", |node| match node.text()? {
            owner if owner == game => Ok(()),
            owner => {
                Err(Diagnostic::new(format!("this is a save of `{owner}`, not of `{game}`")).at(&node.place))
            }
        });
        let save = fields.required("save", |node| {
            Self::new(node, limits).map(Some).map_err(|fault| fault.at(&node.key_place))
        });
        fields.finish()?;
        Ok(save.unwrap_or_else(|| Self("{}".into())))
    }

    pub fn to_file(&self, game: &str) -> String {
        format!("game = {}\nsave = {}\n", toml::write_quoted(game), self.0)
    }
}
