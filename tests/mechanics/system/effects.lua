-- How long effects last, how they stack, and handles to them.

local function duel(moves)
  local me, foe = CodeMonster.new({ extends = "C", moves = moves }), CodeMonster.named("Scheme")
  return Battle.new(me, foe), me, foe
end

test("a duration counts its holder's turns only", function(t)
  local battle, _, foe = duel()
  local effect, seen = foe:attach("thorns", { turns = 3 }), {}
  for turn = 1, 6 do
    battle:step()
    seen[turn] = effect.turns
  end
  t:check_expect(seen, { 3, 3, 2, 2, 2, 1 })
end)

test("the turn in which an effect is attached neither counts nor runs its after_turn", function(t)
  local battle, me = duel({ { type = "inflict", target = "me", usage_limit = 1 } })
  battle:step()
  t:check_expect({ me.hp, me:effect("poisoned").turns }, { 40, 3 })
  battle:step()
  t:check_expect({ me.hp, me:effect("poisoned").turns }, { 38, 2 })
end)

test("attaching again refreshes, stacks or is ignored", function(t)
  local function twice(stacking)
    local _, me = duel()
    me:attach("shield", { stacking = stacking, turns = 2, amount = 5 })
    me:adjust_health(-1)
    me:attach("shield", { stacking = stacking, turns = 4, amount = 9 })
    local first = me:effect("shield")
    return { #me.effects, first.turns, first.amount, first.soaked }
  end
  t:check_expect(twice("refresh"), { 1, 4, 9, 1 })
  t:check_expect(twice("stack"), { 2, 2, 5, 1 })
  t:check_expect(twice("ignore"), { 1, 2, 5, 1 })
end)

test("turns can be changed, and none ends the effect", function(t)
  local battle, me = duel()
  local effect = me:attach("stunned")
  effect.turns = nil
  battle:step()
  t:check_expect(effect.is_attached, true)
  effect.turns = 0
  t:check_expect(me:effect("stunned"), nil)
end)

test("detaching by name ends every one of that name", function(t)
  local _, me = duel()
  me:attach("poisoned")
  me:attach("poisoned")
  t:check_expect({ me:detach("poisoned"), me:detach("poisoned"), #me.effects }, { true, false, 0 })
end)

test("a handle to an ended effect never shows the one that takes its place", function(t)
  local battle, me = duel()
  local old = me:attach("stunned")
  battle:step()
  me:attach("thorns")
  t:check_error(function()
    return old.name
  end, "stale")
end)

test("an event cannot be used after its hook", function(t)
  local battle, me = duel()
  local Keeper, kept = Effect:extend("keeper"), nil
  function Keeper:before_turn(_, _, event)
    kept = event
  end
  me:attach(Keeper)
  battle:step()
  t:check_error(function()
    kept:cancel()
  end, "stale")
end)

test("a new battle starts with fresh effects and state", function(t)
  local rust = CodeMonster.named("Rust")
  Battle.new(rust, "C"):finish()
  t:check_expect(rust:effect("shield"), nil)
  Battle.new(rust, "C")
  t:check_expect(rust:effect("shield").soaked, 0)
end)
