-- When each hook runs, in what order, and what its event holds.

local HOOKS = [[on_attach on_detach before_turn after_turn before_skill after_skill before_dealing
  after_dealing before_taking after_taking before_healing after_healing before_effect on_faint
  on_switch_in on_switch_out]]

--- An effect that notes each hook in the list that comes with it.
local function spy()
  local Spy, heard = Effect:extend("spy"), {}
  for hook in HOOKS:gmatch("%S+") do
    Spy[hook] = function(_, me)
      table.insert(heard, me.name .. " " .. hook)
    end
  end
  return Spy, heard
end

--- An effect with one hook.
local function on(hook, body, options)
  local Class = Effect:extend(hook .. "_effect", options)
  Class[hook] = body
  return Class
end

local function duel(moves)
  local me, foe = CodeMonster.new({ extends = "C", moves = moves }), CodeMonster.named("Scheme")
  return Battle.new(me, foe), me, foe
end

test("a turn runs its hooks in the documented order", function(t)
  local battle, me = duel({ { type = "vampiric", strength = 40, usage_limit = 1 } })
  local Spy, heard = spy()
  me:adjust_health(-1)
  battle.field:attach(Spy, { turns = 1 })
  battle:step()
  t:check_expect(heard, {
    "C on_attach",
    "C before_turn",
    "C before_skill",
    "C before_dealing",
    "Scheme before_taking",
    "C after_dealing",
    "Scheme after_taking",
    "Scheme on_faint",
    "C before_healing",
    "C after_healing",
    "C after_skill",
    "C after_turn",
    "C on_detach",
  })
end)

test("a side's effect hears of its own members' switches and effects", function(t)
  local battle = Battle.new({ "C", "Lua" }, { "Scheme", "Go" })
  local Spy, heard = spy()
  battle.one:attach(Spy)
  battle.two:switch()
  battle.one:switch()
  battle.one.active:attach("thorns")
  t:check_expect(heard, { "C on_attach", "C on_switch_out", "Lua on_switch_in", "Lua before_effect" })
end)

test("hooks run by priority, then field, side and monster, then as attached", function(t)
  local battle, me = duel()
  local order = {}
  local Mark = on("before_turn", function(self)
    table.insert(order, self.label)
  end, { stacking = "stack", params = { label = "" } })
  me.field:attach(Mark, { label = "late", priority = -1 })
  me:attach(Mark, { label = "first" })
  me:attach(Mark, { label = "second" })
  me.side:attach(Mark, { label = "side" })
  me.field:attach(Mark, { label = "field" })
  me:attach(Mark, { label = "early", priority = 1 })
  battle:step()
  t:check_expect(order, { "early", "field", "side", "first", "second", "late" })
end)

test("an amount is rounded once, after all hooks", function(t)
  local _, _, foe = duel()
  local Scale = on("before_taking", function(_, _, _, event)
    event.amount = event.amount * 1.4
  end, { stacking = "stack" })
  foe:attach(Scale)
  foe:attach(Scale)
  t:check_expect(foe:adjust_health(-1), -2)
end)

test("damage that hooks push below zero does not heal", function(t)
  local _, me = duel()
  me:adjust_health(-10)
  me:attach(on("before_taking", function(_, _, _, event)
    event.amount = event.amount - 9
  end))
  t:check_expect({ me:adjust_health(-1), me.hp }, { 0, 30 })
end)

test("no later hook hears of a cancelled event", function(t)
  local battle, me = duel()
  local Spy, heard = spy()
  me:attach(on("before_skill", function(_, _, _, event)
    event:cancel()
  end))
  me:attach(Spy)
  battle:step()
  t:check_expect(heard, { "C on_attach", "C before_turn", "C after_turn" })
  t:check_expect({ me.moves[1].usage_left, me.next_turn_time }, { 200, 4.2 })
end)

test("an effect's damage has no skill, skips dealing and is credited to who attached it", function(t)
  local battle, me, foe = duel({ { type = "inflict", usage_limit = 1 } })
  local seen = {}
  me:attach(on("before_dealing", function()
    error("poison is not dealt")
  end))
  foe:attach(on("after_taking", function(_, _, _, event)
    seen = { event.amount, event.source == me, event.skill == nil, event.effect.name, event.is_reaction }
  end))
  for _ = 1, 3 do
    battle:step()
  end
  t:check_expect(seen, { 2, true, true, "poisoned", false })
end)

test("damage that answers damage is a reaction", function(t)
  local battle, me, foe = duel()
  local is_reaction
  foe:attach("thorns")
  me:attach(on("after_taking", function(_, _, _, event)
    is_reaction = event.is_reaction
  end))
  battle:step()
  t:check_expect(is_reaction, true)
end)

test("a stat hook changes a declared stat, and may only look", function(t)
  local _, me, foe = duel({ { strength = 10, usage_limit = 9, mana_cost = 6 } })
  me:attach("buff", { affects = "mana_cost", multiplier = 0.5 })
  t:check_expect({ me.moves[1].mana_cost, me.moves[1].strength }, { 3, 10 })
  foe:attach(on("stat", function(_, holder)
    holder:adjust_health(-1)
  end))
  t:check_error(function()
    return foe.speed_score
  end, "only answers a question")
end)
