test("in a round it goes before a faster foe", function(t)
  local jab = { type = "first_strike", strength = 40, usage_limit = 1 }
  local me = CodeMonster.new({ extends = "Scheme", moves = { jab } })
  Battle.new("C", me, { rules = "rounds" }):finish()
  t:check_expect(me.hp, 40)
  Battle.new("C", me):finish()
  t:check_expect(me.hp, 36)
end)
