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
