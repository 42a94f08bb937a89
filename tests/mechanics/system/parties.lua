-- Several members in at once: targets, falls and summons.

local function fighter(keys, more)
  local monster = more or {}
  keys.usage_limit = keys.usage_limit or 9
  monster.extends, monster.moves = "C", { keys }
  return CodeMonster.new(monster)
end

local function health(side)
  local all = {}
  for index, member in ipairs(side.members) do
    all[index] = member.hp
  end
  return all
end

test("a tie goes to the first side, and then to the earlier member", function(t)
  local battle, order = Battle.new({ "C", "C", active = 2 }, { "C", "C", active = 2 }), {}
  for turn = 1, 4 do
    battle:step()
    order[turn] = battle.events[#battle.events - 1].user.label or "C"
  end
  t:check_expect(order, { "C", "C #2", "C #3", "C #4" })
end)

test("with no target a skill goes to the first living foe", function(t)
  local battle = Battle.new("C", { "Scheme", "Scheme", "Scheme", active = 3 })
  battle.two.members[1]:adjust_health(-40)
  battle:step()
  t:check_expect(health(battle.two), { 0, 38, 40 })
end)

test("a target that the aim forbids is an error, and costs nothing", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = {
      "iteration",
      { type = "heal_ally", strength = 1, usage_limit = 1 },
      { type = "raise_ally", usage_limit = 1 },
      { type = "protect", usage_limit = 1 },
    },
  })
  local battle = Battle.new({ me, "Scheme", active = 2 }, { "Scheme", "Go" })
  local ally, foe, benched = battle.one.members[2], battle.two.members[1], battle.two.members[2]
  for _, case in ipairs({
    { 1, ally, "`iteration` cannot be used on Scheme 40/40: its aim is `foe`" },
    { 1, benched, "its aim is `foe`" },
    { 2, foe, "its aim is `ally`" },
    { 3, ally, "its aim is `fallen_ally`" },
    { 4, ally, "its aim is `self`" },
    { 1, "Scheme", "expected a monster" },
  }) do
    t:check_error(function()
      battle:step(case[1], case[2])
    end, case[3])
  end
  t:check_expect(battle.turn, 0)
end)

test("a skill that is aimed at all allies reaches its user too", function(t)
  local me = fighter({ type = "heal_ally", aim = "all_allies", strength = 3 })
  local battle = Battle.new({ "Scheme", me, "Scheme", active = 2 }, "Scheme")
  for _, member in ipairs(battle.one.members) do
    member:set_health(10)
  end
  battle:step()
  t:check_expect(health(battle.one), { 13, 13, 10 })
end)

test("a side that falls to one blow loses, unless it has a bench, which the blow spares", function(t)
  local blast = { strength = 99, aim = "all_foes" }
  local battle = Battle.new(fighter(blast), { "Scheme", "Scheme", active = 2 })
  t:check_expect({ battle:step(), battle.winner.name }, { false, "C" })
  battle = Battle.new(fighter(blast), { "Scheme", "Scheme", "Scheme", active = 2 })
  t:check_expect({ battle:step(), health(battle.two), #battle.two.actives }, { true, { 0, 0, 40 }, 1 })
end)

test(
  "a user that falls to its first target still reaches the rest, and both sides down is a draw",
  function(t)
    local spiky = CodeMonster.new({ extends = "Scheme", effects = { { type = "thorns", damage = 40 } } })
    for _, rules in ipairs({ "classic", "rounds" }) do
      local me = fighter({ strength = 99, aim = "all_foes" })
      local battle = Battle.new(me, { spiky, "Scheme", active = 2 }, { rules = rules })
      battle:finish()
      t:check_expect({ battle.turn, battle.events[#battle.events].reason }, { 1, "double_knockout" })
    end
  end
)

test("a summon waits a whole turn, fights on alone, and is never replaced", function(t)
  local me = fighter({ type = "summon", monster = "Scheme", usage_limit = 1 })
  local battle = Battle.new(me, "Java")
  battle:step()
  t:check_inexact(me.side.members[2].next_turn_time, 7.1)
  me:adjust_health(-40)
  t:check_expect({ battle:step(), me.side.active.name }, { true, "Scheme" })

  battle = Battle.new({ me, "Go" }, "Java")
  battle:step()
  battle.one.members[3]:adjust_health(-40)
  battle:step()
  t:check_expect(#battle.one.actives, 1)
end)

test("summoning without end is an error", function(t)
  local me = fighter({ type = "summon", room = 1e9, usage_limit = 999 }, { speed_score = 0.001 })
  t:check_error(function()
    Battle.new(me, "C"):finish()
  end, "too many monsters were summoned to C's side")
end)

test("weather hurts each of six monsters as often as each of two", function(t)
  for _, size in ipairs({ 1, 3 }) do
    local sides = { { active = size }, { active = size } }
    for index = 1, 2 * size do
      table.insert(sides[index % 2 + 1], fighter({ strength = 0, usage_limit = 99 }))
    end
    local battle = Battle.new(sides[1], sides[2])
    battle.field:attach("weather", { turns = 4 })
    for _ = 1, 30 do
      battle:step()
    end
    t:check_expect({ battle.one.hp, battle.two.hp }, { 36 * size, 36 * size })
  end
end)

test("the foe of an effect's hook is the opponent in the event", function(t)
  local Grudge, against = Effect:extend("grudge"), nil
  function Grudge:after_taking(_, foe)
    against = foe.name
  end
  local battle = Battle.new({ "Scheme", "C", active = 2 }, "Java")
  battle.two:attach(Grudge)
  battle:step()
  t:check_expect(against, "C")
end)

test("a user's own hook can change its target, even to an ally", function(t)
  local Confused = Effect:extend("confused")
  function Confused:before_skill(me, _, event)
    event.target = me.side.actives[1]
  end
  local battle = Battle.new({ "Scheme", "C", active = 2 }, "Java")
  battle.one.members[2]:attach(Confused)
  battle:step()
  t:check_expect({ health(battle.one), battle.two.hp }, { { 38, 40 }, battle.two.max_hp })
end)

test("carry keeps health, uses and effects, and leaves the fallen down", function(t)
  local party =
    { CodeMonster.named("Go"), CodeMonster.named("Rust"), CodeMonster.named("Scheme"), active = 2 }
  party[1]:set_health(0)
  party[2]:set_health(7)
  party[3].moves[1].usage_left = 1
  local battle = Battle.new(party, "C", { carry = true })
  t:check_expect(health(battle.one), { 0, 7, 40 })
  t:check_expect({ #party[2].effects, party[3].moves[1].usage_left, #battle.one.actives }, { 2, 1, 2 })
  t:check_expect(health(Battle.new(party, "C").one), { party[1].max_hp, party[2].max_hp, 40 })
end)

test("`active` is a whole number of 1 or more", function(t)
  t:check_error(function()
    Battle.new({ "C", active = 0 }, "C")
  end, "`active` is a whole number of 1 or more")
end)
