-- Switching, and members coming in.

test("the next member enters on a faint, and waits its speed score", function(t)
  local battle = Battle.new("C", { "Scheme", "Scheme" })
  battle.two.active:adjust_health(-39)
  battle:step()
  t:check_expect({ battle.outcome == nil, battle.two.active.hp }, { true, 40 })
  t:check_inexact(battle.two.active.next_turn_time, 7.1)
end)

test("a switch takes the turn, and effects wait on the bench", function(t)
  local battle = Battle.new({ "C", "C" }, "Scheme")
  local first, second = battle.one.members[1], battle.one.members[2]
  local poison = first:attach("poisoned")
  battle:step(second)
  t:check_expect({ battle.one.active == second, battle.two.hp }, { true, 40 })
  local hp, turns = first.hp, poison.turns
  for _ = 1, 4 do
    battle:step()
  end
  t:check_expect({ first.hp, poison.turns }, { hp, turns })
end)

test("a fallen member cannot come in", function(t)
  local battle = Battle.new({ "C", "Scheme" }, "Scheme")
  local fallen = battle.one.members[2]
  fallen:adjust_health(-40)
  t:check_expect({ battle.one:switch(), fallen:adjust_health(5) }, { false, 0 })
  t:check_error(function()
    battle:step(fallen)
  end, "C cannot switch to Scheme")
end)

test("a team loses only when all its members are down", function(t)
  local battle = Battle.new({ "Scheme", "Scheme" }, "C")
  t:check_expect({ battle:finish().name, battle.one.members[1].hp }, { "Team Scheme", 0 })
end)
