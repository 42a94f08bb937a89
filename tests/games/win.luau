-- Plays `arena` or `quest` by the keyboard, and prints the events of its replay if it wins.
local world, events = World.named(arg[1]), {}

local function send(action, key)
  events[#events + 1] = string.format('  { tick = %d, %s = "%s" },', world.tick, action, key)
  world = world[action == "key" and "send_key" or "send_key_" .. action](world, key)
end

local function press(key, pause)
  world = world:send_ticks(pause or 10)
  send("key", key)
end

--- The choice after which a copy of the battle, played out by its strategies, goes best.
local function best_choice(battle)
  local best, best_lead = nil, -math.huge
  for index, move in ipairs(battle.actor.moves) do
    for place = 1, move:is_usable() and #move.targets or 0 do
      local copy = battle:copy()
      copy:step(index, copy.actor.moves[index].targets[place])
      copy:finish()
      local lead = copy.one.hp - copy.two.hp - copy.turn / 10
      if lead > best_lead then
        best, best_lead = { index, #move.targets > 1 and place }, lead
      end
    end
  end
  return best[1], best[2]
end

local function fight()
  if not world.game.battles_are_fast then
    press("f", 0)
  end
  while not world.verdict do
    if world.choices then
      local move, target = best_choice(world.battle)
      press(tostring(move), 4)
      if target then
        press(tostring(target), 4)
      end
    else
      world = world:send_ticks()
    end
  end
  press("enter", 20)
end

--- Holds a key until the walker is in a column or a row, and fights what it meets.
local function walk(key, line)
  local axis, way =
    (key == "left" or key == "right") and "x" or "y", (key == "left" or key == "up") and -1 or 1
  local give_up = world.tick + 20000
  send("down", key)
  while
    not world:has_ended()
    and world.tick < give_up
    and (line * 16 + 8 - world.walker[axis]) * way > 0.75
  do
    world = world:send_ticks()
    if world.battle then
      send("up", key)
      fight()
      send("down", key)
    end
  end
  send("up", key)
end

local players = {}

function players.arena()
  press("enter", 20)
  while not world.climb:is_over() do
    press("enter", 20)
    fight()
  end
  world = world:send_ticks(100)
  return world.climb.lives > 0
end

function players.quest()
  press("enter")
  local route = "right 21 up 13 right 37 left 21 up 12 left 19 right 21 up 4 right 26 down 5 up 4 right 35"
  for key, line in route:gmatch("(%a+) (%d+)") do
    walk(key, tonumber(line))
  end
  return world:has_ended()
end

if players[arg[1]]() then
  print("events = [\n" .. table.concat(events, "\n") .. "\n]")
end
