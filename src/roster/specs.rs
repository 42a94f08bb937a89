//! Makes the specs that battles are played with.

use std::rc::Rc;

use super::class::ClassSpec;
use super::mention::{Mention, NameKind};
use super::reader::{Reader, Values, Written};
use crate::battle::{EffectSpec, MonsterSpec, Sheet, SkillSpec, Stacking, StrategySpec, Team};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::keys::{EffectKeys, MonsterKeys, RuleKeys, SkillKeys, StrategyKeys, TeamKeys};
use crate::pack::{Entry, Node, Section};

type Read<T> = Result<Rc<T>, Diagnostics>;

impl Reader<'_> {
    /// A move: the name of a skill, or a skill's keys.
    pub fn skill(&self, node: &Node) -> Read<SkillSpec> {
        let roster = self.roster()?;
        let listed = node.text().ok().and_then(|name| roster.skill(name));
        listed.map_or_else(|| self.spec_of(Section::Skills, node, Self::skill_spec), Ok)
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
        let found = self.resolve(section, node)?;
        let entry = node.text().ok().and_then(|name| self.packs.content.get(section, name));
        read(self, &found.class, found.at(entry.map_or(&node.place, |entry| &entry.place)))
    }

    pub fn skill_spec(&self, class: &ClassSpec, written: Written) -> Read<SkillSpec> {
        self.roster()?;
        let values = self.values(Section::Skills, Some(class), written);
        let SkillKeys { strength, usage_limit, ref tags } = values.keys;
        let sheet = self.sheet(written.name, Some(tags), &values)?;
        Ok(Rc::new(SkillSpec {
            sheet,
            script: self.scripts.script(class, &values.params)?,
            strength,
            usage_limit,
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
        let script = self.scripts.script(class, &values.params)?;
        let names_stat =
            |mention: &Mention| matches!(mention, Mention::Named(kinds) if *kinds == [NameKind::Stat]);
        let stats = class.declared.mentions.iter().filter(|(_, mention)| names_stat(mention));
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
        }))
    }

    fn rule_spec(&self, class: &ClassSpec, written: Written) -> Read<EffectSpec> {
        let values = self.values(Section::Rules, Some(class), written);
        let RuleKeys { turn_limit, priority } = values.keys;
        let sheet = self.sheet(written.name, values.params.get("tags"), &values)?;
        let script = self.scripts.script(class, &values.params)?;
        Ok(Rc::new(EffectSpec {
            sheet,
            script,
            priority,
            turns: 0,
            stacking: Stacking::Stack,
            affects: Vec::new(),
            is_rule: true,
            turn_limit,
        }))
    }

    pub fn strategy_spec(&self, class: &ClassSpec, written: Written) -> Read<StrategySpec> {
        let values = self.values(Section::Strategies, Some(class), written);
        let StrategyKeys {} = values.keys;
        let sheet = self.sheet(written.name, None, &values)?;
        Ok(Rc::new(StrategySpec { sheet, script: self.scripts.script(class, &values.params)? }))
    }

    /// A monster, which may have no moves until it enters a roster or a battle.
    pub fn monster_spec(&self, written: Written) -> Result<MonsterSpec, Diagnostics> {
        self.roster()?;
        let values = self.values(Section::Monsters, None, written);
        let MonsterKeys { max_hp, speed_score, ref moves, ref effects, ref strategy, ref image, ref tags } =
            values.keys;
        let image_name = |node: &Node| -> Result<_> {
            self.packs.image(node.text()?).map_err(|fault| fault.at(&node.place))?;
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

    /// A monster as a team of one.
    pub fn lone_monster(&self, written: Written) -> Result<Team, Diagnostics> {
        let monster = self.monster_spec(written)?;
        let place = written.table.get("moves").map_or(written.place, |moves| &moves.place);
        check_has_moves(&monster).map_err(|fault| fault.at(place))?;
        Ok(Team::lone(Rc::new(monster)))
    }

    pub(super) fn listed_team(&self, entry: &Entry) -> Result<Team, Diagnostics> {
        let content = &self.packs.content;
        if let Some(monster) = content.get(Section::Monsters, &entry.name) {
            let fault = Diagnostic::new(format!("{entry} has the name of a monster")).at(&entry.place);
            return Err(fault.related(&monster.place, "the monster is here").into());
        }
        let member = |node: &Node| {
            let monster =
                content.find(Section::Monsters, node.text()?).map_err(|fault| fault.at(&node.place))?;
            // If it could not be read, reading it again says why.
            let team = self.team(&monster.name).or_else(|_| self.lone_monster(monster.into()))?;
            Ok(team.members[0].clone())
        };
        let Values { keys: TeamKeys { members: listed }, mut faults, .. } =
            self.values(Section::Teams, None, entry.into());
        if listed.one_or_many().is_empty() && faults.is_empty() {
            faults.push(Diagnostic::new(format!("{entry} has no members")).at(&listed.place));
        }
        let members = faults.keep(self.each(&listed, member)).unwrap_or_default();
        faults.or(Team { name: self.scripts.name(&entry.name), members, is_lone_monster: false })
    }

    /// The monster or team of this name.
    pub fn team(&self, name: &str) -> Result<Team> {
        self.roster()?.team(name)
    }

    /// The monster of this name in `[monsters]`.
    pub fn monster(&self, name: &str) -> Result<Rc<MonsterSpec>> {
        let entry = self.packs.content.find(Section::Monsters, name)?;
        Ok(self.team(&entry.name)?.members[0].clone())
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

pub(crate) fn check_has_moves(monster: &MonsterSpec) -> Result<()> {
    let fault = || {
        Diagnostic::new(format!("monster `{}` has no moves", monster.sheet.name.text))
            .hint("give it a list `moves` with at least one skill")
    };
    if monster.moves.is_empty() { Err(fault()) } else { Ok(()) }
}
