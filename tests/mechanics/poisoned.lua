test("doses stack, and each runs out by itself", function(t)
  local me, foe = CodeMonster.named("C"), CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  me:attach("poisoned", { turns = 1, damage = 5 })
  me:attach("poisoned", { turns = 2 })
  local seen = {}
  for turn = 1, 4 do
    battle:step()
    seen[turn] = me.hp
  end
  t:check_expect(seen, { 33, 31, 25, 25 })
end)

test("it spares a monster that has just won", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "attack", strength = 40, usage_limit = 9 } },
    effects = { { type = "poisoned", damage = 40 } },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  t:check_expect(battle:finish() == me, true)
end)
