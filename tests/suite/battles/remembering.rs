//! Remembering what hooks do must not show: random scripts give the same events, prints and errors
//! with it and without.

use std::cell::RefCell;
use std::rc::Rc;

use codemon::{Engine, Limits, Options, Pace, Packs, Side, Source};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

fn number() -> impl Strategy<Value = String> {
    let leaf = select(
        &[
            "1",
            "3",
            "self.power",
            "self.count",
            "me.hp",
            "foe.hp",
            "foe.max_hp",
            "#me.effects",
            "(#me.moves[1].targets + foe.side.members[1].hp)",
            "me.field.turn",
            "math.random(4)",
            "math.floor(math.random() * 5)",
            "math.floor(me.speed_score)",
            "math.floor(foe.next_turn_time)",
            "foe.moves[1].usage_left",
            "foe.moves[1].strength",
            "math.floor(foe.speed_score * 4)",
            "me.side.hp",
            "foe:adjust_health(-1)",
            "(me:effect('e1') and me:effect('e1').count or 0)",
            "(foe.effects[1] and foe.effects[1].count + foe.effects[1].power or 1)",
            "(STEPS[self.count] or 2)",
            "ROWS[me.hp % 2 + 1][foe.hp % 2 + 1]",
        ][..],
    );
    leaf.prop_map(str::to_owned).prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*"][..]), inner)
            .prop_map(|(a, operator, b)| format!("(({a} {operator} {b}) % 9)"))
    })
}

fn condition() -> impl Strategy<Value = String> {
    let plain = select(
        &[
            "random.chance(0.4)",
            "foe:effect('e2')",
            "me.effects[1] and me.effects[1]:has_tag('E1')",
            "foe.last_skill",
            "self.kept == foe",
            "me.moves[1]:is_usable()",
            "event and event.source == foe",
            "event and event.is_reaction",
            "event and event.skill",
        ][..],
    );
    prop_oneof![plain.prop_map(str::to_owned), (number(), number()).prop_map(|(a, b)| format!("{a} < {b}"))]
}

fn statement() -> impl Strategy<Value = String> {
    let template = prop_oneof![
        30 => select(&[
            "foe:adjust_health(-N)", "foe:adjust_health(-N)", "me:adjust_health(N)", "self.count = N", "me:delay(N / 4)",
            "foe:attach('e1', { turns = 1 + N % 3, power = N })", "me:attach('e2')", "me.side:attach('e1', { turns = 2 })",
            "me.field:attach('e2', { turns = 2 })", "me:detach('e1')", "foe:narrate('rolls ' .. N)", "print(me, N)",
            "me:cast(foe.last_skill)", "foe.side:switch()", "self.kept = me:effect('e1') or foe", "foe.moves[1].usage_left = N % 4",
            "pcall(function() me:adjust_health(1) error('own') end)",
            "do local held = foe:effect('e2') if held then held.count = N end end",
            // These ask the same before and after a change.
            "do local was = self.count foe:adjust_health(-1) self.count = (was + 2 * self.count + 1) % 7 end",
            "do local had = me:effect('e2') me:attach('e2') if me:effect('e2') ~= had then foe:adjust_health(-2) end end",
            "do local was, held = self.count, me:effect('e1') if held then held.count = N end me:adjust_health(self.count - was) end",
            "self.kept = not self.kept self.count = 2 if self.kept then me:adjust_health(self.count) end",
            "for step = 1, 30 do self.count = (self.count + step + math.random(2)) % 5 end",
        ][..]),
        // Each of these fails in some hooks or at some moments.
        2 => select(&[
            "event.amount = N / 2", "event:cancel()", "event.value = event.value + 1", "me:adjust_health(N / 2)",
            "pcall(function() me:adjust_health(N / 2) end)", "print(self.kept and self.kept.name)", "assert(N ~= 7)",
            "if self.kept then self.kept.count = N end",
        ][..]),
    ];
    let simple = (template, number()).prop_map(|(template, number)| template.replace('N', &number));
    simple.prop_recursive(2, 6, 2, |inner| {
        (condition(), inner.clone(), inner)
            .prop_map(|(test, yes, no)| format!("if {test} then\n{yes}\nelse\n{no}\nend"))
    })
}

fn body() -> impl Strategy<Value = String> {
    prop::collection::vec(statement(), 1..4).prop_map(|lines| lines.join("\n"))
}

/// What a `stat` hook may go by.
fn stat_factor() -> impl Strategy<Value = &'static str> {
    select(
        &[
            "self.power",
            "self.count",
            "me.hp % 2",
            "foe.max_hp % 3",
            "(foe.name == 'B' and 1 or 2)",
            "(event.stat == 'strength' and self.count or 0)",
            "(event.skill == me.moves[1] and 3 or 0)",
            "(self.count > 2 and me.field.turn % 3 or 1)",
        ][..],
    )
}

