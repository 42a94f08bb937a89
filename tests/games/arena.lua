test("arena plays a whole fight by mouse, and the prize is held in the next", function(t)
  local rungs = { { health = 0.01 }, { prizes = { "gold_wings" } } }
  local arena = World.named("arena", { rungs = rungs, prizes = { "thorns" } })
  local screen = arena:send_click(230, 100):send_click(360, 394)
  t:check_expect(screen:play_on().battle.one.name, "Rust")
  while not screen:play_on().verdict do
    screen:send_click(100, 345)
  end
  local battle = screen:send_click(206, 398):send_click(100, 400).battle
  t:check_expect({ arena.climb.rung, arena.climb.lives }, { 2, 2 })
  t:check_expect(
    { battle.one:effect("thorns") ~= nil, battle.two:effect("gold_wings") ~= nil },
    { true, true }
  )
end)

test("arena watches the battle that the engine plays, and goes back", function(t)
  local arena = World.named("arena", { opens_on = "Scheme" })
  local screen = arena:send_key("w"):send_key("right"):send_key("enter"):send_key("f"):play_on()
  t:check_expect(
    { screen.verdict, screen.battle.turn, screen.lineups[2].shown[1].hp },
    { "Victory for C!", 28, 4 }
  )
  t:check_expect(screen:send_key("enter").page.menu.items, CodeMonster.names())
end)

test("arena asks before it takes a life for giving up", function(t)
  local arena = World.named("arena")
  local screen = arena:send_key("enter"):send_key("enter"):send_key("escape"):send_key("escape")
  t:check_expect({ screen.battle ~= nil, arena.climb.lives }, { true, 2 })
  t:check_expect(screen:send_key("escape"):send_key("enter").climb.lives, 1)
end)

test("arena plays each team against teams", function(t)
  for place, name in ipairs(Battle.teams()) do
    local arena = World.named("arena", { battles_are_fast = true, rungs = { { health = 0.2 } } })
      :send_key("t")
    arena.page.menu.cursor = place
    local screen = arena:send_key("enter"):send_key("enter")
    t:check_expect(
      { screen.battle.one.name, table.find(Battle.teams(), screen.battle.two.name) ~= nil },
      { name, true }
    )
    t:check_expect(#screen:play_on().lineups[1].shown >= #screen.battle.one.actives, true)
  end
end)
