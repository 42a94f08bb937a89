local BattleScreen = require("games/battle_screen")

local function monster(keys)
  local skill = { strength = 5, usage_limit = 50 }
  keys.max_hp, keys.speed_score, keys.moves =
    keys.max_hp or 100, keys.speed_score or 4, keys.moves or { skill }
  return CodeMonster.new(keys)
end

--- A screen that waits for the first move of `one`.
local function fight(one, two, options)
  local game = World.new({ width = 720, height = 450, tick_seconds = 0.12 })
  return BattleScreen.open(game, { battle = Battle.new(one, two, options) }):play_on()
end

local function shown(screen, side)
  local names = {}
  for index, fighter in ipairs(screen.lineups[side].shown) do
    names[index] = fighter.monster.name .. " " .. fighter.hp
  end
  return table.concat(names, ", ")
end

test("the screen shows the turns that do come", function(t)
  local screen = fight("C", "Scheme")
  local battle, foretold, played = screen.battle:copy(), {}, {}
  for place = 1, 5 do
    foretold[place], played[place] = screen.order[place].monster.name, battle.actor.name
    battle:step()
  end
  t:check_expect({ foretold, played }, { played, { "C", "C", "Scheme", "C", "C" } })
end)

test("the screen refuses a spent move, and passes when all are spent", function(t)
  local once = { strength = 5, usage_limit = 1 }
  local screen =
    fight(monster({ moves = { once, once } }), monster({ max_hp = 20, moves = { once, "recursion" } }))
  screen:send_key("1"):play_on()
  t:check_expect({ screen:send_key("1").choices ~= nil, screen.battle.turn }, { true, 2 })
  t:check_expect({ screen:send_key("2"):play_on().verdict, screen.battle.two.hp }, { "A draw", 10 })
end)

test("the screen does not ask a monster that is charging", function(t)
  local moves = { { type = "charge_up", strength = 30, usage_limit = 9 }, "recursion" }
  local screen = fight(monster({ moves = moves }), monster({ speed_score = 99 }))
  t:check_expect(screen:send_key("1"):play_on().battle.two.hp, 70)
end)

test("the screen pages through many moves, and keeps many effects in their place", function(t)
  local moves, effects = {}, {}
  for index = 1, 50 do
    moves[index], effects[index] = { strength = index, usage_limit = 1 }, "shield"
  end
  local screen =
    fight(monster({ name = ("100% (é) "):rep(20), moves = moves, effects = effects }), monster({}))
  for _, chip in ipairs(screen.chips) do
    t:check_expect(chip:right_x() <= 260 and chip:bottom_y() < 110, true)
  end
  screen:send_key("tab"):send_click(360, 308):send_key("down"):send_key("space")
  t:check_expect(screen:play_on().battle.two.hp, 100 - 11)
  t:check_expect(screen.lines[2].text, "100% (é) 100% … uses attack")
end)

test("a team switches by choice, and when one falls", function(t)
  local ours = { monster({ name = "A", speed_score = 1 }), monster({ name = "B", speed_score = 1 }) }
  local theirs =
    { monster({ name = "X", max_hp = 5, speed_score = 99 }), monster({ name = "Y", speed_score = 99 }) }
  local screen = fight(ours, theirs):send_key("2"):play_on()
  t:check_expect({ shown(screen, 1), shown(screen:send_key("1"):play_on(), 2) }, { "B 100", "Y 100" })
end)

test("a party chooses a target for each member, and can take a move back", function(t)
  local ours = { monster({ name = "A" }), monster({ name = "B" }) }
  local theirs = { monster({ name = "X" }), monster({ name = "Y", max_hp = 10 }) }
  ours.active, theirs.active = 2, 2
  local screen = fight(ours, theirs, { rules = "rounds" })
  screen:send_key("1"):send_key("escape"):send_key("1"):send_key("2"):play_on()
  t:check_expect({ screen.choices.actor.name, shown(screen, 2) }, { "B", "X 100, Y 10" })
  t:check_expect(shown(screen:send_key("1"):send_key("2"):play_on(), 2), "X 100, Y 0")
end)

test("the screen fits any canvas, and hands the game back", function(t)
  local game, result = World.new({ width = 360, height = 400 }), nil
  local function after(has_won)
    result = has_won
  end
  local screen = BattleScreen.open(
    game,
    { battle = Battle.new("C", monster({ max_hp = 1, speed_score = 99 })), after = after }
  )
  screen:play_on():send_click(50, 260):play_on()
  t:check_expect({ rawequal(screen:send_key("enter"), game), result }, { true, true })
end)
