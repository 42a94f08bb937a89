-- The tests make monsters of their own, so that tuning the roster cannot break them.
local function duel()
  local ignite = { type = "ignite", strength = 4, usage_limit = 1 }
  local me = CodeMonster.new({ name = "Me", max_hp = 20, speed_score = 1, moves = { ignite } })
  local idle = { strength = 0, usage_limit = 1 }
  local foe = CodeMonster.new({ name = "Foe", max_hp = 20, speed_score = 1, moves = { idle } })
  return Battle.new(me, foe), foe
end

test("a lucky hit leaves the foe burning for three turns", function(t)
  t:fix_dice({ true })
  local battle, foe = duel()
  battle:finish()
  t:check_expect(foe.hp, 20 - 4 - 3 * 2)
end)

test("an unlucky hit only hurts", function(t)
  t:fix_dice({ false })
  local battle, foe = duel()
  battle:finish()
  t:check_expect(foe.hp, 20 - 4)
end)
