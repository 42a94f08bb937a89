//! Chooses how to try each monster, skill, effect, rule and strategy.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::lints::SkillRecord;
use super::sparring::Sparring;
use crate::api::class::Class;
use crate::battle::{EffectSpec, Hooks, MonsterSpec, Script, SkillSpec, StrategySpec, Terms};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result};
use crate::engine::Engine;
use crate::pack::toml::write_quoted;
use crate::pack::{Entry, Node, Section};

/// The seeds that all trials share: a small pack gets more for each, and a huge one stays quick.
const SEEDS: usize = 4_000;
const MOST_SEEDS: usize = 24;
/// A strategy may play thousands of turns to choose one.
const STRATEGY_SEEDS: u64 = 2;

/// Those whose entries name a battle script.
const SECTIONS: [Section; 4] = [Section::Skills, Section::Effects, Section::Rules, Section::Strategies];

enum Subject {
    Skill(Rc<SkillSpec>),
    Effect(Rc<EffectSpec>),
    Rule(Rc<EffectSpec>),
    Strategy(Rc<StrategySpec>),
}

impl Subject {
    fn script(&self) -> &Script {
        match self {
            Subject::Skill(skill) => &skill.script,
            Subject::Effect(effect) | Subject::Rule(effect) => &effect.script,
            Subject::Strategy(strategy) => &strategy.script,
        }
    }
}

struct Trial {
    subject: Subject,
    /// A monster that has it, since it may rely on that one's other moves and effects.
    owner: Option<Rc<MonsterSpec>>,
    /// Whether its params are only its class's blanks, so that a fault proves little.
    is_guess: bool,
}

/// Tries every monster, and each script of the user's own with each set of params that content gives it.
pub(super) fn try_battles(engine: &Engine, faults: &mut Diagnostics) {
    if faults.is_full() {
        // Loading has stopped short, and not all monsters have been read.
        return;
    }
    let Some(sparring) = Sparring::new(engine) else {
        return faults
            .push(Diagnostic::warning("no battles were tried: the skill type `attack` is unusable"));
    };
    let listed = engine.packs().content.entries(Section::Monsters);
    let monsters: Vec<_> =
        listed.filter_map(|entry| Some((entry.pack, engine.reader().monster(&entry.name).ok()?))).collect();
    let classes = own_classes(engine, faults);
    faults.extend(classes.iter().filter_map(|(_, class)| engine.has_no_hook(class)));
    let trials = plan(engine, &sparring, &monsters, &classes);
    let seeds = (SEEDS / trials.len().max(1)).clamp(1, MOST_SEEDS) as u64;
    let of_scripts = trials.iter().map(|trial| trial.run(engine, &sparring, seeds));
    let of_monsters = monsters.iter().map(|(_, monster)| sparring.warm_up(monster));
    engine.gather(of_scripts.chain(of_monsters), faults);
}

/// The battle classes of the user's scripts, but for those in files that failed to load.
fn own_classes(engine: &Engine, faults: &Diagnostics) -> Vec<(Section, Rc<Class>)> {
    let broken: FxHashSet<_> = faults.iter().filter_map(|fault| Some(&fault.place()?.source.name)).collect();
    let is_sound =
        |class: &Class| class.place.as_ref().is_some_and(|place| !broken.contains(&place.source.name));
    let classes =
        SECTIONS.into_iter().flat_map(|section| std::iter::repeat(section).zip(engine.classes_of(section)));
    classes.filter(|(_, class)| engine.is_own(class.pack) && is_sound(class)).collect()
}

