//! Short battles against sparring partners, made to set off as many hooks as they can.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::battle::{Aim, Battle, EffectSpec, Hook, Moment, MonsterSpec, Side, SkillSpec, Team, Terms};
use crate::diagnostic::{Result, Source};
use crate::engine::Engine;
use crate::pack::{self, Node, Section};
use crate::roster::Written;

/// Turns in a battle, besides those that a long list of moves needs.
const TURNS: u32 = 40;

pub(super) struct Sparring<'a> {
    engine: &'a Engine,
    /// A monster with nothing special about it, to hold what no other monster does.
    pub dummy: MonsterSpec,
    /// A move that heals and one that attaches an effect.
    pub extras: Vec<Rc<SkillSpec>>,
    pub terms: Terms,
    /// Whether the user's own packs have a party, in which any of their scripts may find itself.
    has_parties: bool,
    rounds: Option<Rc<EffectSpec>>,
    attacks: RefCell<FxHashMap<i32, Option<Rc<SkillSpec>>>>,
}

impl<'a> Sparring<'a> {
    /// Nothing, if the packs have replaced the plain attack with one that cannot be used as it is.
    pub fn new(engine: &'a Engine) -> Option<Self> {
        let source = Source::new(
            "<a trial>",
            "max_hp = 60\nspeed_score = 4\nmoves = [{ name = 'jab', strength = 7, usage_limit = 99 }]",
        );
        let (reader, table) = (engine.reader(), pack::toml::parse(&source).ok()?);
        let dummy = reader
            .monster_spec(Written { name: "a trial monster", table: &table, place: &source.line(1) })
            .ok()?;
        let terms = Terms { fallback: None, admits_all: true, ..reader.roster?.terms.clone() };
        let mut teams = engine.packs().own_entries(Section::Teams).flat_map(|entry| engine.team(&entry.name));
        let has_parties = teams.any(|team| team.active > 1);
        let rounds =
            reader.rule(&Node::of_text("rounds", &source.line(1))).ok().filter(|rule| rule.is_in_rounds);
        let mut sparring = Self {
            engine,
            dummy,
            extras: Vec::new(),
            terms,
            has_parties,
            rounds,
            attacks: RefCell::default(),
        };
        let extras = ["type = 'healing', strength = 3", "type = 'inflict'"];
        sparring.extras = extras.into_iter().filter_map(|keys| sparring.skill(keys)).collect();
        Some(sparring)
    }

    /// A move with these keys and uses enough, unless its class refuses them.
    pub fn skill(&self, keys: &str) -> Option<Rc<SkillSpec>> {
        self.engine.inline_skill("<a trial>", &format!("{{ usage_limit = 99, {keys} }}")).ok()
    }

    pub fn attack(&self, strength: i32) -> Rc<SkillSpec> {
        let mut attacks = self.attacks.borrow_mut();
        let attack = attacks.entry(strength).or_insert_with(|| self.skill(&format!("strength = {strength}")));
        attack.clone().unwrap_or_else(|| self.dummy.moves[0].clone())
    }

    /// A foe that wears `monster` down in about the time that it needs to use all its moves twice.
    fn partner(&self, monster: &MonsterSpec, max_hp: i32) -> Rc<MonsterSpec> {
        let attack = self.attack(monster.max_hp / (monster.moves.len() as i32 + 4) + 1);
        let mut partner = MonsterSpec { max_hp, speed_score: monster.speed_score, ..self.dummy.clone() };
        partner.sheet.name = self.engine.api.bridge.host.name("a sparring partner");
        partner.moves = [attack.clone(), attack].into_iter().chain(self.extras.iter().cloned()).collect();
        Rc::new(partner)
    }

