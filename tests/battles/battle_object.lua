-- Battles that a script steps, copies and looks into.

local function gambler()
  local Gamble = Skill:extend("test_gamble")
  function Gamble:apply_changes(_, foe)
    foe:adjust_health(-math.random(self.strength))
  end
  return CodeMonster.new({
    name = "G",
    max_hp = 30,
    speed_score = 2,
    moves = { Gamble.new({ strength = 7, usage_limit = 99 }) },
  })
end

test("the monsters that are given show how the battle stands", function(t)
  local scheme, c = CodeMonster.named("Scheme"), CodeMonster.named("C")
  local recursion = scheme.moves[1]
  local battle = Battle.new(scheme, c)
  t:check_expect(
    { battle.turn, battle.actor == c, battle:step(), battle:step(), battle:step() },
    { 0, true, true, true, true }
  )
  t:check_expect({ battle.turn, scheme.hp, c.hp, recursion.usage_left, battle.outcome }, { 3, 36, 34, 3 })
  t:check_expect(rawequal(battle:finish(), c), true)
  t:check_expect({ battle.outcome, battle:step(), battle.turn, battle.actor }, { "win", false, 28 })
end)

test("a step can be given its choice", function(t)
  local battle = Battle.new("Scheme", "Scheme")
  battle:step("immutable")
  battle:step(2)
  battle:step(battle.actor.moves[2])
  t:check_expect({ battle.one.hp, battle.two.hp }, { 37, 34 })
  t:check_error(function()
    battle:step(3)
  end, "not one of the 2 moves")
end)

test("a copy goes on by itself, on the same dice", function(t)
  local battle = Battle.new(gambler(), "C", { seed = 4 })
  battle:step()
  local copy = battle:copy()
  copy:finish()
  t:check_expect({ battle.turn, battle.outcome }, { 1 })
  battle:finish()
  t:check_expect(copy.events, battle.events)
  t:check_expect(copy.winner == battle.winner, true)
end)

test("a seed repeats a battle", function(t)
  local function events(seed)
    local battle = Battle.new(gambler(), "C", { seed = seed })
    battle:finish()
    return battle.events
  end
  t:check_expect(events(9), events(9))
  t:check_error(function()
    t:check_expect(events(9), events(10))
  end, "check failed")
end)

test("a monster that enters another battle leaves the first as it was", function(t)
  local c = CodeMonster.named("C")
  local first = Battle.new("Scheme", c)
  first:finish()
  Battle.new(c, "C"):step()
  t:check_expect({ first.winner.hp, first.winner == c, c.hp }, { 4, true, 40 })
end)

test("one monster on both sides fights a copy of itself", function(t)
  local c = CodeMonster.named("C")
  local battle = Battle.new(c, c)
  t:check_expect({ battle:finish() == c, battle.two == c, battle.two.hp }, { true, false, 0 })
end)

test("effects and their handles follow a monster outside a battle", function(t)
  local Count = Effect:extend("test_count", { state = { hits = 0 } })
  function Count:after_taking()
    self.hits = self.hits + 1
  end
  local target = CodeMonster.named("C")
  local count = target:attach(Count)
  for _ = 1, 3 do
    Skill.new({ strength = 1, usage_limit = 1 }):use_skill(CodeMonster.named("C"), target)
  end
  t:check_expect({ count.hits, count == target:effect(Count), target.hp }, { 3, true, 37 })
end)

test("a skill can override use_skill, refresh and tostring", function(t)
  local Double = Skill:extend("test_double")
  function Double:use_skill(me, foe)
    Skill.use_skill(self, me, foe)
    self:apply_changes(me, foe)
  end
  function Double:refresh()
    self.usage_left = 1
  end
  function Double:tostring()
    return "double " .. Skill.tostring(self)
  end
  local monster = CodeMonster.new({
    name = "D",
    max_hp = 9,
    speed_score = 1,
    moves = { Double.new({ name = "tap", strength = 5, usage_limit = 7 }) },
  })
  local battle = Battle.new(monster, "C")
  battle:step()
  t:check_expect({ battle.events[2].text, battle.two.hp }, { "D 9/9 uses double tap 1/7 on C 40/40", 30 })
end)

test("a hook in a script can keep and compare the handles that it is given", function(t)
  local Spy, seen = Skill:extend("test_spy"), {}
  function Spy.apply_changes(_, me, foe)
    seen[me], seen[foe] = "me", "foe"
  end
  local spy, c =
    CodeMonster.new({ max_hp = 9, speed_score = 1, moves = { Spy.new({ strength = 0, usage_limit = 1 }) } }),
    CodeMonster.named("C")
  Battle.new(spy, c):step()
  t:check_expect({ seen[spy], seen[c] }, { "me", "foe" })
end)
