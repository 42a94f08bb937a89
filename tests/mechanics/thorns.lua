test("thorns do not answer thorns", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { "iteration" }, effects = { "thorns" } })
  local foe = CodeMonster.new({ extends = "Scheme", effects = { { type = "thorns", damage = 5 } } })
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect({ me.hp, foe.hp }, { 35, 38 })
end)

test("they do not answer poison or their holder's recoil", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "recoil", strength = 4, usage_limit = 9 } },
    effects = { "thorns", "poisoned" },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect({ me.hp, foe.hp }, { 37, 36 })
end)

test("a hit under `least_hit` slips between them", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { "iteration", "immutable" } })
  local foe = CodeMonster.new({ extends = "Scheme", effects = { { type = "thorns", least_hit = 3 } } })
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect(me.hp, 40)
  battle:step()
  t:check_expect(me.hp, 38)
end)
