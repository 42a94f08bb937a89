local function changer(keys)
  keys.type, keys.usage_limit = "stage_change", 9
  return CodeMonster.new({ extends = "C", moves = { keys, "recursion" } })
end

test("stages add up, and stop at six", function(t)
  local me, seen = changer({ by = 2, aim = "self" }), {}
  for use = 1, 4 do
    me.moves[1]:use_skill(me, me)
    seen[use] = me.moves[2].strength
  end
  t:check_expect(seen, { 12, 18, 24, 24 })
end)

test("each stat has its own stage, and a lower speed is a greater score", function(t)
  local slower, weaker = changer({ by = -2, affects = "speed_score" }), changer({ by = -1 })
  local battle = Battle.new({ slower, weaker, active = 2 }, { "Scheme", "C" })
  local foe = battle.two.active
  battle:step()
  battle:step()
  t:check_expect({ foe.speed_score, foe.moves[1].strength }, { 10, 4 })
  battle.two:switch()
  t:check_expect({ foe.speed_score, foe.moves[1].strength }, { 5, 6 })
end)
