//! The stats that packs declare.

use crate::api::Api;
use crate::api::battle::members::is_reserved;
use crate::battle::{Kind, Name};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::exceeded;
use crate::pack::{Entry, Node, Section, name_key};

/// A key that the packs add to monsters, to skills, or to both.
pub(crate) struct Stat {
    pub name: Name,
    pub default: Node,
    /// The pack that declares it, if an earlier one did too.
    pub redeclared_by: Option<usize>,
    choices: Vec<Node>,
    sections: Vec<Section>,
}

impl Stat {
    pub fn is_for(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }

    /// A value of the stat's type; as its declaration spells it, if that lists the choices.
    pub fn check<'a>(&'a self, node: &'a Node) -> Result<&'a Node> {
        node.like(&self.default)?;
        if self.choices.is_empty() {
            return Ok(node);
        }
        let text = |node: &Node| node.text().map_or_else(|_| node.to_string(), str::to_owned);
        let unknown = || {
            Diagnostic::unknown(&self.name.text, &text(node), self.choices.iter().map(text)).at(&node.place)
        };
        self.choices
            .iter()
            .find(|choice| name_key(&text(choice)) == name_key(&text(node)))
            .ok_or_else(unknown)
    }
}

impl Api {
    /// None, until the roster is read.
    pub(super) fn stats(&self) -> &[Stat] {
        self.door.roster.stats.get().map_or(&[], Vec::as_slice)
    }

    /// Those that are sound. What is wrong with the others is left in `faults`.
    pub(crate) fn read_stats(&self, faults: &mut Diagnostics) -> Result<Vec<Stat>> {
        let (entries, most) = (|| self.packs.content.entries(Section::Stats), self.sandbox.limits.stats);
        if let Some(entry) = entries().nth(most) {
            return Err(exceeded("the packs declare too many stats", "stats", most).at(&entry.place));
        }
        Ok(entries().filter_map(|entry| faults.keep(self.stat(entry))).collect())
    }

    fn stat(&self, entry: &Entry) -> Result<Stat, Diagnostics> {
        let name = entry.name.as_str();
        let is_member = is_reserved(Kind::Monster, name) || is_reserved(Kind::Skill, name);
        if is_member || ["strategy", "type"].contains(&name) {
            let fault = Diagnostic::new(format!("`{name}` belongs to the host: choose another name"));
            return Err(fault.at(&entry.place).into());
        }
        let mut fields = entry.fields();
        fields.optional("description", Node::text);
        let sections = fields.optional("of", |node| self.each(node, read_section));
        let choices = fields.optional("choices", Node::list).unwrap_or_default().to_vec();
        let default = fields.required("default", |node| Result::<_>::Ok(Some(node)));
        fields.finish()?;
        let stat = Stat {
            name: self.door.host.name(name),
            default: default.ok_or_else(Diagnostics::default)?.clone(),
            redeclared_by: entry.is_replacement.then_some(entry.pack),
            choices,
            sections: sections.unwrap_or(Section::WITH_STATS.to_vec()),
        };
        stat.check(&stat.default)?;
        Ok(stat)
    }
}

fn read_section(node: &Node) -> Result<Section, Diagnostics> {
    let word = node.text()?;
    let section = word.parse().ok().filter(|section| Section::WITH_STATS.contains(section));
    let known = Section::WITH_STATS.iter().map(Section::to_string);
    Ok(section.ok_or_else(|| Diagnostic::unknown("section", word, known).at(&node.place))?)
}
