-- One monster applying a skill that is not its own.

test("a cast skill acts for the caster, and spends nobody's use", function(t)
  local me, foe = CodeMonster.named("C"), CodeMonster.named("Ruby")
  Battle.new(me, foe)
  foe:detach("thorns")
  me:adjust_health(-10)
  local patch = foe.moves[1]
  t:check_expect(me:cast(patch), true)
  t:check_expect({ me.hp, foe.max_hp - foe.hp }, { 30 + patch.strength, patch.strength })
  t:check_expect({ patch.usage_left, #me.moves }, { patch.usage_limit, 1 })
end)

test("a skill is cast by name, and nil casts nothing", function(t)
  local battle = Battle.new("C", "Scheme")
  t:check_expect({ battle.one:cast("recursion"), battle.one:cast(nil), battle.two.hp }, { true, false, 34 })
end)

test("a cast from inside a cast does nothing", function(t)
  local Echo = Skill:extend("echo")
  function Echo:apply_changes(me, foe)
    foe:adjust_health(-1)
    me:cast(self)
  end
  local me = CodeMonster.new({ extends = "C", moves = { Echo.new({ strength = 0, usage_limit = 1 }) } })
  local battle = Battle.new(me, "Scheme")
  battle:step()
  t:check_expect(battle.two.hp, 38)
end)
