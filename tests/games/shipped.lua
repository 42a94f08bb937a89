test("alarm_clock waits for a click", function(t)
  local world = World.named("alarm_clock"):send_key_down("right"):send_ticks(5)
  t:check_expect(world, World.named("alarm_clock"))
  t:check_picture(world, "games/pictures/alarm_clock.png")
end)

test("the robot moves 10 pixels for each arrow, and stays on the canvas", function(t)
  local world =
    World.named("alarm_clock"):send_click(0, 0):send_key_down("right"):send_key_down("up"):send_ticks(2)
  t:check_expect({ world.robot.x, world.robot.y, world.clock.time }, { 60, 60, 4900 })
  t:check_expect({ world:send_ticks(70).robot:right_x(), world.robot:top_y() }, { 600, 0 })
end)

test("the clock's border turns red at 0, a tick before it rings", function(t)
  local world = World.named("alarm_clock"):send_click(0, 0)
  t:check_expect(world:send_ticks(99).clock.border_color, "blue")
  t:check_expect({ world:send_ticks().clock.border_color, world:has_ended() }, { "red", false })
  t:check_expect(world:send_ticks():end_message(), "You lose!")
end)

test("the blob drifts, obeys the arrows and changes colour", function(t)
  local world = World.named("blob")
  t:fix_dice({ -5, 4 })
  t:check_expect(world:send_ticks(), world:with({ x = 145, y = 104 }))
  t:check_expect(world:send_key("up"):send_key("G"), world:with({ y = 95, color = "green" }))
  t:check_expect(world:send_click(30, 40), world:with({ x = 30, y = 40 }))
end)

local bugs, things = require("games/bug_hunt/bugs"), require("games/bug_hunt/things")

--- A hunt that has begun, in which nothing comes by itself.
local function quiet_hunt()
  return World.named("bug_hunt", { coins = 0, errors = 0, next_bug = math.huge }):send_click(0, 0)
end

test("coins earn points, errors cost them, and both are replaced", function(t)
  local world = quiet_hunt():with({ score = 100 })
  local coin = world:add(things.Coin.new({ x = world.duck.x, y = world.duck.y }))
  t:check_expect(world:send_ticks().score, 110)
  world:add(things.Error.new({ x = world.duck.x, y = world.duck.y }))
  t:check_expect(world:send_ticks().score, 95)
  coin.x = -20
  world:send_ticks()
  t:check_expect(coin:left_x() > world.width, true)
end)

test("beetles bounce, wasps chase and moths flee", function(t)
  local world = quiet_hunt()
  local beetle = world:add(bugs.Beetle.new({ x = 600, y = 420 }))
  local wasp = world:add(bugs.Wasp.new({ x = 300, y = 50, dx = 1 }))
  local moth = world:add(bugs.Moth.new({ x = 260, y = 235 }))
  world:send_ticks(70)
  t:check_expect(
    { beetle.dy < 0, wasp.dx < 0, wasp.dy > 0, moth:distance_to(world.duck) > 170 },
    { true, true, true, true }
  )
end)

test("a bite costs one life, and the duck is then safe for a while", function(t)
  local world = quiet_hunt()
  for _ = 1, 2 do
    world:add(bugs.Wasp.new({ x = world.duck.x, y = world.duck.y }))
    t:check_expect(world:send_ticks().lives, 2)
  end
  world:add(things.Heart.new({ x = world.duck.x, y = world.duck.y }))
  t:check_expect(world:send_ticks().lives, 3)
end)

test("a bubble flies at the mouse and pops a bug", function(t)
  local world = quiet_hunt():send_ticks(20)
  world:add(bugs.Beetle.new({ x = 400, y = 100, speed = 0 }))
  world:send_click(400, 100):send_ticks(40)
  t:check_expect({ world.score, #world:objects(bugs.Bug) }, { 10, 0 })
end)

test("coffee triples the bubbles", function(t)
  local world = quiet_hunt():send_ticks(100)
  world:add(things.Coffee.new({ x = world.duck.x, y = world.duck.y }))
  world:send_ticks(40):send_click(700, 225):send_ticks()
  t:check_expect(#world:objects(), 4)
end)

test("a duck that only sits and blows runs out of breath", function(t)
  local world = quiet_hunt():send_mouse_down(700, 225):send_ticks(230)
  t:check_range(world.duck.breath, 0, 1)
  t:check_expect(world:send_mouse_up(700, 225):send_key_down("right"):send_ticks(70).duck.breath, 8)
end)
