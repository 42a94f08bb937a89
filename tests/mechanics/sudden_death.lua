test("from its turn on nobody heals and every turn hurts", function(t)
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "healing", strength = 1, usage_limit = 9 } } })
  local battle = Battle.new(me, "Scheme", { rules = { type = "sudden_death", from_turn = 2 } })
  me:adjust_health(-10)
  local seen = {}
  for turn = 1, 2 do
    battle:step()
    seen[turn] = me.hp
  end
  t:check_expect(seen, { 31, 26 })
end)

test("a draw goes to the healthier side, if there is one", function(t)
  local rules = { type = "sudden_death", turn_limit = 2 }
  t:check_expect(Battle.new("Scheme", "C", { rules = rules }):finish().name, "C")
  t:check_expect(Battle.new("C", "C", { rules = rules }):finish(), nil)
end)

test("it spares a monster that has just won", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { strength = 40, usage_limit = 1 } } })
  local rules = { type = "sudden_death", from_turn = 1, damage = 40 }
  t:check_expect(Battle.new(me, "Scheme", { rules = rules }):finish() == me, true)
end)
