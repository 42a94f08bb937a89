test("it goes off once, after its holder's third turn", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { "iteration" }, effects = { "bomb" } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = me.hp
  end
  t:check_expect(seen, { 40, 40, 34, 14, 14 })
end)

test("a cleanse defuses it", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { "iteration", { type = "cleanse", strength = 0, usage_limit = 9 } },
    effects = { { type = "bomb", turns = 2 } },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect({ me.hp, #me.effects }, { 40, 0 })
end)

test("it spares a monster that has just won", function(t)
  local bomb = { type = "bomb", turns = 1, damage = 40 }
  local me =
    CodeMonster.new({ extends = "C", moves = { { strength = 40, usage_limit = 1 } }, effects = { bomb } })
  t:check_expect(Battle.new(me, "Scheme"):finish() == me, true)
end)
