test("it heals after its holder's turns, up to the maximum", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { "iteration" },
    effects = { { type = "regeneration", amount = 4 } },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = me.hp
  end
  t:check_expect(seen, { 40, 40, 34, 38, 40 })
end)
