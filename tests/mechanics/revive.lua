test("it brings its holder back once", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "attack", strength = 40, usage_limit = 9 } } })
  local foe = CodeMonster.new({ extends = "Scheme", effects = { "revive" } })
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 2 do
    battle:step()
    seen[turn] = foe.hp
  end
  t:check_expect(seen, { 10, 0 })
  t:check_expect(battle.winner == me, true)
end)
