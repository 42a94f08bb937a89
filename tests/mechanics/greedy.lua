test("it uses the strongest move until that is spent", function(t)
  local me =
    CodeMonster.new({ extends = "C", strategy = "greedy", moves = { "iteration", "recursion", "immutable" } })
  local battle = Battle.new(me, "Scheme")
  t:fix_dice({})
  for _ = 1, 7 do
    battle:step()
  end
  t:check_expect({ me.moves[1].usage_left, me.moves[2].usage_left, me.moves[3].usage_left }, { 200, 0, 5 })
end)

test("it picks the target that it hurts most", function(t)
  local battle = Battle.new("C", { "Rust", "Scheme", active = 2 }, { strategy = "greedy" })
  battle:step()
  t:check_expect(battle.two.members[2].hp, 38)
end)