fn plan(
    engine: &Engine,
    sparring: &Sparring,
    monsters: &[(usize, Rc<MonsterSpec>)],
    classes: &[(Section, Rc<Class>)],
) -> Vec<Trial> {
    let mut used = Vec::new();
    for (_, monster) in monsters.iter().filter(|(pack, _)| engine.is_own(Some(*pack))) {
        let subjects = (monster.moves.iter().cloned().map(Subject::Skill))
            .chain(monster.effects.iter().cloned().map(Subject::Effect))
            .chain(monster.strategy.clone().map(Subject::Strategy));
        used.extend(subjects.map(|subject| (subject, Some(monster.clone()))));
    }
    for section in SECTIONS {
        let entries = engine.packs().content.entries(section).filter(|entry| engine.is_own(Some(entry.pack)));
        used.extend(
            entries.filter_map(|entry| Some((named(engine, section, &entry.name, &entry.place)?, None))),
        );
    }
    used.extend(sparring.terms.rules.iter().map(|rule| (Subject::Rule(rule.clone()), None)));

    let mut scripts = FxHashSet::default();
    used.retain(|(subject, _)| {
        subject.script().hooks != Hooks::default() && scripts.insert(subject.script().id)
    });
    let mut trials: Vec<_> =
        used.into_iter().map(|(subject, owner)| Trial { subject, owner, is_guess: false }).collect();

    // A parent may leave methods to its children, and is tried through them.
    let parents = classes.iter().filter_map(|(_, class)| Some(class.parent.as_ref()?.id));
    let covered: FxHashSet<_> =
        trials.iter().map(|trial| trial.subject.script().class).chain(parents).collect();
    for (section, class) in classes.iter().filter(|(_, class)| !covered.contains(&class.id)) {
        let is_own = |key: &str| key != "tags" && section.key(key).is_none();
        let is_guess = class.params.iter().any(|(key, default)| is_own(key) && is_blank(default));
        trials.extend(by_default(engine, sparring, *section, class).map(|subject| Trial {
            subject,
            owner: None,
            is_guess,
        }));
    }
    trials
}

/// What a name in a section stands for. Loading has reported those that cannot be read.
fn named(engine: &Engine, section: Section, name: &str, place: &Place) -> Option<Subject> {
    let (reader, name) = (engine.reader(), Node::of_text(name, place));
    match section {
        Section::Skills => reader.skill(&name).map(Subject::Skill),
        Section::Effects => reader.effect(&name).map(Subject::Effect),
        Section::Rules => reader.rule(&name).map(Subject::Rule),
        _ => reader.strategy(&name).map(Subject::Strategy),
    }
    .ok()
}

/// A class with its default params.
fn by_default(engine: &Engine, sparring: &Sparring, section: Section, class: &Class) -> Option<Subject> {
    if section != Section::Skills {
        return named(engine, section, &class.name, class.place.as_ref()?);
    }
    let name = write_quoted(&class.name);
    sparring.skill(&format!("type = {name}, strength = 5")).map(Subject::Skill)
}

fn is_blank(default: &Node) -> bool {
    default.text().is_ok_and(str::is_empty) || default.list().is_ok_and(<[Node]>::is_empty)
}

impl Trial {
    /// Its fault, or else a lint.
    fn run(&self, engine: &Engine, sparring: &Sparring, seeds: u64) -> Result<()> {
        let Some(class) = engine.api.classes.get(self.subject.script().class) else { return Ok(()) };
        let mut monster =
            MonsterSpec { strategy: None, ..self.owner.as_deref().unwrap_or(&sparring.dummy).clone() };
        let mut terms = sparring.terms.clone();
        if !matches!(self.subject, Subject::Skill(_)) {
            monster.moves.extend(sparring.extras.iter().cloned());
        }
        let outcome = match &self.subject {
            Subject::Skill(skill) => try_skill(engine, sparring, monster, skill, &class, seeds),
            Subject::Effect(effect) if self.owner.is_none() => {
                try_loose_effect(engine, sparring, monster, effect, &class, seeds)
            }
            Subject::Effect(_) => sparring.spar(monster, &terms, seeds, |_, _| ()),
            Subject::Rule(rule) => {
                if terms.rules.iter().all(|known| known.script.class != class.id) {
                    terms.rules.push(rule.clone());
                }
                sparring.spar(monster, &terms, seeds, |_, _| ()).and_then(|()| sparring.stand_off(&terms))
            }
            Subject::Strategy(strategy) => {
                monster.strategy = Some(strategy.clone());
                sparring.spar(monster, &terms, STRATEGY_SEEDS, |_, _| ())
            }
        };
        outcome.map_err(|fault| match self.entry(engine) {
            _ if self.is_guess => doubtful(&fault, &class),
            // In a script that the user did not write, the fault is likely in the params.
            Some(entry) if !engine.is_own(class.pack) => fault.related(&entry.place, "as it is used here"),
            _ => fault,
        })
    }

