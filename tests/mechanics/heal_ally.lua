local function wounded_party()
  local me =
    CodeMonster.new({ extends = "C", moves = { { type = "heal_ally", strength = 5, usage_limit = 9 } } })
  local battle = Battle.new({ me, "Scheme", "Java", active = 3 }, "Scheme")
  local members = battle.one.members
  me:set_health(30)
  members[2]:set_health(20)
  members[3]:set_health(25)
  return battle, members
end

test("it heals the ally with the least share of its health", function(t)
  local battle, members = wounded_party()
  battle:step()
  t:check_expect({ members[1].hp, members[2].hp, members[3].hp }, { 30, 20, 30 })
end)

test("its user may choose itself", function(t)
  local battle, members = wounded_party()
  battle:step(1, members[1])
  t:check_expect({ members[1].hp, members[2].hp, members[3].hp }, { 35, 20, 25 })
end)
