//! The packs' stats, skills, monsters and teams, read once and checked.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::members::is_reserved;
use crate::api::Api;
use crate::battle::{Kind, Name, SkillSpec, SpecId, Team, Terms};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Data, Entry, Node, Section, name_key};

#[derive(Default)]
pub(crate) struct Roster {
    pub(super) stats: OnceCell<Vec<Stat>>,
    skills: RefCell<FxHashMap<String, (SpecId, Rc<SkillSpec>)>>,
    /// Monsters, each as a team of one, and teams.
    teams: RefCell<FxHashMap<String, Team>>,
    terms: OnceCell<Terms>,
}

/// A key that the packs add to monsters, to skills, or to both.
pub(super) struct Stat {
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

/// Reads all the content of battles.
pub(crate) fn read_roster(api: &Api) -> Result<(), Diagnostics> {
    let (content, roster) = (&api.packs.content, &api.door.roster);
    let mut faults = Diagnostics::default();
    let most = api.sandbox.limits.stats;
    if let Some(entry) = content.entries(Section::Stats).nth(most) {
        return Err(exceeded("the packs declare too many stats", "stats", most).at(&entry.place).into());
    }
    let stats = content.entries(Section::Stats).filter_map(|entry| faults.keep(api.stat(entry))).collect();
    roster.stats.get_or_init(|| stats);
    for entry in content.entries(Section::Skills) {
        faults.keep(api.listed_skill(&entry.name, &entry.place));
    }
    let by_name = |entry: &Entry| Node::new(Data::Text(entry.name.clone()), &entry.place);
    content.entries(Section::Effects).for_each(|entry| drop(faults.keep(api.effect(&by_name(entry)))));
    content.entries(Section::Rules).for_each(|entry| drop(faults.keep(api.rule(&by_name(entry)))));
    content.entries(Section::Strategies).for_each(|entry| drop(faults.keep(api.strategy(&by_name(entry)))));
    for entry in content.entries(Section::Monsters).chain(content.entries(Section::Teams)) {
        let team =
            if entry.section == Section::Monsters { api.lone_monster(entry) } else { api.listed_team(entry) };
        roster.teams.borrow_mut().extend(faults.keep(team).map(|team| (name_key(&entry.name), team)));
    }
    let terms = faults.keep(api.default_terms()).unwrap_or_default();
    roster.terms.get_or_init(|| terms);
    faults.or(())
}

impl Api {
    fn stat(&self, entry: &Entry) -> Result<Stat, Diagnostics> {
        let name = entry.name.as_str();
        if ["strategy", "type"].contains(&name)
            || is_reserved(Kind::Monster, name)
            || is_reserved(Kind::Skill, name)
        {
            return Err(Diagnostic::new(format!("`{name}` belongs to the host: choose another name"))
                .at(&entry.place)
                .into());
        }
        let mut fields = entry.fields();
        fields.optional("description", Node::text);
        let section = |node: &Node| {
            let word = node.text()?;
            let section =
                word.parse().ok().filter(|section| matches!(section, Section::Monsters | Section::Skills));
            Ok(section.ok_or_else(|| {
                Diagnostic::unknown("section", word, ["monsters", "skills"]).at(&node.place)
            })?)
        };
        let sections = fields
            .optional("of", |node| self.each(node, section))
            .unwrap_or(vec![Section::Monsters, Section::Skills]);
        let choices = fields.optional("choices", Node::list).unwrap_or_default().to_vec();
        let default = fields.required("default", |node| Result::<_>::Ok(Some(node)));
        fields.finish()?;
        let default = default.ok_or_else(Diagnostics::default)?.clone();
        let stat = Stat {
            name: self.door.host.name(name),
            default,
            redeclared_by: entry.is_replacement.then_some(entry.pack),
            choices,
            sections,
        };
        stat.check(&stat.default)?;
        Ok(stat)
    }