    /// The entry that gives the subject its params: its own, or else its owner's.
    fn entry<'a>(&self, engine: &'a Engine) -> Option<&'a Entry> {
        let (section, sheet) = match &self.subject {
            Subject::Skill(skill) => (Section::Skills, &skill.sheet),
            Subject::Effect(effect) => (Section::Effects, &effect.sheet),
            Subject::Rule(rule) => (Section::Rules, &rule.sheet),
            Subject::Strategy(strategy) => (Section::Strategies, &strategy.sheet),
        };
        let content = &engine.packs().content;
        let of_owner = || content.get(Section::Monsters, &self.owner.as_ref()?.sheet.name.text);
        content
            .get(section, &sheet.name.text)
            .filter(|entry| engine.is_own(Some(entry.pack)))
            .or_else(of_owner)
    }
}

fn try_skill(
    engine: &Engine,
    sparring: &Sparring,
    mut monster: MonsterSpec,
    skill: &Rc<SkillSpec>,
    class: &Class,
    seeds: u64,
) -> Result<()> {
    // It goes first, so that another move's fault cannot hide its own.
    match monster.moves.iter().position(|known| Rc::ptr_eq(known, skill)) {
        Some(index) => monster.moves.rotate_left(index),
        None => monster.moves.insert(0, skill.clone()),
    }
    // After a heavy blow it meets a foe that is nearly down, and on which healing shows.
    monster.moves.push(sparring.attack(80));
    let (name, mut record) = (&*skill.sheet.name.text, SkillRecord::default());
    sparring.spar(monster, &sparring.terms, seeds, |events, side| record.note(name, events, side))?;
    record.lint(engine, name, class).map_or(Ok(()), Err)
}

/// An effect that no monster starts with. One that asks who holds it may be meant for a side or the field.
fn try_loose_effect(
    engine: &Engine,
    sparring: &Sparring,
    monster: MonsterSpec,
    effect: &Rc<EffectSpec>,
    class: &Class,
    seeds: u64,
) -> Result<()> {
    let spar = |monster, terms: &Terms| sparring.spar(monster, terms, seeds, |_, _| ());
    let works_on = |target: &str| {
        let name = write_quoted(&effect.sheet.name.text);
        sparring.skill(&format!("type = 'inflict', effect = {name}, target = '{target}'")).is_some_and(
            |skill| {
                let moves = [skill].into_iter().chain(monster.moves.iter().cloned()).collect();
                spar(MonsterSpec { moves, ..monster.clone() }, &sparring.terms).is_ok()
            },
        )
    };
    let mut scripts = class.lineage().filter_map(|class| engine.script_of(class));
    let asks_for_holder = scripts.any(|script| script.outline.named("holder").next().is_some());
    match spar(MonsterSpec { effects: vec![effect.clone()], ..monster.clone() }, &sparring.terms) {
        Err(_) if asks_for_holder && (works_on("my_side") || works_on("field")) => Ok(()),
        outcome => outcome,
    }
}

/// A fault as a warning, since real params might cure it.
fn doubtful(fault: &Diagnostic, class: &Class) -> Diagnostic {
    let warning = Diagnostic::warning(fault.message()).maybe_hint(fault.help().map(str::to_owned));
    let note = format!(
        "no content uses `{}`, so it was tried with its default params, some of them empty",
        class.name
    );
    warning.maybe_at(fault.place()).note(note)
}