fn effect_hook() -> impl Strategy<Value = (&'static str, String)> {
    let any_hook = select(
        &[
            "on_attach",
            "on_detach",
            "before_turn",
            "after_turn",
            "before_skill",
            "after_skill",
            "after_dealing",
            "after_taking",
            "after_healing",
            "before_effect",
            "on_faint",
            "on_switch_in",
            "on_switch_out",
        ][..],
    );
    prop_oneof![
        4 => (any_hook, body().prop_map(|body| format!("if not event.is_reaction then\n{body}\nend"))),
        2 => (select(&["before_dealing", "before_taking", "before_healing"][..]), number().prop_map(|n| format!("if not event.is_reaction then event.amount = event.amount * 0.7 + {n} % 3 self.count = math.floor(event.amount) % 4 end"))),
        1 => (select(&["before_turn", "before_skill", "before_effect"][..]), condition().prop_map(|test| format!("if {test} then event:cancel() end"))),
        4 => stat_factor().prop_map(|factor| ("stat", format!("event.value = event.value * (1 + {factor} / 4)"))),
    ]
}

fn script() -> impl Strategy<Value = String> {
    let effect = || prop::collection::vec(effect_hook(), 1..3);
    ([body(), body()], [effect(), effect()], select(&["refresh", "stack", "ignore"][..])).prop_map(|(skills, effects, stacking)| {
        let options = "params = { power = 2 }, state = { count = 0, kept = false }";
        let mut script = String::from("local STEPS, ROWS = { [0] = 1, 3, 0, 5 }, { { 1, 2 }, { 4, 0 } }\nlocal class\n");
        for (body, number) in skills.iter().zip(1..) {
            script += &format!("class = Skill:extend('s{number}', {{ {options} }})\nfunction class:apply_changes(me, foe, event)\n{body}\nend\n");
        }
        for (hooks, number) in effects.iter().zip(1..) {
            script += &format!("class = Effect:extend('e{number}', {{ stacking = '{stacking}', tags = {{ 'e{number}' }}, {options} }})\n");
            script.extend(hooks.iter().map(|(hook, body)| format!("function class:{hook}(me, foe, event)\n{body}\nend\n")));
        }
        script
            + "class = Rules:extend('short', { turn_limit = 40 })\n\
               function class:judge(one, two, reason) return reason and one.hp % 2 == 0 and two end\n\
               class = Strategy:extend('peek')\n\
               function class:choose(me, foe)\n\
                 local move = random.pick(me.moves)\n\
                 return me:try(move, function() return foe.hp end, 2) < foe.hp and move or nil\n\
               end\nreturn class"
    })
}

fn roster() -> impl Strategy<Value = String> {
    let skill = (select(&["s1", "s2", "s1", "s2", "attack", "fast"][..]), 0..7, 0..20).prop_map(
        |(class, strength, uses)| {
            format!("{{ type = '{class}', strength = {strength}, usage_limit = {uses} }}")
        },
    );
    let extra =
        select(&["", "effects = ['e1']", "effects = [{ type = 'e2', power = 3 }]", "strategy = 'peek'"][..]);
    let monster = (10..40, 2..6, prop::collection::vec(skill, 1..4), extra);
    (prop::collection::vec(monster, 3), 1..3).prop_map(|(monsters, active)| {
        let entries = monsters.iter().zip(["A", "B", "D"]).map(|((hp, speed, moves, extra), name)| {
            format!(
                "[monsters.{name}]\nmax_hp = {hp}\nspeed_score = {speed}\nmoves = [{}]\n{extra}\n",
                moves.join(", ")
            )
        });
        entries.collect::<String>() + &format!("[teams.Pair]\nmembers = ['B', 'D']\nactive = {active}")
    })
}

/// Everything that a user could see of a run of battles.
fn observe(packs: &Packs, pace: Pace) -> Vec<String> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let sink = seen.clone();
    let printer = Rc::new(move |_, line: &str| sink.borrow_mut().push(line.to_owned()));
    let engine =
        Engine::new(packs.clone(), Options { printer, pace }).unwrap_or_else(|faults| panic!("{faults}"));
    let terms = engine.terms(&["short"], &[""; 0]).unwrap();
    let (one, two) = (engine.team("A").unwrap(), engine.team("Pair").unwrap());
    let mut quiet = engine.match_up(&one, &two, &terms);
    for seed in 0..8 {
        let told = engine.battle(&one, &two, &terms, seed).and_then(|mut battle| {
            let outcome = battle.finish();
            seen.borrow_mut().extend(battle.events().iter().map(|moment| format!("{moment:?}")));
            outcome.map(|outcome| (outcome, battle.turn(), Side::BOTH.map(|side| battle.status(side).hp)))
        });
        let untold = quiet
            .play(seed)
            .map(|outcome| (outcome, quiet.turn(), Side::BOTH.map(|side| quiet.status(side).hp)));
        let [told, untold] =
            [told, untold].map(|result| format!("{:?}", result.map_err(|fault| fault.to_string())));
        assert_eq!(told, untold, "keeping events changed the battle");
        seen.borrow_mut().push(told);
    }
    seen.take()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn remembering_changes_nothing(script in script(), roster in roster(), most in select(&[40, 1_000, 500_000][..])) {
        let mut limits = Limits::default();
        (limits.remembered_requests, limits.milliseconds) = (most, 600_000);
        let packs = Packs::load(&[""; 0], limits).unwrap();
        let packs = packs.with(Source::new("random.lua", script)).unwrap().with(Source::new("random.toml", roster)).unwrap();
        let (plain, remembered) = (observe(&packs, Pace::Plain), observe(&packs, Pace::Remember));
        prop_assert_eq!(plain.iter().zip(&remembered).find(|(a, b)| a != b), None);
        prop_assert_eq!(plain.len(), remembered.len());
    }
}
