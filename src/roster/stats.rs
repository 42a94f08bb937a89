//! The stats that packs declare.

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits::exceeded;
use crate::pack::keys::StatKeys;
use crate::pack::{Entry, Fields, Keys, Node, Packs, Section};

/// A key that the packs add to monsters, to skills, or to both.
pub(crate) struct Stat {
    pub name: String,
    pub description: Option<String>,
    pub default: Node,
    /// None, if it may have any value of its type.
    pub choices: Vec<Node>,
    /// The pack that declares it, if the name meant something else before.
    pub(super) redeclared_by: Option<usize>,
    sections: Vec<Section>,
}

impl Stat {
    /// Those that are sound. What is wrong with the others is left in `faults`.
    pub(super) fn read_all(
        packs: &Packs,
        is_member: &dyn Fn(&str) -> bool,
        faults: &mut Diagnostics,
    ) -> Vec<Self> {
        let (entries, most) = (|| packs.content.entries(Section::Stats), packs.limits.stats);
        if let Some(entry) = entries().nth(most) {
            faults.push(exceeded("the packs declare too many stats", "stats", most).at(&entry.place));
        }
        entries().take(most).filter_map(|entry| faults.keep(Self::read(entry, is_member))).collect()
    }

    fn read(entry: &Entry, is_member: &dyn Fn(&str) -> bool) -> Result<Self, Diagnostics> {
        let name = entry.name.clone();
        let key = Section::WITH_STATS.iter().find_map(|section| section.key(&name));
        if key.map_or_else(|| name == "type" || is_member(&name), |key| !key.yields) {
            let fault = Diagnostic::new(format!("`{name}` belongs to the host: choose another name"));
            return Err(fault.at(&entry.place).into());
        }
        let mut fields = Fields::new(entry, &entry.table, &entry.place);
        let description = fields.optional("description", Node::text).map(str::to_owned);
        let StatKeys { default, choices, of } = StatKeys::of(|key| key.read(&mut fields, None));
        fields.finish()?;
        let section = |node: &Node| node.text().ok()?.to_lowercase().parse().ok();
        let stat = Self {
            name,
            description,
            default,
            choices: choices.one_or_many().to_vec(),
            redeclared_by: (entry.is_replacement || key.is_some()).then_some(entry.pack),
            sections: of.map_or(Section::WITH_STATS.to_vec(), |of| {
                of.one_or_many().iter().filter_map(section).collect()
            }),
        };
        stat.check(&stat.default)?;
        Ok(stat)
    }

    pub fn is_for(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }

    /// A value of the stat's type; as its declaration spells it, if that lists the choices.
    pub fn check<'a>(&'a self, node: &'a Node) -> Result<&'a Node> {
        node.like(&self.default)?;
        if self.choices.is_empty() { Ok(node) } else { node.one_of(&self.choices, &self.name) }
    }
}
