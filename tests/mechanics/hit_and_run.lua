test("it hits and brings in the next member", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "hit_and_run", strength = 5, usage_limit = 9 } } })
  local battle = Battle.new({ me, "Lua" }, "Scheme")
  battle:step()
  t:check_expect({ battle.one.active.name, battle.two.hp }, { "Lua", 35 })
end)

test("a lone monster stays in", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "hit_and_run", strength = 5, usage_limit = 9 } } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect(foe.hp, 30)
end)
