--- A new game, in which the walker has just met the first foe.
local function first_fight()
  local quest = World.named("quest", { battles_are_fast = true }):send_key("enter")
  local world = quest:send_key_down("right")
  while not world.battle do
    world = world:send_ticks()
  end
  return quest, world:send_key_up("right")
end

--- Takes the first choice until the fight is over, and goes back to the map.
local function play_out(screen)
  while not screen.verdict do
    screen:send_key("1"):send_ticks()
  end
  return screen:send_key("enter")
end

test("wounds and spent moves carry over, and so does a saved game", function(t)
  local quest, screen = first_fight()
  screen.battle.one.members[1]:adjust_health(-5)
  local hp = play_out(screen) and screen.battle.one.members[1].hp
  t:check_range(hp, 1, 60)
  local again = World.named("quest"):send_key("enter")
  t:check_expect({ again.walker.x, #again:objects() }, { quest.walker.x, #quest:objects() })
  local battle = Battle.new(again.party:gather(), "C", { carry = true })
  t:check_expect({ battle.one.members[1].hp, battle.one.members[1].moves[1].usage_left < 99 }, { hp, true })
end)

test("a new game takes the saved one's place only when that is confirmed", function(t)
  play_out((select(2, first_fight())))
  t:check_expect(World.named("quest"):send_key("n"):send_key("escape"):send_key("enter").walker.x > 200, true)
  t:check_expect(World.named("quest"):send_key("n"):send_key("enter").walker.x, 104)
end)

test("a party that falls wakes whole at its camp, and one that runs keeps its wounds", function(t)
  local quest, screen = first_fight()
  screen.battle.one.members[1]:set_health(7)
  screen:send_key("escape"):send_ticks(5)
  t:check_expect({ quest.party:health(quest.heroes[1]), quest.met }, { 7, nil })
  for name, member in pairs(quest.progress.members) do
    member.hp = name == "Logo" and 1 or 0
  end
  play_out(quest:send_key_down("right"):send_ticks(20):send_key_up("right"))
  t:check_expect({ quest.party:health(quest.heroes[1]), quest.walker.x }, { 60, 104 })
end)

test("a chest's gift is held in every fight", function(t)
  local quest = World.named("quest"):send_key("enter")
  local chest = quest.map:objects("chest")[1]
  quest.walker.x, quest.walker.y = chest.x, chest.y
  local battle = Battle.new(quest:send_ticks(3).party:gather(), "C", { carry = true })
  t:check_expect(#battle.one.members[2].effects, 1)
end)

test("the gate opens only for the key", function(t)
  local quest = World.named("quest"):send_key("enter")
  local gate = quest.map:objects("gate")[1]
  quest.walker.x, quest.walker.y = gate.x, gate.y
  t:check_expect(quest:send_key_down("up"):send_ticks(20).walker:top_y(), gate.y - 8)
  quest.progress.has_key = true
  t:check_expect(quest:send_ticks(20).walker.y < gate.y - 24, true)
end)
