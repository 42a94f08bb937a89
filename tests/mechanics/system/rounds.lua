-- The rule `rounds`: all choose, and then all act.

local ROUNDS = { rules = "rounds", seed = 1 }

--- Makes these choices, and returns the names of those that acted.
local function play(battle, choices)
  local first, order = #battle.events + 1, {}
  for _, choice in ipairs(choices) do
    battle:step(choice[1], choice[2])
  end
  for index = first, #battle.events do
    local event = battle.events[index]
    local actor = event.type == "use" and event.user or event.type == "switch" and event.monster
    order[#order + 1] = actor and actor.name or nil
  end
  return order
end

local function striker(name, speed_score, keys)
  keys.strength, keys.usage_limit = keys.strength or 1, 9
  return CodeMonster.new({ name = name, max_hp = 40, speed_score = speed_score, moves = { keys } })
end

test("switches go first, then priority, then the smaller speed score", function(t)
  local one = {
    striker("Last", 1, { priority = -1 }),
    striker("Slow", 5, {}),
    striker("Keen", 9, { priority = 1 }),
    active = 3,
  }
  local battle = Battle.new(one, { "C", "Java", "Scheme", active = 2 }, ROUNDS)
  local order = play(battle, { {}, {}, {}, {}, { battle.two.members[3] } })
  t:check_expect(order, { "Scheme", "Keen", "C", "Slow", "Last" })
  t:check_expect({ battle.turn, battle.field.round }, { 5, 1 })
end)

test("dice break a tie", function(t)
  local firsts = {}
  for roll = 0, 1 do
    t:fix_dice({ roll })
    firsts[play(Battle.new(striker("A", 1, {}), striker("B", 1, {}), ROUNDS), { {}, {} })[1]] = true
  end
  t:check_expect(firsts, { A = true, B = true })
end)

test("a rule can change the order", function(t)
  local Backwards = Rules:extend("backwards", { in_rounds = true })
  function Backwards:order_action(_, _, event)
    event.speed_score = -event.speed_score
  end
  t:check_expect(play(Battle.new("C", "Scheme", { rules = Backwards }), { {}, {} }), { "Scheme", "C" })
end)

test("a target that falls in mid-round loses its action, and gives way to the next", function(t)
  local one = { striker("A", 1, { strength = 40 }), striker("B", 2, {}), active = 2 }
  local battle = Battle.new(one, { "Java", "Scheme", "COBOL", active = 3 }, ROUNDS)
  local foes = battle.two.members
  local order = play(battle, { { 1, foes[2] }, { 1, foes[2] }, {}, {}, {} })
  t:check_expect(order, { "A", "B", "Java", "COBOL" })
  local hit = nil
  for _, event in ipairs(battle.events) do
    hit = event.type == "use" and event.user.name == "B" and event or hit
  end
  t:check_expect(hit.target.name, "COBOL")
end)

test("a skill that is aimed at one who switches hits the newcomer", function(t)
  local battle = Battle.new("C", { "Java", "Scheme", "Go", active = 2 }, ROUNDS)
  local foes = battle.two.members
  play(battle, { { 1, foes[2] }, {}, { foes[3] } })
  t:check_expect({ foes[1].hp, foes[2].hp, foes[3].hp }, { foes[1].max_hp, 40, foes[3].max_hp - 2 })
end)

test("of two that give way to one member, the slower stays in", function(t)
  local battle = Battle.new({ "Scheme", "C", "Go", active = 2 }, "Java", ROUNDS)
  local bench = battle.one.members[3]
  t:check_expect(play(battle, { { bench }, { bench }, {} }), { "Go", "Java" })
  t:check_expect(battle.events[6].text, "Scheme 40/40 stays in: Go cannot take its place")
end)

test("a newcomer, a summon and one who is raised wait for the next round", function(t)
  local battle = Battle.new(striker("A", 1, { strength = 40 }), { "Scheme", "C" }, ROUNDS)
  t:check_expect(play(battle, { {}, {} }), { "A", "C" })
  t:check_expect(battle.one.hp, 40)

  battle = Battle.new(striker("A", 1, { type = "summon", monster = "C" }), "Java", ROUNDS)
  t:check_expect(play(battle, { {}, {} }), { "A", "Java" })
  t:check_expect(play(battle, { {}, {}, {} }), { "A", "C", "Java" })

  local one = { "Scheme", striker("Priest", 2, { type = "raise_ally" }), active = 2 }
  battle = Battle.new(one, striker("A", 1, { strength = 40 }), ROUNDS)
  t:check_expect(play(battle, { {}, {}, {} }), { "A", "Priest" })
  t:check_expect(battle.one.members[1].hp, 20)
end)

test("`after_round` runs once for each effect, but not on the bench or after the end", function(t)
  local Bell, rings = Effect:extend("bell"), 0
  function Bell:after_round()
    rings = rings + 1
  end
  local battle = Battle.new({ "Scheme", "Scheme", "Scheme", active = 2 }, "C", ROUNDS)
  for _, holder in ipairs({ battle.field, battle.one, battle.two, battle.one.members[3] }) do
    holder:attach(Bell)
  end
  play(battle, { {}, {}, {} })
  battle.two:set_health(1)
  battle:finish()
  t:check_expect(rings, 3)
end)

test("a round in which nothing can change is a stalemate", function(t)
  local idle = CodeMonster.new({ extends = "C", moves = { { strength = 1, usage_limit = 1 } } })
  local battle = Battle.new({ idle, idle, active = 2 }, idle, ROUNDS)
  battle:finish()
  t:check_expect(battle.events[#battle.events].reason, "stalemate")
end)

--- All that can be seen of a monster.
local function look_at(monster)
  local seen = { monster.hp, monster.next_turn_time, #monster.effects, monster.side.active.name }
  table.insert(seen, monster.last_skill and monster.last_skill.name or "none")
  for _, move in ipairs(monster.moves) do
    table.insert(seen, { move.usage_left, move:is_usable(), #move.targets })
  end
  return seen
end

test("neither a strategy, a try nor a step shows another's choice", function(t)
  local function seen_after(choose)
    local Spy, seen = Strategy:extend("spy"), {}
    function Spy:choose(me, foe)
      seen.plainly = { look_at(foe), me.field.turn, math.random(1e9) }
      for _, strategy in ipairs({ "cycle", "greedy", "random" }) do
        seen[strategy] = me:try(nil, function()
          return { look_at(me), look_at(foe) }
        end, { strategy = strategy })
      end
    end
    local battle = Battle.new({ "Java", "Go" }, "Scheme", { rules = "rounds", seed = 1, strategy = Spy })
    battle:step(choose(battle))
    seen.outside = { look_at(battle.one.active), #battle.events, battle.turn }
    battle:step()
    return seen
  end
  local on_switch = seen_after(function(battle)
    return battle.one.members[2]
  end)
  t:check_expect(#on_switch.greedy, 2)
  for move = 1, 4 do
    t:check_expect(
      seen_after(function()
        return move
      end),
      on_switch
    )
  end
end)
