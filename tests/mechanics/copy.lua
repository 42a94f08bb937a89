test("it does nothing until the foe has moved, and then spends only its own use", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { type = "copy", strength = 5, usage_limit = 9 } } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect(foe.hp, 40)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect({ foe.hp, foe.moves[1].usage_left, me.moves[1].usage_left }, { 34, 3, 6 })
end)

test("copying a copy does nothing", function(t)
  local lisp = CodeMonster.new({ extends = "C", moves = { "macro" } })
  local lines = t:capture(function()
    Battle.battle(lisp, lisp)
  end)
  t:check_expect(
    { lines[5], lines[#lines] },
    { "  C finds nothing to copy", "Draw: nothing can change any more" }
  )
end)
