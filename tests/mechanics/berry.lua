test("it heals once, at half health", function(t)
  local me, seen = CodeMonster.new({ extends = "C", effects = { "berry" } }), {}
  for index, damage in ipairs({ 19, 1, 20 }) do
    me:adjust_health(-damage)
    seen[index] = me.hp
  end
  t:check_expect(seen, { 21, 35, 15 })
end)

test("it does not save from a knockout", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "attack", strength = 40, usage_limit = 9 } } })
  local foe = CodeMonster.new({ extends = "Scheme", effects = { "berry" } })
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect(battle.winner == me, true)
end)
