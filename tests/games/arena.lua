local Fight = require("games/arena/fight")

local function monster(keys)
  local skill = { strength = 5, usage_limit = 50 }
  keys.max_hp, keys.speed_score, keys.moves =
    keys.max_hp or 100, keys.speed_score or 4, keys.moves or { skill }
  return CodeMonster.new(keys)
end

--- Plays on until the player has something to do.
local function wait(world)
  for _ = 1, 1000 do
    if world.screen.is_asking or world.screen.verdict then
      return world.screen
    end
    world:send_ticks()
  end
  error("the fight never stopped")
end

--- The arena in a fight that waits for the first move of `one`.
local function fight(one, two)
  local world = World.named("arena", { is_fast = true })
  world:show(Fight.new({ battle = Battle.new(one, two), title = "", is_played = true, after = world.pick }))
  wait(world)
  return world
end

test("arena plays a whole fight by mouse, and the prize is held in the next", function(t)
  local rungs = { { health = 0.01 }, { prizes = { "gold_wings" } } }
  local world = World.named("arena", { rungs = rungs, prizes = { "thorns" } })
  world:send_click(230, 100):send_click(230, 100):send_click(360, 394)
  t:check_expect(wait(world).battle.one.name, "Rust")
  while not wait(world).verdict do
    world:send_click(100, 345)
  end
  world:send_click(206, 398):send_click(100, 400)
  local battle = world.screen.battle
  t:check_expect({ world.climb.rung, world.climb.lives }, { 2, 2 })
  t:check_expect(
    { battle.one:effect("thorns") ~= nil, battle.two:effect("gold_wings") ~= nil },
    { true, true }
  )
end)

test("arena's bars end each turn at the battle's health", function(t)
  local world = fight("Ruby", "Python")
  while not wait(world).verdict do
    local screen = world.screen
    t:check_expect(
      { screen.fighters[1].hp, screen.fighters[2].hp },
      { screen.battle.one.hp, screen.battle.two.hp }
    )
    world:send_key("1")
  end
end)

test("arena shows the turns that do come", function(t)
  local screen = fight("C", "Scheme").screen
  local battle, played = screen.battle:copy(), {}
  for place = 1, 5 do
    played[place] = battle.actor == battle.one and 1 or 2
    battle:step()
  end
  t:check_expect({ screen.order, played }, { played, { 1, 1, 2, 1, 1 } })
end)

test("arena refuses a spent move, and passes when all are spent", function(t)
  local once = { strength = 5, usage_limit = 1 }
  local world =
    fight(monster({ moves = { once, once } }), monster({ max_hp = 20, moves = { once, "recursion" } }))
  local screen = wait(world:send_key("1"))
  t:check_expect({ world:send_key("1").screen.is_asking, screen.battle.turn }, { true, 2 })
  t:check_expect({ wait(world:send_key("2")).verdict, screen.battle.two.hp }, { "A draw", 10 })
end)

test("arena does not ask a monster that is charging", function(t)
  local world = fight("Haskell", monster({ speed_score = 99 }))
  t:check_expect(wait(world:send_key("1")).battle.two.hp, 100 - world.screen.battle.one.moves[1].strength)
end)

test("arena pages through many moves, and keeps many effects on the screen", function(t)
  local moves, effects = {}, {}
  for index = 1, 50 do
    moves[index], effects[index] = { strength = index, usage_limit = 1 }, "shield"
  end
  local hoarder = monster({ name = ("100% (é) "):rep(20), moves = moves, effects = effects })
  local world = fight(hoarder, monster({}))
  for _, chip in ipairs(world.screen.chips) do
    t:check_expect(chip:right_x() <= 260 and chip:bottom_y() < 110, true)
  end
  world:send_key("tab"):send_click(60, 306):send_key("down"):send_key("space")
  t:check_expect(wait(world).battle.two.hp, 100 - 11)
  t:check_expect(world.screen.lines[2].text, "100% (é) 100% … uses attack")
end)

test("arena watches the battle that the engine plays, and goes back", function(t)
  local world = World.named("arena"):send_key("w"):send_key("right"):send_key("enter"):send_key("f")
  local screen = wait(world)
  t:check_expect({ screen.verdict, screen.battle.turn, screen.fighters[2].hp }, { "C wins!", 28, 4 })
  t:check_expect(world:send_key("enter").screen.menu.items, CodeMonster.names())
end)

test("arena takes a life for giving up", function(t)
  local world = World.named("arena"):send_key("enter"):send_key("enter"):send_key("escape")
  t:check_expect({ world.climb.rung, world.climb.lives }, { 1, 1 })
end)
