test("a skill waits until the pool can pay for it", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "attack", strength = 5, usage_limit = 9, mana_cost = 4 } },
    effects = { { type = "mana", capacity = 5 } },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect(me.moves[1]:is_usable(), false)
  local seen = {}
  for turn = 1, 4 do
    battle:step()
    seen[turn] = foe.hp
  end
  t:check_expect(seen, { 35, 35, 35, 30 })
end)