    /// The skill of this name in `[skills]`, which something asks for at `place`.
    pub(super) fn listed_skill(&self, name: &str, place: &Place) -> Result<Rc<SkillSpec>, Diagnostics> {
        self.numbered_skill(name)
            .map(|(_, skill)| skill)
            .map_err(|faults| faults.into_iter().map(|fault| fault.at(place)).collect())
    }

    pub(super) fn numbered_skill(&self, name: &str) -> Result<(SpecId, Rc<SkillSpec>), Diagnostics> {
        let (skills, key) = (&self.door.roster.skills, name_key(name));
        if let Some(known) = skills.borrow().get(&key) {
            return Ok(known.clone());
        }
        self.wait_for_roster()?;
        let skill = self.skill_spec(None, self.packs.content.find(Section::Skills, name)?.into())?;
        Ok(skills.borrow_mut().entry(key).or_insert((self.door.host.add_skill(skill.clone()), skill)).clone())
    }

    /// Content names classes, so it is read only when all the scripts have loaded.
    pub(super) fn wait_for_roster(&self) -> Result<()> {
        let too_soon = || {
            Diagnostic::new("monsters and skills cannot be made while scripts load")
                .hint("do this in a hook, such as `on_start`")
        };
        self.door.roster.stats.get().map(drop).ok_or_else(too_soon)
    }

    pub(crate) fn lone_monster(&self, entry: &Entry) -> Result<Team, Diagnostics> {
        let monster = self.monster_spec(entry.into())?;
        let place = entry.table.get("moves").map_or(&entry.place, |moves| &moves.place);
        super::constructors::check_has_moves(&monster).map_err(|fault| fault.at(place))?;
        Ok(Team::lone(Rc::new(monster)))
    }

    fn listed_team(&self, entry: &Entry) -> Result<Team, Diagnostics> {
        let content = &self.packs.content;
        if let Some(monster) = content.get(Section::Monsters, &entry.name) {
            let fault = Diagnostic::new(format!("{entry} has the name of a monster")).at(&entry.place);
            return Err(fault.related(&monster.place, "the monster is here").into());
        }
        let member = |node: &Node| {
            let monster =
                content.find(Section::Monsters, node.text()?).map_err(|fault| fault.at(&node.place))?;
            // If it could not be read, reading it again says why.
            self.team(&monster.name)
                .or_else(|_| self.lone_monster(monster))
                .map(|team| team.members[0].clone())
        };
        let mut fields = entry.fields();
        fields.optional("description", Node::text);
        let members = fields.required("members", |node| match node.one_or_many() {
            [] => Err(Diagnostic::new(format!("{entry} has no members")).at(&node.place).into()),
            _ => self.each(node, member),
        });
        fields.finish()?;
        Ok(Team { name: self.door.host.name(&entry.name), members, is_lone_monster: false })
    }

    /// The monster or team of this name.
    pub(crate) fn team(&self, name: &str) -> Result<Team> {
        self.wait_for_roster()?;
        let teams = self.door.roster.teams.borrow();
        teams
            .get(&name_key(name))
            .cloned()
            .ok_or_else(|| Diagnostic::unknown("monster or team", name, teams.values().map(Team::name)))
    }

    /// The rules and the strategy of the last packs that name any.
    fn default_terms(&self) -> Result<Terms, Diagnostics> {
        let latest = || self.packs.list.iter().rev();
        let mut faults = Diagnostics::default();
        let rules = latest()
            .find_map(|pack| pack.rules.as_ref())
            .and_then(|rules| faults.keep(self.each(rules, |rule| self.rule(rule))));
        let fallback = latest()
            .find_map(|pack| pack.strategy.as_ref())
            .and_then(|name| faults.keep(self.strategy(name)));
        faults.or(Terms { rules: rules.unwrap_or_default(), fallback, ..Terms::default() })
    }

    pub(crate) fn terms(&self) -> Terms {
        self.door.roster.terms.get().cloned().unwrap_or_default()
    }
}
