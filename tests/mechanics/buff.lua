test("a buff raises strength for three turns", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { "iteration" }, effects = { "buff" } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = foe.hp
  end
  t:check_expect(seen, { 37, 34, 34, 31, 29 })
end)

test("a debuff weakens scripted skills too", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "vampiric", strength = 10, usage_limit = 9 } },
    effects = { "debuff" },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect({ foe.hp, me.speed_score }, { 33, 2.1 })
end)

test("buffs of different stats are held side by side, and each refreshes its own", function(t)
  local me = CodeMonster.new({ extends = "Scheme", moves = { { strength = 10, usage_limit = 9 } } })
  me:attach("buff", { multiplier = 2 })
  me:attach("buff", { affects = "speed_score", multiplier = 0.5 })
  t:check_expect({ me.moves[1].strength, me.speed_score }, { 20, 2.5 })
  me:attach("buff", { affects = "speed_score", multiplier = 0.2 })
  t:check_expect({ me.moves[1].strength, me.speed_score, #me.effects }, { 20, 1, 2 })
end)
