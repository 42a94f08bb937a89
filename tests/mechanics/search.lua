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

test("it fells the foe that does the harm", function(t)
  local frail = CodeMonster.new({ extends = "Scheme", max_hp = 2 })
  local idle = CodeMonster.new({ extends = "Scheme", moves = { { strength = 0, usage_limit = 99 } } })
  Battle.new("C", { idle, frail, active = 2 }, { strategy = "search" }):step()
  t:check_expect(frail.hp, 0)
end)

test("from the first seat it wins a plain race against greedy, however long", function(t)
  local moves = {}
  for index, strength in ipairs({ 1, 10, 2 }) do
    moves[index] = { strength = strength, usage_limit = 99 }
  end
  for _, last_turn in ipairs({ 150, 4 }) do
    local me = CodeMonster.new({ name = "Duelist", max_hp = 100, speed_score = 1, moves = moves })
    local search = { type = "search", playouts = 3, last_turn = last_turn }
    local battle = Battle.new(me, me, { strategy = { search, "greedy" } })
    t:check_expect({ battle:finish() == me, battle.turn }, { true, 19 })
  end
end)
