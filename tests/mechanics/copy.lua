local COPY = { type = "copy", usage_limit = 20 }

test("it does nothing until the foe has moved, and then spends only its own use", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { type = "copy", strength = 5, usage_limit = 9 } } })
  local foe = CodeMonster.named("Scheme")
  local battle = Battle.new(me, foe)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect(foe.hp, 40)
  for _ = 1, 2 do
    battle:step()
  end
  t:check_expect({ foe.hp, foe.moves[1].usage_left, me.moves[1].usage_left }, { 34, 3, 6 })
end)

test("copying a copy does nothing", function(t)
  local lisp = CodeMonster.new({ extends = "C", moves = { COPY } })
  local lines = t:capture(function()
    Battle.battle(lisp, lisp)
  end)
  t:check_expect(
    { lines[5], lines[#lines] },
    { "  C finds nothing to copy", "Draw: nothing can change any more" }
  )
end)

test("with nothing to copy it deals its `fallback`", function(t)
  local me = CodeMonster.new({ extends = "C", moves = { { type = "copy", fallback = 3, usage_limit = 9 } } })
  local battle = Battle.new(me, "Scheme")
  battle:step()
  t:check_expect(battle.two.hp, 37)
end)

--- The damage of each of the first turns of a monster that copies `move`, whose user goes first.
local function copied_damage(move, turns)
  local foe = CodeMonster.new({ max_hp = 999, speed_score = 1, moves = { move } })
  local me = CodeMonster.new({ max_hp = 999, speed_score = 1, moves = { COPY } })
  local battle, damage = Battle.new(foe, me), {}
  for turn = 1, turns do
    battle:step()
    local before = foe.hp
    battle:step()
    damage[turn] = before - foe.hp
  end
  return damage
end

test("a move that must be charged cannot be copied", function(t)
  local Beam = require("skills/charge_up"):extend("beam")
  for _, move in ipairs({
    "lazy_thunk",
    { extends = "lazy_thunk", tags = { "mine" } },
    Beam.new({ strength = 9, usage_limit = 9 }),
  }) do
    t:check_expect(copied_damage(move, 4), { 0, 0, 0, 0 })
  end
end)

test("a copy cools as long as its original", function(t)
  local move = { type = "cooldown", strength = 5, usage_limit = 9, turns = 2 }
  t:check_expect(copied_damage(move, 7), { 5, 0, 0, 5, 0, 0, 5 })
end)
