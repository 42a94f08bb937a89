--- Catch coins; the message at the end says how it went.
local Runner = GameObject:extend("runner", { width = 30, height = 30 })

function Runner:update(world)
  self.x = self.x + (world:is_key_down("right") and 4 or 0) - (world:is_key_down("left") and 4 or 0)
  for _, coin in ipairs(world:touching(self)) do
    world:remove(coin)
    world.score = world.score + coin.x
  end
end

local Chase = World:extend("chase", { state = { score = 0, clicks = 0, age = 0 } })

function Chase:on_start()
  for _ = 1, 12 do
    self:add(GameObject.new({ x = math.random(60, 380), y = math.random(80, 160), width = 20, height = 20 }))
  end
  self.runner = self:add(Runner.new({ x = 20, y = 120 }))
end

function Chase:on_mouse_clicked(x, y)
  self.clicks = self.clicks + x * y
end

function Chase:on_tick()
  World.on_tick(self)
  self.age = self.age + 1
end

function Chase:stop_when()
  return self.age == 120 and ("%d, %d at %d"):format(self.score, self.clicks, self.runner.x)
end

return Chase
