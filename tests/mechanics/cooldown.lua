test("it is out for two turns, which cost no use", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "cooldown", strength = 5, usage_limit = 9 } } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = foe.hp
  end
  t:check_expect(seen, { 35, 35, 35, 35, 30 })
  t:check_expect(me.moves[1].usage_left, 7)
end)

test("other moves stay usable", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "cooldown", strength = 5, usage_limit = 9 }, "iteration" },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect({ me.moves[1]:is_usable(), me.moves[2]:is_usable() }, { false, true })
end)
