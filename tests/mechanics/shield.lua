test("it soaks up its amount, lets the rest through and breaks", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { "iteration" } })
  local foe = CodeMonster.new({ extends = "Scheme", effects = { { type = "shield", amount = 3 } } })
  local battle = Battle.new(me, foe)
  battle:step()
  t:check_expect({ foe.hp, #foe.effects }, { 40, 1 })
  battle:step()
  t:check_expect({ foe.hp, #foe.effects }, { 39, 0 })
end)

test("the transcript says what it did before it says that it broke", function(t)
  local me = CodeMonster.new({ extends = "Scheme", effects = { { type = "shield", amount = 1 } } })
  local lines = t:capture(function()
    Battle.battle(me, "C")
  end)
  t:check_expect(
    { lines[4], lines[5] },
    { "  shield changes the damage to Scheme from 2 to 1", "  shield ends for Scheme" }
  )
end)
