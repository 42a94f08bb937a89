local function guard()
  return CodeMonster.new({
    extends = "Scheme",
    moves = { { type = "protect", usage_limit = 9 }, "immutable" },
  })
end

test("it keeps off damage and effects for a round, but never twice running", function(t)
  local me, foe = guard(), CodeMonster.new({ extends = "C", moves = { "venom" } })
  local battle, seen = Battle.new(me, foe, { rules = "rounds" }), {}
  for round = 1, 2 do
    battle:step(1)
    battle:step()
    seen[round] = { me.hp, #me.effects }
  end
  t:check_expect(seen, { { 40, 0 }, { 37, 1 } })
end)

test("it works again after another move", function(t)
  local me = guard()
  local battle = Battle.new(me, "C", { rules = "rounds" })
  for _ = 1, 6 do
    battle:step()
  end
  t:check_expect(me.hp, 38)
end)

test("on the clock it lasts until its user's next turn", function(t)
  local me = guard()
  local battle = Battle.new(me, "C")
  repeat
    battle:step()
  until me.moves[2].usage_left < 6
  t:check_expect({ me.hp, #me.effects }, { 36, 0 })
end)

test("it lets poison through", function(t)
  local me = guard()
  local battle = Battle.new(me, "C", { rules = "rounds" })
  me:attach("poisoned")
  battle:step()
  battle:step()
  t:check_expect(me.hp, 38)
end)