    /// Has `monster` lose alone from the first seat, and fight a frail team with a twin from the
    /// second; and in a party and in rounds, if it is made for those.
    /// `watch` gets each battle's events, and the side that `monster` was on.
    pub fn spar(
        &self,
        monster: MonsterSpec,
        terms: &Terms,
        seeds: u64,
        mut watch: impl FnMut(&[Moment], Side),
    ) -> Result<()> {
        let turns = TURNS + 4 * monster.moves.len() as u32;
        let tough = Team::lone(self.partner(&monster, 5_000));
        let frail = team([100, 6, 400].map(|max_hp| self.partner(&monster, max_hp)).into());
        let monster = Rc::new(monster);
        let mut battles = vec![
            (Side::One, self.engine.recorded_match_up(&Team::lone(monster.clone()), &tough, terms)),
            (Side::Two, self.engine.recorded_match_up(&frail, &team(vec![monster.clone(); 2]), terms)),
        ];
        let in_party = self.terms_in_party(&monster, terms);
        battles.extend(in_party.iter().map(|terms| (Side::One, self.party_battle(&monster, terms))));
        for (side, mut battle) in battles {
            let turns = turns * battle.team(side).active as u32;
            for seed in 0..seeds {
                self.play(&mut battle, seed, turns)?;
                watch(battle.events(), side);
                if !battle.rolled_dice() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The terms under which to try `monster` in a party: none, if nothing suggests that it will be in one.
    fn terms_in_party(&self, monster: &MonsterSpec, terms: &Terms) -> Vec<Terms> {
        let has = |hooks| {
            monster.effects.iter().chain(&terms.rules).any(|effect| effect.script.hooks.has_any(hooks))
        };
        let is_for_rounds = has(&[Hook::OrderAction, Hook::AfterRound])
            || monster.moves.iter().any(|skill| skill.priority != 0);
        let is_for_parties =
            has(&[Hook::BeforeTargeting]) || monster.moves.iter().any(|skill| skill.aim != Aim::Foe);
        let in_rounds = self.rounds.iter().filter(|_| is_for_rounds).map(|rounds| {
            let rules = terms.rules.iter().chain([rounds]).cloned().collect();
            Terms { rules, ..terms.clone() }
        });
        (self.has_parties || is_for_parties).then(|| terms.clone()).into_iter().chain(in_rounds).collect()
    }

    /// `monster` stands behind two allies, so that it sees one fall and the other wounded.
    fn party_battle(&self, monster: &Rc<MonsterSpec>, terms: &Terms) -> Battle {
        let party = |members| Team { active: 3, ..team(members) };
        let allies =
            party(vec![self.partner(monster, 1), self.partner(monster, monster.max_hp), monster.clone()]);
        let foes = party([6, 400, 5_000].map(|max_hp| self.partner(monster, max_hp)).into());
        self.engine.recorded_match_up(&allies, &foes, terms)
    }

    /// One short battle of `monster` as it is, without its strategy.
    pub fn warm_up(&self, monster: &MonsterSpec) -> Result<()> {
        let (one, two) = (MonsterSpec { strategy: None, ..monster.clone() }, self.partner(monster, 100));
        let mut battle = self.engine.match_up(&Team::lone(Rc::new(one)), &Team::lone(two), &self.terms);
        self.play(&mut battle, 0, TURNS + 4 * monster.moves.len() as u32)
    }

    /// A whole battle in which no move does harm, which reaches a rule's late turns and its draws.
    pub fn stand_off(&self, terms: &Terms) -> Result<()> {
        let idler = Team::lone(Rc::new(MonsterSpec { moves: vec![self.attack(0)], ..self.dummy.clone() }));
        self.engine.match_up(&idler, &idler, terms).play(0).map(drop)
    }

    /// A battle is one job, so that it has a battle's limits.
    fn play(&self, battle: &mut Battle, seed: u64, turns: u32) -> Result<()> {
        self.engine.job(|| {
            battle.start(seed)?;
            while battle.outcome().is_none() && battle.turn() < turns {
                battle.step(None)?;
            }
            Ok(())
        })
    }
}

fn team(members: Vec<Rc<MonsterSpec>>) -> Team {
    Team { name: members[0].sheet.name.clone(), members, active: 1, is_lone_monster: false }
}
