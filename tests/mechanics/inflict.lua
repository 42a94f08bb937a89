test("it reaches each kind of holder", function(t)
  for _, target in ipairs({ "foe", "me", "foe_side", "my_side", "field" }) do
    local me = CodeMonster.new({
      extends = "C",
      moves = { { type = "inflict", strength = 5, usage_limit = 9, effect = "thorns", target = target } },
    })
    local foe = CodeMonster.named("Scheme")
    local battle = Battle.new(me, foe)
    battle:step()
    local holders = { foe = foe, me = me, foe_side = foe.side, my_side = me.side, field = me.field }
    for name, holder in pairs(holders) do
      t:check_expect(#holder.effects, name == target and 1 or 0)
    end
  end
end)

test("the damage is sure, the effect goes by the odds and takes its keys", function(t)
  local me, foe = CodeMonster.named("C"), CodeMonster.named("Scheme")
  local skill =
    Skill.new({ type = "inflict", strength = 5, usage_limit = 9, odds = 0.5, with = { turns = 7 } })
  t:fix_dice({ false, true })
  skill:use_skill(me, foe)
  t:check_expect({ foe.hp, #foe.effects }, { 35, 0 })
  skill:use_skill(me, foe)
  t:check_expect(foe:effect("poisoned").turns, 7)
end)

test("a misspelt target is an error", function(t)
  t:check_error(function()
    Skill.new({ type = "inflict", strength = 5, usage_limit = 9, target = "feild" })
  end, "did you mean `field`?")
end)
