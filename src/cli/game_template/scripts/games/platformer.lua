--- Run and jump to the flag, with as many coins as you can.
local art = Image.sheet("tiles.png", 16, 16)
local tiles = {
  ["="] = { image = art[1], solid = true },
  ["#"] = { image = art[2], solid = true },
  o = { image = { art[3], art[4] } },
  F = art[5],
}
local hop, ding = Sound.sweep(250, 600, 0.12, "square"), Sound.melody("B5 E6 -", 0.06, "square")

local Hero = GameObject:extend("hero", { width = 10, height = 16, state = { fall = 0 } })

function Hero:update(world)
  local left = world:is_key_down("left") or world:is_key_down_at("a")
  local right = world:is_key_down("right") or world:is_key_down_at("d")
  local way = (right and 1 or 0) - (left and 1 or 0)
  if self.is_standing and (world:is_key_down("space") or world:is_key_down("up")) then
    self.fall = -world.jump
    world:play_sound(hop)
  end
  local _, is_stopped = self:slide(world.map, way * world.speed, self.fall + world.gravity)
  self.is_standing = is_stopped and self.fall >= 0
  self.fall = is_stopped and 0 or self.fall + world.gravity
  self.flip_x = way < 0 or way == 0 and self.flip_x
  self.image = art[way ~= 0 and world.tick % 16 < 8 and 7 or 6]:crop(3, 0, 10, 16)
end

local Game = World:extend("platformer", {
  params = { level = "", speed = 2, jump = 6, gravity = 0.3 },
  state = { coins = 0 },
})

function Game:on_start()
  self.map = TileMap.new({ rows = self.level, tile_size = 16, tiles = tiles })
  self.hero = self:add(Hero.new(self.map:find("P")[1]))
  self.best = (self:load() or {}).best or 0
end

function Game:on_tick()
  self:center_camera(self.hero.x, self.hero.y, self.map)
  if self.map:tile_at(self.hero.x, self.hero.y) == "o" then
    self.map:set_tile(self.hero.x, self.hero.y, nil)
    self.coins = self.coins + 1
    self:play_sound(ding)
    self:save({ best = math.max(self.best, self.coins) })
  end
end

function Game:draw(canvas)
  self.map:draw(canvas)
  World.draw(self, canvas)
  canvas:text("← → run, Space jumps", 76, 100, { size = 10 })
  local score = string.format("Coins %d   Best %d", self.coins, self.best)
  canvas.screen:text(score, 6, 4, { size = 10, bold = true, anchor = "top_left" })
end

function Game:stop_when()
  local has_won = self.map:tile_at(self.hero.x, self.hero.y) == "F"
  return has_won and "You made it!" or self.hero.y > self.map.height and "You fell"
end

return Game
