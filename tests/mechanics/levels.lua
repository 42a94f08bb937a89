test("a level drives health and strength", function(t)
  local veteran = CodeMonster.new({ extends = "Scheme", level = 11 })
  local battle = Battle.new(veteran, "Scheme", { rules = "levels" })
  t:check_expect(battle.events[1].text, "Scheme 80/80 vs. Scheme 40/40")
  battle:step()
  t:check_expect({ veteran.hp, veteran.max_hp, battle.two.hp }, { 80, 80, 28 })
end)

test("it can drive speed too, and reaches the bench", function(t)
  local veteran = CodeMonster.new({ extends = "Scheme", level = 2 })
  local rules = { type = "levels", stats = { "speed_score", "max_hp" }, growth = 1 }
  Battle.new({ "C", veteran }, "C", { rules = rules })
  t:check_expect({ veteran.speed_score, veteran.max_hp, veteran.moves[1].strength }, { 2.5, 80, 6 })
end)
