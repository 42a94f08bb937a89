test("it removes every ailment, keeps the rest and heals", function(t)
  local me, foe = CodeMonster.named("C"), CodeMonster.named("Scheme")
  local skill = Skill.new({ type = "cleanse", strength = 5, usage_limit = 9 })
  for _, effect in ipairs({ "poisoned", "poisoned", "thorns", "slow" }) do
    me:attach(effect)
  end
  me:adjust_health(-10)
  skill:use_skill(me, foe)
  t:check_expect({ #me.effects, me.effects[1].name, me.hp }, { 1, "thorns", 35 })
end)
