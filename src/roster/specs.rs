//! Makes the specs that battles are played with.

use std::rc::Rc;

use super::listed::kept_or;
use super::{ClassSpec, NameKind, Reader, Referent, Values, Written};
use crate::battle::{
    Caps, EffectSpec, MonsterSpec, PerGain, Script, Sheet, SkillSpec, Stacking, StrategySpec, Team,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::keys::{CapKeys, EffectKeys, MonsterKeys, RuleKeys, SkillKeys, StrategyKeys, TeamKeys};
use crate::pack::{Entry, Keys, Node, Section, Table, name_key};

type Read<T> = Result<Rc<T>, Diagnostics>;

impl Reader<'_> {
    /// A move: the name of a skill, or a skill's keys.
    pub fn skill(&self, node: &Node) -> Read<SkillSpec> {
        let roster = self.for_place(&node.place).roster()?;
        let listed = node.text().ok().and_then(|name| roster.skills.get(&name_key(name)));
        kept_or(listed, || self.spec_of(Section::Skills, node, Self::skill_spec))
    }

    pub fn effect(&self, node: &Node) -> Read<EffectSpec> {
        self.spec_of(Section::Effects, node, Self::effect_spec)
    }

    pub fn rule(&self, node: &Node) -> Read<EffectSpec> {
        self.spec_of(Section::Rules, node, Self::effect_spec)
    }

    pub fn strategy(&self, node: &Node) -> Read<StrategySpec> {
        self.spec_of(Section::Strategies, node, Self::strategy_spec)
    }

    fn spec_of<T>(
        &self,
        section: Section,
        node: &Node,
        read: fn(&Self, &ClassSpec, Written) -> Read<T>,
    ) -> Read<T> {
        let reader = self.for_place(&node.place);
        let found = reader.resolve(section, node)?;
        let place = node
            .text()
            .ok()
            .and_then(|name| reader.entry(section, name))
            .map_or(&node.place, |entry| &entry.place);
        read(&reader.for_place(place), &found.class, found.at(place))
    }

    fn script(&self, class: &ClassSpec, params: &Table) -> Result<Rc<Script>> {
        self.scripts.script(class, params, class.submission.or(self.submission))
    }

    pub fn skill_spec(&self, class: &ClassSpec, written: Written) -> Read<SkillSpec> {
        self.roster()?;
        let values = self.values(Section::Skills, Some(class), written);
        let SkillKeys { strength, usage_limit, ref aim, priority, ref tags } = values.keys;
        let sheet = self.sheet(written.name, Some(tags), &values)?;
        Ok(Rc::new(SkillSpec {
            sheet,
            script: self.script(class, &values.params)?,
            strength,
            usage_limit,
            aim: aim.parse().unwrap_or_default(),
            priority,
        }))
    }

    /// An effect or a rule.
    pub fn effect_spec(&self, class: &ClassSpec, written: Written) -> Read<EffectSpec> {
        if class.section == Some(Section::Rules) {
            return self.rule_spec(class, written);
        }
        let mut values = self.values(Section::Effects, Some(class), written);
        let EffectKeys { turns, ref stacking, priority, ref tags } = values.keys;
        let (sheet, stacking) =
            (self.sheet(written.name, Some(tags), &values)?, stacking.parse().unwrap_or_default());
        // `self.turns` is what is left of them, not the param.
        values.params.shift_remove("turns");
        let script = self.script(class, &values.params)?;
        let names_stat =
            |referent: &Referent| matches!(referent, Referent::Named(kinds) if *kinds == [NameKind::Stat]);
        let stats = class.declared.referents.iter().filter(|(_, referent)| names_stat(referent));
        let affects =
            stats.filter_map(|(key, _)| Some(values.params.get(key)?.text().ok()?.to_owned())).collect();
        Ok(Rc::new(EffectSpec {
            sheet,
            script,
            priority,
            turns,
            stacking,
            affects,
            is_rule: false,
            turn_limit: None,
            is_in_rounds: false,
            caps: None,
        }))
    }

    fn rule_spec(&self, class: &ClassSpec, written: Written) -> Read<EffectSpec> {
        let values = self.values(Section::Rules, Some(class), written);
        let RuleKeys { turn_limit, in_rounds, priority, ref max_per_turn, ref max_per_battle } = values.keys;
        let caps = Caps::new(caps_in(max_per_turn), caps_in(max_per_battle));
        let sheet = self.sheet(written.name, values.params.get("tags"), &values)?;
        let script = self.script(class, &values.params)?;
        Ok(Rc::new(EffectSpec {
            sheet,
            script,
            priority,
            turns: 0,
            stacking: Stacking::Stack,
            affects: Vec::new(),
            is_rule: true,
            turn_limit,
            is_in_rounds: in_rounds,
            caps,
        }))
    }

    pub fn strategy_spec(&self, class: &ClassSpec, written: Written) -> Read<StrategySpec> {
        let values = self.values(Section::Strategies, Some(class), written);
        let StrategyKeys { practice } = values.keys;
        let sheet = self.sheet(written.name, None, &values)?;
        Ok(Rc::new(StrategySpec { sheet, script: self.script(class, &values.params)?, practice }))
    }

    /// A monster, which may have no moves until it enters a roster or a battle.
    pub fn monster_spec(&self, written: Written) -> Result<MonsterSpec, Diagnostics> {
        self.roster()?;
        let values = self.values(Section::Monsters, None, written);
        let MonsterKeys { max_hp, speed_score, ref moves, ref effects, ref strategy, ref image, ref tags } =
            values.keys;
        let image_name = |node: &Node| -> Result<_> {
            self.packs
                .asset(crate::pack::Asset::Image, node.text()?)
                .map_err(|fault| fault.at(&node.place))?;
            Ok(self.scripts.name(node.text()?).symbol)
        };
        let mut faults = Diagnostics::default();
        let sheet = faults.keep(self.sheet(written.name, Some(tags), &values));
        let moves = faults.keep(self.each(moves, |item| self.skill(item))).unwrap_or_default();
        let effects = faults.keep(self.each(effects, |item| self.effect(item))).unwrap_or_default();
        let strategy = strategy.as_ref().and_then(|node| faults.keep(self.strategy(node)));
        let image = image.as_ref().and_then(|node| faults.keep(image_name(node)));
        match sheet {
            Some(sheet) => {
                faults.or(MonsterSpec { sheet, max_hp, speed_score, image, moves, effects, strategy })
            }
            None => Err(faults),
        }
    }

    /// A monster or a team, from its entry.
    pub(super) fn side(&self, entry: &Entry) -> Result<Team, Diagnostics> {
        let reader = self.for_place(&entry.place);
        if entry.section == Section::Teams {
            reader.listed_team(entry)
        } else {
            reader.lone_monster(entry.into())
        }
    }

    fn lone_monster(&self, written: Written) -> Result<Team, Diagnostics> {
        let monster = self.monster_spec(written)?;
        let place = written.table.get("moves").map_or(written.place, |moves| &moves.place);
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
            Ok(self.monster(&monster.name)?)
        };
        let Values { keys: TeamKeys { members: listed, active }, mut faults, .. } =
            self.values(Section::Teams, None, entry.into());
        if listed.one_or_many().is_empty() && faults.is_empty() {
            faults.push(Diagnostic::new(format!("{entry} has no members")).at(&listed.place));
        }
        let members = faults.keep(self.each(&listed, member)).unwrap_or_default();
        faults.or(Team {
            name: self.scripts.name(&entry.name),
            members,
            active: active as usize,
            is_lone_monster: false,
        })
    }

    /// The monster or team of this name.
    pub fn team(&self, name: &str) -> Result<Team> {
        let listed = self.roster()?.teams.get(&name_key(name));
        // If it could not be read, reading it again says why.
        let (content, sections) = (&self.packs.content, [Section::Monsters, Section::Teams]);
        let unknown = || {
            Diagnostic::unknown(
                "monster or team",
                name,
                sections.iter().flat_map(|&kind| content.names(kind)),
            )
        };
        let entry = || sections.iter().find_map(|&section| content.get(section, name)).ok_or_else(unknown);
        Ok(kept_or(listed, || self.side(entry()?))?)
    }

    /// The monster of this name in `[monsters]`.
    pub fn monster(&self, name: &str) -> Result<Rc<MonsterSpec>> {
        let entry = self.packs.content.find(Section::Monsters, name)?;
        Ok(self.team(&entry.name)?.members[0].clone())
    }

    /// Gives a team that another submission has read the defaults of the stats that it lacks.
    pub fn add_stats(&self, team: &mut Team) -> Result<()> {
        for stat in self.stats() {
            let (name, value) = (self.scripts.name(&stat.name).symbol, self.scripts.value(&stat.default)?);
            let lacks =
                |section, sheet: &Sheet| stat.is_for(section) && sheet.stats.iter().all(|own| own.0 != name);
            for member in team.members.iter_mut().map(Rc::make_mut) {
                if lacks(Section::Monsters, &member.sheet) {
                    member.sheet.stats.push((name, value));
                }
                let skills = member.moves.iter_mut().filter(|skill| lacks(Section::Skills, &skill.sheet));
                skills.for_each(|skill| Rc::make_mut(skill).sheet.stats.push((name, value)));
            }
        }
        Ok(())
    }

    /// What every kind of thing has; or the faults of `values`.
    fn sheet<K>(&self, name: &str, tags: Option<&Node>, values: &Values<K>) -> Result<Sheet, Diagnostics> {
        values.faults.clone().or(())?;
        let symbol = |text: &str| self.scripts.name(text).symbol;
        let tags =
            tags.map(|tags| self.each(tags, |tag| Ok(symbol(&tag.text()?.to_lowercase())))).transpose()?;
        let stats =
            values.stats.iter().map(|(stat, node)| Ok((symbol(&stat.name), self.scripts.value(node)?)));
        Ok(Sheet {
            name: self.scripts.name(name),
            description: symbol(&values.description),
            stats: stats.collect::<Result<_>>()?,
            tags: tags.unwrap_or_default(),
        })
    }
}

fn caps_in(table: &Node) -> PerGain {
    let CapKeys { damage, healing, time, uses, summons } =
        CapKeys::of(|key| table.table().ok()?.get(key.name).cloned());
    [damage, healing, time, uses, summons].map(|most| most.unwrap_or(f64::INFINITY))
}

pub(crate) fn check_has_moves(monster: &MonsterSpec) -> Result<()> {
    let fault = || {
        Diagnostic::new(format!("monster `{}` has no moves", monster.sheet.name.text))
            .hint("give it a list `moves` with at least one skill")
    };
    if monster.moves.is_empty() { Err(fault()) } else { Ok(()) }
}
