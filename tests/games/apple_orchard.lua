local Apple = require("games/apple_orchard/apple")
local AppleGame = require("games/apple_orchard")
local Basket = require("games/apple_orchard/basket")

local high, low = Apple.new({ x = 100, y = 90 }), Apple.new({ x = 100, y = 364 })
local basket = Basket.new({ x = 200 })
local falling = AppleGame.new({ apple = high, basket = basket })
local landing = falling:with({ apple = Apple.new({ x = 210, y = 340 }), caught = 9 })

test("move_down gives a lower apple, and leaves the old one", function(t)
  t:check_expect(high:move_down(), Apple.new({ x = 100, y = 98 }))
  t:check_expect(high.y, 90)
end)

test("move_on_key gives a basket to the left, to the right, or the same", function(t)
  t:check_expect(basket:move_on_key("left"), Basket.new({ x = 188 }))
  t:check_expect(basket:move_on_key("right"), Basket.new({ x = 212 }))
  t:check_expect(basket:move_on_key("up"), Basket.new({ x = 200 }))
  t:check_expect(Basket.new({ x = 40 }):move_on_key("left"):left_x(), 0)
end)

test("on_the_ground is true once the apple reaches it", function(t)
  t:check_expect({ low:with({ y = 363 }):on_the_ground(), low:on_the_ground() }, { false, true })
end)

test("fall lowers an apple, or puts a new one in the tree", function(t)
  t:check_expect(high:fall(), high:move_down())
  for _ = 1, 200 do
    local apple = low:fall()
    t:check_range(apple.x, 60, 340)
    t:check_expect(apple.y, 90)
  end
end)

test("caught_apple is true for an apple in the basket", function(t)
  t:check_expect({ falling:caught_apple(), falling:with({ apple = low }):caught_apple() }, { false, false })
  t:check_expect(landing:caught_apple(), true)
end)

test("on_tick lets the apple fall, and counts a caught one", function(t)
  t:check_expect(falling:on_tick(), falling:with({ apple = high:move_down() }))
  t:fix_dice({ 100 })
  t:check_expect(landing:on_tick(), falling:with({ caught = 10 }))
end)

test("on_key_event moves the basket", function(t)
  t:check_expect(falling:on_key_event("left"), falling:with({ basket = Basket.new({ x = 188 }) }))
  t:check_expect(falling:on_key_event("q"), falling)
end)

test("stop_when ends the game at ten apples, with the time taken", function(t)
  t:check_expect(landing:stop_when(), nil)
  local ended = landing:with({ tick = 399 }):send_ticks()
  t:check_expect(ended:end_message(), "10 apples in 20.0 seconds")
  t:check_picture(ended, "games/pictures/apple_orchard.png")
end)
