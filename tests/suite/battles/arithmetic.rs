//! A traced hook computes just what Luau does: random arithmetic, comparisons, loops, calls and
//! look-ups give the same values and errors either way.

use std::cell::RefCell;
use std::rc::Rc;

use codemon::{Engine, Limits, Options, Pace, Packs, Source};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

const PRELUDE: &str = "
local STEPS = { 3, -1, 0.5, [0] = 7, [-1] = 1e300, fire = 2, deep = { water = -0.0 } }
local Shape = { scale = 3 }
Shape.__index = Shape
local child = setmetatable({}, Shape)
function Shape.new(side) return setmetatable({ side = side }, Shape) end
function Shape:area() return self.side * self.scale end
local WORTH = { n0 = 2, n1 = 3, ['n-1'] = 5, N1 = 7, FIRE1 = 11, ['fire 1'] = 13, ['1-2'] = 17 }
local function twice(x) return x * 2, x + 1 end
local function sum(...)
  local total = 0
  for index = 1, select('#', ...) do total += (select(index, ...)) end
  return total
end
local function halve(x, times) return times <= 0 and x or halve(x / 2, times - 1) end
local Probe = Skill:extend('probe', { params = { power = 2.5, list = { 4, 5 } }, state = { seen = 0, inverse = 0 } })
function Probe:helper(x) return x - self.power end
local Mark = Effect:extend('mark', { turns = 2, params = { size = 1, on = 'power' }, state = { age = 0 } })
function Mark:stat(_, _, event)
  if event.stat == self.on and math.abs(self.size) < 9 then event.value = event.value * 0.5 + self.size ^ 2 + self.age end
