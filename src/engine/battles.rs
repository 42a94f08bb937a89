//! Sets up battles.

use std::rc::Rc;

use super::Engine;
use crate::battle::{Battle, HookCost, MonsterSpec, SkillSpec, Team, Terms};
use crate::diagnostic::{Result, Source};
use crate::pack::{Node, name_key, toml};

impl Engine {
    /// The monster or team of this name, in any letter case.
    pub fn team(&self, name: &str) -> Result<Team> {
        self.reader().team(name)
    }

    /// A move of the host's own making, written as an inline table of TOML. A fault says that it is in `origin`.
    pub(crate) fn inline_skill(&self, origin: &str, keys: &str) -> Result<Rc<SkillSpec>> {
        let document = toml::parse(&Source::new(origin, format!("skill = {keys}")))?;
        Ok(self.reader().skill(&document["skill"])?)
    }

    /// The monster's own move of this name, or else the skill.
    pub(crate) fn move_for(&self, monster: &MonsterSpec, name: &str) -> Result<Rc<SkillSpec>> {
        let own = monster.moves.iter().find(|own| name_key(&own.sheet.name.text) == name_key(name));
        let listed =
            || by_name(&[name], "--from", |node| Ok(self.reader().skill(node)?)).map(|mut all| all.remove(0));
        own.cloned().map_or_else(listed, Ok)
    }

    /// A team of these monsters that no pack defines.
    pub(crate) fn team_of(&self, name: &str, members: &[String], active: usize) -> Result<Team> {
        let members = members.iter().map(|member| self.reader().monster(member)).collect::<Result<_>>()?;
        Ok(Team { name: self.reader().scripts.name(name), members, active, is_lone_monster: false })
    }

    /// The packs' own rules and strategy, but for any that are named here. One strategy is for
    /// both sides, and two are for one each; either replaces the monsters' own.
    pub fn terms(&self, rules: &[impl AsRef<str>], strategies: &[impl AsRef<str>]) -> Result<Terms> {
        let mut terms = self.reader().roster()?.terms.clone();
        if !rules.is_empty() {
            terms.rules = by_name(rules, "--rules", |node| Ok(self.reader().rule(node)?))?;
        }
        terms.force(&by_name(strategies, "--strategy", |node| Ok(self.reader().strategy(node)?))?)?;
        Ok(terms)
    }

    /// A battle at its start, which keeps its events. The teams and terms must be this engine's own.
    pub fn battle(&self, one: &Team, two: &Team, terms: &Terms, seed: u64) -> Result<Battle> {
        let mut battle = self.recorded_match_up(one, two, terms);
        battle.start(seed).map(|()| battle)
    }

    /// A battle that has yet to start, and will keep its events.
    pub(crate) fn recorded_match_up(&self, one: &Team, two: &Team, terms: &Terms) -> Battle {
        Battle::new(self.api.bridge.host.clone(), [one.clone(), two.clone()], terms, true)
    }

    /// A battle to [`play`](Battle::play) many times. It keeps no events, and is the faster for it.
    /// The teams and terms must be this engine's own.
    pub fn match_up(&self, one: &Team, two: &Team, terms: &Terms) -> Battle {
        Battle::new(self.api.bridge.host.clone(), [one.clone(), two.clone()], terms, false)
    }

    /// At the pace `Profile`, what each hook has cost since this was last asked, once for each set of params.
    pub fn take_costs(&self) -> Vec<HookCost> {
        self.api.bridge.host.take_costs()
    }

    /// Whether it has remembered as much as it may. It still works, but one who goes on playing
    /// battles should make a new engine, which changes no result.
    pub fn is_crowded(&self) -> bool {
        self.api.bridge.host.is_crowded()
    }
}

/// Reads names as content would have them, as if `option` were a file that held them.
fn by_name<T>(names: &[impl AsRef<str>], option: &str, read: impl Fn(&Node) -> Result<T>) -> Result<Vec<T>> {
    let node = |name: &str| Node::of_text(name, &Source::new(option, name).line(1));
    names.iter().map(|name| read(&node(name.as_ref()))).collect()
}
