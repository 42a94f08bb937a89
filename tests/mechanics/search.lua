test("it sees past the next turn", function(t)
  local me = CodeMonster.new({
    extends = "C",
    strategy = "search",
    moves = { "iteration", { type = "charge_up", strength = 40, usage_limit = 9 } },
  })
  local battle = Battle.new(me, "Scheme")
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect(battle.winner == me, true)
end)

test("it switches out a monster that can do nothing", function(t)
  local idle =
    CodeMonster.new({ extends = "C", moves = { { type = "attack", strength = 0, usage_limit = 9 } } })
  local battle = Battle.new({ idle, "C" }, "Scheme", { strategy = { "search", "cycle" } })
  battle:step()
  t:check_expect(battle.one.active == idle, false)
end)
