test("haste halves the time between turns until it ends", function(t)
  local foe = CodeMonster.new({ extends = "Scheme", effects = { "haste" } })
  local battle, times = Battle.new(foe, "C"), {}
  while #times < 5 do
    if battle.actor == foe then
      table.insert(times, foe.next_turn_time)
    end
    battle:step()
  end
  t:check_expect(times, { 2.5, 5, 7.5, 10, 15 })
end)

test("slow and haste multiply", function(t)
  local me = CodeMonster.new({ extends = "Scheme", effects = { "slow" } })
  t:check_expect(me.speed_score, 7.5)
  me:attach("haste")
  t:check_expect(me.speed_score, 3.75)
end)
