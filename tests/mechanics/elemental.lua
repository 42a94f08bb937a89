local function damage(user, skill, target, rules)
  local move = { strength = 8, usage_limit = 1, element = skill }
  local me = CodeMonster.new({ extends = "C", element = user, moves = { move } })
  local foe = CodeMonster.new({ extends = "Scheme", element = target })
  Battle.new(me, foe, { rules = rules or "elemental" }):step()
  return foe.max_hp - foe.hp
end

test("the chart multiplies damage", function(t)
  t:check_expect(damage("none", "fire", "grass"), 12)
  t:check_expect(damage("none", "fire", "water"), 6)
  t:check_expect(damage("none", "fire", "fire"), 8)
  t:check_expect(damage("none", "none", "fire"), 8)
end)

test("only a skill with no element has its user's", function(t)
  t:check_expect(damage("water", "none", "fire"), 12)
  t:check_expect(damage("water", "grass", "fire"), 6)
end)

test("elements do not count under the classic rules", function(t)
  t:check_expect(damage("fire", "fire", "grass", "classic"), 8)
end)
