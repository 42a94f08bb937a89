-- Every way for a battle to end.

local function fighter(move, effects)
  return CodeMonster.new({ extends = "C", moves = { move }, effects = effects })
end

local function last_line(battle)
  battle:finish()
  return battle.events[#battle.events].text
end

test("a double knockout is a draw", function(t)
  local battle = Battle.new(fighter({ type = "recoil", strength = 40, usage_limit = 1, share = 1 }), "Scheme")
  t:check_expect({ last_line(battle), battle.turn }, { "Draw: both sides are down", 1 })
end)

test("thorns against thorns end", function(t)
  local spiky = fighter("iteration", { "thorns" })
  local battle = Battle.new(spiky, spiky)
  t:check_expect({ last_line(battle), battle.turn }, { "Draw: both sides are down", 20 })
end)

test("a skill that always refunds its time gives way when it is spent", function(t)
  local battle = Battle.new(fighter({ type = "fast", strength = 0, usage_limit = 50 }), "C")
  t:check_expect(last_line(battle), "C 40/40 wins!")
  t:check_expect(battle.winner == battle.two, true)
end)

test("a skill that refunds its time and its use meets the turn limit", function(t)
  local Free = Skill:extend("free")
  function Free:apply_changes(me)
    self.usage_left = 1
    me:delay(-me.speed_score)
  end
  local battle = Battle.new(fighter(Free.new({ strength = 0, usage_limit = 1 })), "Scheme")
  t:check_expect(last_line(battle), "Draw: the limit of 10000 turns is reached")
end)

test("a ticking bomb is no stalemate", function(t)
  local idle = { strength = 0, usage_limit = 0 }
  local battle = Battle.new(fighter(idle, { { type = "bomb", turns = 30, damage = 40 } }), fighter(idle))
  t:check_expect({ last_line(battle), battle.turn }, { "C 40/40 wins!", 59 })
end)

test("watching the clock from outside does not put off a stalemate", function(t)
  local wall = { max_hp = 9, speed_score = 1, moves = { { strength = 1, usage_limit = 1 } } }
  local battle, times = Battle.new(CodeMonster.new(wall), CodeMonster.new(wall)), {}
  while battle:step() do
    times[battle.field.turn] = battle.one.next_turn_time
  end
  t:check_expect({ battle.turn, times }, { 4, { 2, 2, 3 } })
end)

test("a judge can name a winner after any turn", function(t)
  local FirstBlood = Rules:extend("first_blood")
  function FirstBlood:judge(one, two)
    return one.hp < one.max_hp and two or nil
  end
  local battle = Battle.new("C", "Scheme", { rules = FirstBlood })
  t:check_expect({ battle:finish().name, battle.turn }, { "Scheme", 3 })
end)

test("a judge is told the reason before each kind of draw", function(t)
  local Clerk, reasons = Rules:extend("clerk", { turn_limit = 9 }), {}
  function Clerk:judge(_, _, reason)
    reasons[#reasons + 1] = reason
  end
  local reckless = { type = "recoil", strength = 40, usage_limit = 1, share = 1 }
  for _, move in ipairs({ reckless, { strength = 0, usage_limit = 0 }, "iteration" }) do
    Battle.new(fighter(move), fighter(move), { rules = Clerk }):finish()
  end
  t:check_expect(reasons, { "double_knockout", "stalemate", "turn_limit" })
end)
