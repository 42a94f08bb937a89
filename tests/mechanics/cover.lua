local function hit_ally_at(hp, own_hp)
  local battle = Battle.new("C", { "Scheme", "C", active = 2 })
  local ally, guard = table.unpack(battle.two.members)
  guard:attach("cover")
  ally:set_health(hp)
  guard:set_health(own_hp)
  battle:step(1, ally)
  return { ally.hp, guard.hp }
end

test("it takes the blow for an ally that is low", function(t)
  t:check_expect(hit_ally_at(12, 30), { 12, 28 })
  t:check_expect(hit_ally_at(13, 30), { 11, 30 })
end)

test("it does not for one that has more health than itself", function(t)
  t:check_expect(hit_ally_at(12, 5), { 10, 5 })
end)
