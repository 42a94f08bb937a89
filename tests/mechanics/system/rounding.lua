local function fighter(move, effects)
  return CodeMonster.new({ max_hp = 200, speed_score = 1, moves = { move }, effects = effects })
end

local function hit(strength)
  return { strength = strength, usage_limit = 9 }
end

--- The health of both after the first one's turn.
local function after_a_turn(me, foe)
  Battle.new(me, foe):step()
  return { me.hp, foe.hp }
end

test("damage that is mathematically a half rounds up", function(t)
  local Resist = Effect:extend("resist")
  function Resist.before_taking(_, _, _, event)
    event.amount = event.amount * 0.7
  end
  t:check_expect(after_a_turn(fighter(hit(45)), fighter(hit(1), { Resist.new({}) })), { 200, 168 })
  t:check_expect(after_a_turn(fighter(hit(45), { "debuff" }), fighter(hit(1))), { 200, 168 })
end)

test("a whole product is neither floored nor raised past itself", function(t)
  for _, keys in ipairs({ { type = "critical_hit", odds = 1 }, { type = "execute", threshold = 1 } }) do
    keys.strength, keys.multiplier, keys.usage_limit = 45, 1.4, 1
    t:check_expect(after_a_turn(fighter(keys), fighter(hit(1))), { 200, 137 })
  end
  local recoil = { type = "recoil", strength = 100, share = 0.07, usage_limit = 1 }
  t:check_expect(after_a_turn(fighter(recoil), fighter(hit(1))), { 193, 100 })
  local phoenix = fighter(hit(1), { { type = "revive", share = 0.07 } })
  t:check_expect(after_a_turn(fighter(hit(500)), phoenix), { 200, 14 })
end)

test("fractions of mana add up to the whole pool", function(t)
  local move = { strength = 1, usage_limit = 9, mana_cost = 0.1 }
  local me, foe = fighter(move, { { type = "mana", capacity = 0.3, per_turn = 0 } }), fighter(hit(0))
  local battle = Battle.new(me, foe)
  for _ = 1, 8 do
    battle:step()
  end
  t:check_expect(foe.hp, 197)
end)