end
function Mark:after_turn() self.age += 1 end
local Watch = Rules:extend('watch', { turn_limit = 14 })
function Watch:after_turn(me, foe)
  local probe = me.moves[1]
  print(string.format('%.17g %.17g', probe.seen, probe.inverse), foe.hp, #foe.effects)
end";

const NUMBERS: &[&str] = &[
    "0",
    "-0",
    "1",
    "2",
    "3",
    "-7",
    "0.1",
    "0.5",
    "2.5",
    "1e308",
    "2 ^ 53",
    "1e-320",
    "math.huge",
    "-math.huge",
    "x",
    "x",
    "y",
    "y",
    "me.hp",
    "foe.hp",
    "foe.max_hp",
    "me.power",
    "foe.power",
    "self.power",
    "self.strength",
    "self.seen",
    "me.speed_score",
    "math.random(-2, 2)",
    "math.random(3)",
    "math.random(1000)",
    "math.random()",
    "random.pick(self.list)",
    "#foe.effects",
    "child.scale",
    "STEPS.deep.water",
    "(STEPS[foe.element] or 1)",
    "data.element_chart.fire[foe.element] or 0",
    "foe:adjust_health(-1)",
];

const FORMULAS: &[&str] = &[
    "A + B",
    "A - B",
    "A * B",
    "A / B",
    "A % B",
    "A // B",
    "A ^ B",
    "A ^ 2",
    "A ^ 3",
    "A ^ 0.5",
    "- A",
    "1 / A",
    "5 - A",
    "math.floor(A)",
    "math.ceil(A)",
    "math.round(A)",
    "math.abs(A)",
    "math.sign(A)",
    "math.sqrt(A)",
    "math.snap(A)",
    "math.exp(A)",
    "math.log(A)",
    "math.sin(A)",
    "math.cos(A)",
    "math.atan(A)",
    "tonumber(A)",
    "bit32.btest(A, B) and 1 or 2",
    "select('#', table.remove({})) + A",
    "select('#', table.unpack({ A, nil, B }, 0, math.random(-1, 3))) + table.unpack({ A, B }, 2, 3)",
    "#type(A < B and foe.moves[1] or me.side) + #type(A < B and me.moves[1] or 1)",
    "math.log10(A)",
    "math.log(A, B)",
    "math.log(A, 10)",
    "math.lerp(A, 3, B)",
    "math.modf(A)",
    "select(2, math.modf(A))",
    "bit32.band(A, B)",
    "bit32.bor(A, B, 8)",
    "bit32.bxor(A, B)",
    "bit32.lshift(A, B)",
    "bit32.rshift(A, B)",
    "Shape.new(A):area()",
    "table.pack(A, B).n + table.clone({ A, key = B }).key",
    "next({ A < B or nil }) and 1 or 2",
    "random.shuffle({ A, B, 3 })[2]",
    "random.shuffle(self.list)[1]",
    "select(2, pcall(twice, A))",
    "select(3, xpcall(twice, print, A))",
    "WORTH[`n{math.sign(A)}`] or B",
    "WORTH[string.format('%s %d', me.element, math.sign(A))] or B",
    "WORTH[(me.element .. math.sign(A)):upper()] or B",
    "WORTH[table.concat({ math.sign(A), 2 }, '-')] or B",
    "#string.format('%5.1s%%%s', foe.element, A < B)",
    "#('a,b' .. math.sign(A)):split('1')",
    "#tostring(foe)",
    "math.fmod(A, B)",
    "math.pow(A, B)",
    "math.min(A, B)",
    "math.max(A, B, 1)",
    "math.clamp(A, -3, 4)",
    "A < B and A or B",
    "if A >= B then 1 else -0",
    "A == B and 2 or B",
    "not (A <= B) and 3 or 4",
    "STEPS[A] or B",
    "({ A, B })[math.random(2)]",
    "({ left = A, right = 2 }).left",
    "select(2, twice(A))",
    "sum(A, twice(B))",
    "halve(A, 2)",
    "self:helper(A)",
    "#('n' .. math.sign(A))",
    "table.find({ 1, A }, B) or 0",
    "(function() return A + y end)()",
];

/// Each of these fails for some values.
const FAULTS: &[&str] = &[
    "STEPS[A] + 1",
    "math.random(A)",
    "math.clamp(1, A, B)",
    "assert(A < 9 and A)",
    "foe:adjust_health(A)",
    "pcall(function() me.moves[A > 1 and 1 or nil] = 1 end) and 1 or 2",
    "pcall(table.insert, A < B and me.moves or {}, 1) and 1 or 2",
    "(function(list) list[1] = 2 return 2 end)(A < B and me.moves or { foe })",
];

const STATEMENTS: &[&str] = &[
    "x = A",
    "y = A",
    "x, y = twice(A)",
    "x += A",
    "for index = 1, math.random(3) do x = x + index * A end",
    "for index = 2, 0, -1 do if A > index then break end y -= 1 end",
    "for _, step in ipairs(STEPS) do if step < A then continue end x += step end",
    "for key, step in pairs({ b = A, a = B, 9 }) do x = x * 2 + step + #tostring(key) end",
    "for _, step in self.list do y = y / step + A end",
    "local count = 0 while count < 3 and x < A do count += 1 x += 1 end",
    "local list = {} table.insert(list, A) table.insert(list, B) table.remove(list, 1) x = list[#list]",
    "local list = { 1, A } table.insert(list, math.random(3), B) x = list[2] - table.remove(list)",
    "local list = { math.sign(A), math.sign(B), 0.5, me.hp % 2 } table.sort(list) x += list[2] + 2 * list[3]",
    "local list = {} for index, item in { A, B, 1, 1, x } do list[index] = { math.sign(item), index } end \
     table.sort(list, function(a, b) return a[1] > b[1] end) x = list[2][2] + list[4][2] / 8",
    "for key, step in { [foe] = A, [me.side] = 3, [me] = B, [foe.side] = 5, [foe.moves[1]] = 7, z = 9 } do \
     x = x * 2 + step + (key == foe and key.hp or 0) end",
    "for key, step in next, { b = A, a = B } do x = x * 2 + step end",
    "me:narrate(`{foe} and {me.name:upper()} at {A}` .. me.side .. foe:tostring())",
    "for index = 1, 5 do if random.chance(0.5) then x += A elseif index > y then y = B end end",
    "local kept, tally = { A }, 0 local same = random.chance(0.5) and kept or { kept[1] } \
     local function add(by) tally += by end \
     for index = 1, 5 do if math.random(3) == 1 then add(index) same[1] += 1 end end x = kept[1] + tally",
    "local a, b = A, B if random.chance(0.5) then b = a end \
     local function pick(...) for _ = 1, 5 do if random.chance(0.3) then return ... end end return 1, 2 end \
     x = a + sum(y, pick(b, x)) / 3 - b",
    "local text, who = 'n', me repeat if random.chance(0.5) then text ..= 1 who = foe end until math.random(3) == 1 \
     x = (WORTH[text] or A) + who.hp",
    "for key, step in pairs({ a = A, b = 2, c = B, d = 4 }) do if math.random(2) == 1 or step > x then y += #key + step end end",
    "local function bump() x = x + A end bump() bump()",
    "if A < B then x = -x elseif A == B then y = 0 else foe:adjust_health(-2) end",
    "if math.abs(x) < 99 then foe:attach('mark', { size = x, on = A < B and 'power' or 'strength' }) end",
    "me:narrate(string.format('%d and %s', me.hp, 'x') .. A)",
];

fn filled(
    templates: impl Strategy<Value = &'static str>,
    parts: BoxedStrategy<String>,
) -> impl Strategy<Value = String> {
    (templates, parts.clone(), parts).prop_map(|(template, a, b)| {
        let part = |c| match c {
            'A' => format!("({a})"),
            'B' => format!("({b})"),
            other => other.to_string(),
        };
        template.chars().map(part).collect()
    })
}

fn script() -> impl Strategy<Value = String> {
    let number = select(NUMBERS).prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        filled(prop_oneof![60 => select(FORMULAS), 1 => select(FAULTS)], inner)
    });
    prop::collection::vec(filled(select(STATEMENTS), number.boxed()), 1..5).prop_map(|lines| {
        let end = "if x == x then self.seen, self.inverse = x, 1 / x else foe:adjust_health(-3) end\n\
                   if y < 0 then me:adjust_health(-1) end";
        format!("{PRELUDE}\nfunction Probe:apply_changes(me, foe)\nlocal x, y = me.hp % 5, self.seen\n{}\n{end}\nend\nreturn Probe", lines.join(";\n"))
    })
}

