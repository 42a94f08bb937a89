//! The packs' stats, skills, monsters and teams, read once and checked.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::specs::Stat;
use crate::api::Api;
use crate::battle::{MonsterSpec, SkillSpec, SpecId, Team, Terms};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::pack::{Entry, Node, Section, name_key};

#[derive(Default)]
pub(crate) struct Roster {
    pub(super) stats: OnceCell<Vec<Stat>>,
    skills: RefCell<FxHashMap<String, (SpecId, Rc<SkillSpec>)>>,
    /// Monsters, each as a team of one, and teams.
    teams: RefCell<FxHashMap<String, Team>>,
    terms: OnceCell<Terms>,
}

/// Reads all the content of battles.
pub(crate) fn read_roster(api: &Api) -> Result<(), Diagnostics> {
    let (content, roster) = (&api.packs.content, &api.door.roster);
    let mut faults = Diagnostics::default();
    let stats = api.read_stats(&mut faults)?;
    roster.stats.get_or_init(|| stats);
    faults.check_each(content.entries(Section::Skills), |entry| api.listed_skill(&entry.name, &entry.place));
    let names = |section| content.entries(section).map(|entry| Node::of_text(&entry.name, &entry.place));
    faults.check_each(names(Section::Effects), |name| api.effect(&name));
    faults.check_each(names(Section::Rules), |name| api.rule(&name));
    faults.check_each(names(Section::Strategies), |name| api.strategy(&name));
    let add = |entry: &Entry, team| roster.teams.borrow_mut().insert(name_key(&entry.name), team);
    faults.check_each(content.entries(Section::Monsters), |entry| {
        api.lone_monster(entry).map(|team| add(entry, team))
    });
    faults.check_each(content.entries(Section::Teams), |entry| {
        api.listed_team(entry).map(|team| add(entry, team))
    });
    let terms = faults.keep(api.default_terms()).unwrap_or_default();
    roster.terms.get_or_init(|| terms);
    faults.or(())
}

impl Api {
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
        check_has_moves(&monster).map_err(|fault| fault.at(place))?;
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

    /// The monster of this name in `[monsters]`.
    pub(crate) fn monster(&self, name: &str) -> Result<Rc<MonsterSpec>> {
        let entry = self.packs.content.find(Section::Monsters, name)?;
        Ok(self.team(&entry.name)?.members[0].clone())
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

pub(super) fn check_has_moves(monster: &MonsterSpec) -> Result<()> {
    let fault = || {
        Diagnostic::new(format!("monster `{}` has no moves", monster.sheet.name.text))
            .hint("give it a list `moves` with at least one skill")
    };
    if monster.moves.is_empty() { Err(fault()) } else { Ok(()) }
}
