test("it picks among the usable moves", function(t)
  local me =
    CodeMonster.new({ extends = "C", strategy = "random", moves = { "recursion", "immutable", "iteration" } })
  local battle = Battle.new(me, "Scheme")
  me.moves[1].usage_left = 0
  t:fix_dice({ 2, 1 })
  local seen = {}
  for turn = 1, 2 do
    battle:step()
    seen[turn] = me.last_skill.name
  end
  t:check_expect(seen, { "iteration", "immutable" })
end)

test("it picks among the targets", function(t)
  local battle = Battle.new("C", { "Scheme", "Scheme", active = 2 }, { strategy = "random" })
  t:fix_dice({ 1, 2 })
  battle:step()
  t:check_expect({ battle.two.members[1].hp, battle.two.members[2].hp }, { 40, 38 })
end)