const ROSTER: &str = "[stats.power]\ndefault = 4\nof = 'monsters'
[monsters.A]\nmax_hp = 40\nspeed_score = 1\nelement = 'fire'\nmoves = [{ type = 'probe', strength = 3, usage_limit = 9 }]
[monsters.B]\nmax_hp = 33\nspeed_score = 1.25\nelement = 'grass'\npower = -1.5
moves = [{ type = 'probe', strength = 0, usage_limit = 9, power = 0 }]";

/// What the battles print and how they end; and why any hook was left to Luau.
fn observe(packs: &Packs, pace: Pace) -> (Vec<String>, Vec<String>) {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let sink = seen.clone();
    let printer = Rc::new(move |_, line: &str| sink.borrow_mut().push(line.replace("-nan", "nan")));
    let engine =
        Engine::new(packs.clone(), Options { printer, pace }).unwrap_or_else(|faults| panic!("{faults}"));
    let terms = engine.terms(&["watch"], &[""; 0]).unwrap();
    let mut battle = engine.match_up(&engine.team("A").unwrap(), &engine.team("B").unwrap(), &terms);
    for seed in 0..6 {
        let outcome = battle.play(seed).map_err(|fault| fault.to_string().replace("-nan", "nan"));
        seen.borrow_mut().push(format!("{outcome:?}"));
    }
    let reasons = engine.take_costs().into_iter().filter_map(|cost| Some(cost.reason?.message().to_owned()));
    (seen.take(), reasons.collect())
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn traced_hook_computes_what_luau_does(script in script()) {
        let mut limits = Limits::default();
        limits.milliseconds = 600_000;
        let packs = Packs::load(&[""; 0], limits).unwrap().with(Source::new("random.lua", &script)).unwrap();
        let packs = packs.with(Source::new("random.toml", ROSTER)).unwrap();
        let ((plain, _), (traced, reasons)) = (observe(&packs, Pace::Plain), observe(&packs, Pace::Profile));
        prop_assert_eq!(plain.iter().zip(&traced).find(|(a, b)| a != b), None, "{}", script);
        prop_assert_eq!(plain.len(), traced.len());
        // A trace that goes wrong is given up, which would hide it from the comparison.
        let is_wrong = |reason: &&String| reason.contains("differed") || reason.contains("do not fit");
        prop_assert_eq!(reasons.iter().find(is_wrong), None, "{}", script);
    }
}
