//! `touching` at sizes at which it keeps an index.

use proptest::prelude::*;

use super::{PATIENT, game, play};
use crate::support::{Scratch, seeded};

/// Changes objects in every way that a script can, and holds each search to boxes that it keeps apart.
const MEDDLING: &str = r#"
local Round, Magnet = GameObject:extend("round"), GameObject:extend("magnet")
function Round:overlaps(other) return GameObject.overlaps(self, other) and self:distance_to(other) < 20 end
function Magnet:overlaps(other) return self:distance_to(other) < 90 end
Round.overlap_margin = 0
local world, truth, hits = World.new(), {}, 0
local function value(key)
  local sizes = { 0, 4, 30, 30, 30, 30, 700 }
  return #key == 1 and math.random(-200, 200) or random.pick(sizes)
end
local function add()
  local box = { x = value("x"), y = value("y"), width = value("width"), height = value("height") }
  local class = random.pick({ GameObject, GameObject, Round, Magnet })
  truth[world:add(class.new(box))] = class.new(box)
end
local function count(object)
  local keys = 0
  for _ in pairs(object) do keys += #world:touching(world:objects()[1]) * 0 + 1 end
  for _ in next, object do keys += 1 end
  for _ in object do keys += 1 end
  return keys
end
local meddle = {
  function(object, key) object[key] = value(key) truth[object][key] = object[key] end,
  function(object, key) truth[object][key] = value(key) rawset(object, key, truth[object][key]) end,
  function(object, key) assert(rawget(object, key) == truth[object][key]) end,
  function(object, key) assert(object:with()[key] == truth[object][key]) end,
  function(object) assert(count(object) == 12 and getmetatable(object) == getmetatable(truth[object])) end,
  function(object) assert(object:is_a(getmetatable(truth[object])) and object:is_a(GameObject)) end,
  function(object) object:keep_inside(world) truth[object]:keep_inside(world) end,
  function(object) world:remove(object) add() end,
}
for _ = 1, math.random(10, 150) do add() end
for _ = 1, 300 do
  local all = world:objects()
  random.pick(meddle)(random.pick(all), random.pick({ "x", "y", "width", "height" }))
  all = world:objects()
  local asker = random.pick(all)
  local found, at = world:touching(asker), 0
  for _, other in ipairs(all) do
    if other ~= asker and truth[asker]:overlaps(truth[other]) then
      at += 1
      assert(found[at] == other)
    end
  end
  assert(#found == at)
  hits += at
end
print(hits)"#;

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn finds_what_overlaps_whoever_moved_it(seed: u32) {
        let ran = Scratch::new().with("main.lua", MEDDLING).run(&format!("run main.lua --seed {seed} {PATIENT}"));
        prop_assert!(ran.ok().trim().parse::<u32>().unwrap() > 0);
    }
}

#[test]
fn sees_what_another_objects_update_has_moved_or_replaced() {
    let pack = game(
        "local Grass, Hero, Bat = GameObject:extend('grass'), GameObject:extend('hero'), GameObject:extend('bat')
        function Grass:update(world) world:touching(self) return self:with({ y = 300 + world.tick % 2 * 300 }) end
        function Hero:update(world) world.sword.x = world.tick == 1 and 140 or 0 end
        function Bat:update(world) print(#world:touching(self)) end
        function Game:on_start()
          self.sword = self:add(GameObject.new())
          for place = 1, 100 do self:add(Grass.new({ x = place * 60 })) end
          self:add(Hero.new({ x = -500 }))
          self:add(Bat.new({ x = 140 }))
          self:add(Bat.new({ x = 150, y = 600 }))
        end",
    );
    assert_eq!(play(&pack, "--ticks 3").stderr.replace('\n', " "), "0 0 1 2 0 0 ");
}

#[test]
fn takes_steps_in_proportion_to_the_objects() {
    let pack = game(
        "local Dot = GameObject:extend('dot', { width = 6, height = 6 })
        function Dot:update(world) self.x += 1 world:touching(self) end
        function Game:on_start()
          for _ = 1, 5000 do self:add(Dot.new({ x = math.random(900), y = math.random(900) })) end
        end",
    );
    play(&pack, "--ticks 2 --seed 1 --limit steps=1500000").ok();
}
