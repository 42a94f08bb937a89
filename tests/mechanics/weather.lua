test("it hurts all but one element, for turns of either side", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "attack", strength = 0, usage_limit = 9 } } })
  local foe = CodeMonster.new({ extends = "Scheme", element = "water" })
  local battle = Battle.new(me, foe)
  battle.field:attach("storm", { turns = 4 })
  local seen = {}
  for turn = 1, 5 do
    battle:step()
    seen[turn] = me.hp
  end
  t:check_expect(seen, { 37, 34, 28, 25, 25 })
  t:check_expect(foe.hp, 40)
end)

test("it spares a monster that has just won", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { strength = 40, usage_limit = 1 } } })
  local battle = Battle.new(me, "Scheme")
  battle.field:attach("weather", { damage = 40 })
  t:check_expect(battle:finish() == me, true)
end)
