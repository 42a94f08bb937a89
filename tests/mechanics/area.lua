test("it hurts each foe that is in, for one use, and spares the bench", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { type = "area", strength = 5, usage_limit = 9 } } })
  local battle = Battle.new(me, { "Scheme", "Scheme", "Scheme", active = 2 })
  t:fix_dice({ 1, 4 })
  battle:step()
  local foes = battle.two.members
  t:check_expect({ foes[1].hp, foes[2].hp, foes[3].hp, me.moves[1].usage_left }, { 34, 31, 40, 8 })
end)
