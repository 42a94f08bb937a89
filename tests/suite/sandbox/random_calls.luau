-- Calls whatever it finds in the API with whatever it has, and keeps what comes back to call that too.
-- Every error is expected. The test fails only if the host panics or hangs.

local rounds = 1000
local pool = { 0, 1, -1, 2.5, 7, 40, 1e9, 2 ^ 31, -2 ^ 63, 1e308, math.huge, 0 / 0, true, false, "", "\255", "left", "red", "C", "Scheme", "recursion", "poisoned", "shield", "search", "elemental", "Functional", "apple.svg", {}, { 1, 2 }, { "C", "Scheme" } }
local NAMES = {}
for name in ([[
  new named names extend battle do_one_turn step finish copy one two actor field events winner turn outcome
  hp max_hp speed_score next_turn_time moves effects last_skill side members active holder source turns usage_left strength
  adjust_health delay is_alive take_turn prep_for_battle cast try attach detach effect narrate has_tag switch
  use_skill apply_changes refresh is_usable cancel tostring amount value skill target stat count name type
  x y width height image update draw overlaps is_inside left_x top_y add remove touching with tick is_key_down
  title author day_taken loan_days day_due days_overdue is_overdue compute_fine seed rules strategy
]]):gmatch("%S+") do
  table.insert(NAMES, name)
end

local function keep(...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) == "table" or type(value) == "userdata" then
      pool[#pool < 150 and #pool + 1 or math.random(31, 150)] = value
    end
  end
end

local depth = 0
local function any()
  if math.random(8) > 1 then
    return random.pick(pool)
  end
  local mixed = { random.pick(pool) }
  mixed[random.pick(NAMES)], mixed[random.pick(NAMES)] = random.pick(pool), random.pick(pool)
  return mixed
end

local function poke()
  local object, name, how = random.pick(pool), random.pick(NAMES), math.random(10)
  for _ = 1, 12 do
    if pcall(function()
      return assert(object[name], "no such member")
    end) then
      break
    end
    name = random.pick(NAMES)
  end
  if how == 1 then
    object[name] = any()
  elseif how == 2 and type(object) == "table" then
    local keys = {}
    for key in pairs(object) do
      table.insert(keys, key)
    end
    local member = object[random.pick(keys)]
    keep(type(member) == "function" and member(any(), any(), any(), any()) or member)
  elseif type(object[name]) ~= "function" then
    keep(object[name], tostring(object))
  elseif how <= 4 then
    keep(object[name](any(), any(), any()))
  else
    keep(object[name](object, table.unpack({ any(), any(), any() }, 1, math.random(0, 3))))
  end
end

-- Hooks poke too, so that calls also come from the middle of a turn.
local function hook(...)
  keep(...)
  if depth < 3 then
    depth = depth + 1
    pcall(poke)
    depth = depth - 1
  end
end

local Wild, Haunt = Skill:extend("wild", { state = { count = 0 } }), Effect:extend("haunt", { turns = 2, state = { count = 0 } })
local Whim, Scene = Strategy:extend("whim"), World:extend("scene")
Wild.apply_changes, Scene.on_tick, Scene.draw = hook, hook, hook
for name in ("on_attach on_detach before_skill after_turn before_taking after_healing before_effect on_faint on_switch_in stat"):gmatch("%S+") do
  Haunt[name] = hook
end
function Whim:choose(me, foe)
  hook(self, me, foe)
  pcall(me.try, me, nil, function()
    hook(me.effects, foe.last_skill, foe.moves)
  end, 3)
end

local function refill()
  local moves = { Wild.new({ strength = 3, usage_limit = 9 }), "recursion" }
  local wild = CodeMonster.new({ max_hp = 20, speed_score = 2, moves = moves, effects = { Haunt }, strategy = Whim })
  local other = CodeMonster.named(random.pick(CodeMonster.names()))
  local battle = Battle.new({ wild, "C" }, other)
  keep(wild, other, battle, moves[1], wild.moves[1], wild.side, Haunt, Wild, Battle, CodeMonster, Skill, Image, Book, Scene, GameObject)
  keep(Scene.new({}), GameObject.new({ x = 5 }), Book.new({ title = "T", author = "A", day_taken = 1 }))
  for _ = 1, math.random(6) do
    battle:step()
  end
end

for round = 0, rounds do
  pcall(round % 40 == 0 and refill or poke)
end
assert(#pool > 45, "the calls found almost nothing to call")
