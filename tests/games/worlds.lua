local Diary = World:extend("diary", { state = { entries = {} } })

for _, hook in ipairs({
  "start",
  "key_event",
  "key_released",
  "mouse_pressed",
  "mouse_released",
  "mouse_clicked",
  "mouse_moved",
}) do
  Diary["on_" .. hook] = function(self, ...)
    table.insert(self.entries, table.concat({ hook, ... }, " "))
  end
end

function Diary:on_tick()
  table.insert(self.entries, "tick " .. self.tick .. (self:is_key_down("a") and " with a" or ""))
end

test("hooks hear of keys and the mouse in order", function(t)
  local world = Diary.new():send_start():send_key(" "):send_mouse_move(1, 2):send_click(3, 4)
  t:check_expect(world.entries, {
    "start",
    "key_event space",
    "key_released space",
    "mouse_moved 1 2",
    "mouse_pressed 3 4",
    "mouse_released 3 4",
    "mouse_clicked 3 4",
  })
  t:check_expect({ world:mouse_position() }, { 3, 4 })
  t:check_expect({ world:is_mouse_down(), world:send_ticks():is_mouse_down() }, { true, false })
end)

test("a tap shorter than a tick is down for one tick, in either letter case", function(t)
  local world = Diary.new():send_key("A"):send_ticks(2)
  t:check_expect(world.entries, { "key_event A", "key_released A", "tick 0 with a", "tick 1" })
end)

test("a held key repeats only if the game asks", function(t)
  local function entries(key_repeat)
    return Diary.new({ key_repeat = key_repeat }):send_key_down("a"):send_ticks(2).entries
  end
  t:check_expect(entries(false), { "key_event a", "tick 0 with a", "tick 1 with a" })
  t:check_expect(entries(true), { "key_event a", "tick 0 with a", "key_event a", "tick 1 with a" })
end)

test("a hook that returns a world leaves the old one as it was", function(t)
  local Counter = World:extend("counter", { state = { count = 0 } })
  function Counter:on_tick()
    return Counter.new({ count = self.count + 1 })
  end
  local first = Counter.new()
  local later = first:send_ticks(3)
  t:check_expect({ first.count, first.tick, later.count, later.tick }, { 0, 0, 3, 3 })
  t:check_expect(later, Counter.new({ count = 3 }))
end)

test("worlds with different objects differ", function(t)
  local one, other = World.new(), World.new()
  one:add(GameObject.new({ x = 1 }))
  local object = other:add(GameObject.new({ x = 2 }))
  t:check_error(function()
    t:check_expect(one, other)
  end, "check failed")
  object.x = 1
  t:check_expect(one, other)
  one:with():add(GameObject.new())
  t:check_expect(#one:objects(), 1)
end)

test("nothing happens after the end", function(t)
  local Short = Diary:extend("short")
  function Short:stop_when()
    return self.tick == 2 and "Done"
  end
  local world = Short.new():send_ticks(10):send_key("a")
  t:check_expect(
    { world.tick, world:has_ended(), world:end_message(), #world.entries },
    { 2, true, "Done", 2 }
  )
end)

test("objects can come and go while they are updated", function(t)
  local updated = {}
  local Fuse = GameObject:extend("fuse")
  function Fuse:update(world)
    table.insert(updated, self.name)
    if self.victim then
      world:remove(self.victim)
      world:remove(self)
      world:add(Fuse.new({ name = "new" }))
    end
  end
  local world, second = World.new(), Fuse.new({ name = "second" })
  world:add(Fuse.new({ name = "first", victim = second }))
  world:add(second)
  world:add(world:add(Fuse.new({ name = "third" })))
  world:send_ticks(3)
  t:check_expect(updated, { "first", "third", "third", "new", "third", "new" })
  t:check_expect(
    { world:remove(second), world:remove(world:objects()[2]), #world:objects(Fuse) },
    { false, true, 1 }
  )
end)

test("update may return the object's next version", function(t)
  local Stone = GameObject:extend("stone")
  function Stone:update()
    return self:with({ y = self.y + 1 })
  end
  local world = World.new()
  local first = world:add(Stone.new())
  t:check_expect({ world:send_ticks(3):objects(), first.y }, { { Stone.new({ y = 3 }) }, 0 })
end)

test("touching finds just what overlaps does, among objects that jump, grow, come and go", function(t)
  local Flea, pairs_found = GameObject:extend("flea"), 0
  local function flea()
    local size = random.chance(0.03) and 600 or 30
    return Flea.new({ x = math.random(-300, 300), y = math.random(300), width = math.random(0, size) })
  end
  function Flea:update(world)
    self.x, self.height = self.x + math.random(-90, 90), math.random(40)
    local expected = {}
    for _, other in ipairs(world:objects()) do
      table.insert(expected, other ~= self and self:overlaps(other) and other or nil)
    end
    t:check_expect(world:touching(self), expected)
    pairs_found = pairs_found + #expected
    if random.chance(0.2) then
      world:remove(random.pick(world:objects()))
      world:add(flea())
    end
  end
  local world = World.new()
  for _ = 1, 100 do
    world:add(flea())
  end
  world:send_ticks(4)
  t:check_range(pairs_found, 200, 5000)
end)

test("slips are explained", function(t)
  local Wrong = World:extend("wrong")
  function Wrong:on_tick()
    return GameObject.new()
  end
  t:check_error(function()
    Wrong.new():send_ticks()
  end, "`on_tick` must return a world")
  t:check_error(function()
    World.new():is_key_down("lfet")
  end, "did you mean `left`?")
  t:check_error(function()
    World.new():add(GameObject)
  end, "make one with `new`")
end)
