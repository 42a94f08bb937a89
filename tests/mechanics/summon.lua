test("it brings in monsters until there is no room", function(t)
  local call = { type = "summon", monster = "Scheme", room = 3, usage_limit = 9 }
  local battle = Battle.new(CodeMonster.new({ extends = "C", speed_score = 1, moves = { call } }), "Scheme")
  local counts = {}
  for turn = 1, 3 do
    battle:step()
    counts[turn] = #battle.one.side.actives
  end
  t:check_expect(counts, { 2, 3, 3 })
  t:check_expect({ battle.one.is_summoned, battle.one.side.members[2].is_summoned }, { false, true })
end)
