test("it takes uses from the foe's last move, down to none", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "sabotage", strength = 1, usage_limit = 9 } } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = foe.moves[1].usage_left
  end
  t:check_expect(seen, { 4, 4, 3, 1, 0 })
end)
