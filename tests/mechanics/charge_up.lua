test("it strikes on the second turn for one use, and the cycle goes on after it", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "charge_up", strength = 10, usage_limit = 9 }, "iteration" },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  local seen = {}
  for turn = 1, 4 do
    battle:step()
    seen[turn] = foe.hp
  end
  t:check_expect(seen, { 40, 30, 30, 28 })
  t:check_expect(me.moves[1].usage_left, 8)
end)

test("its user cannot choose another move while it charges", function(t)
  local me = CodeMonster.new({
    extends = "C",
    moves = { { type = "charge_up", strength = 10, usage_limit = 9 }, "iteration" },
  })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  battle:step(1)
  battle:step("iteration")
  t:check_expect(foe.hp, 30)
end)

test("a spent one does not charge", function(t)
  local me, foe = CodeMonster.named("C"), CodeMonster.named("Scheme")
  local skill = Skill.new({ type = "charge_up", strength = 5, usage_limit = 9 })
  skill.usage_left = 0
  skill:use_skill(me, foe)
  t:check_expect(#me.effects, 0)
end)

test("a switch ends the charge", function(t)
  local me, mate = CodeMonster.named("Haskell"), CodeMonster.named("Java")
  local battle = Battle.new({ me, mate }, "Scheme")
  for _, choice in ipairs({ "lazy_thunk", mate, me, "monadic_bind" }) do
    while battle.actor.name == "Scheme" do
      battle:step()
    end
    battle:step(choice)
  end
  t:check_expect({ me.last_skill.name, me:effect("charging") }, { "monadic_bind" })
end)
