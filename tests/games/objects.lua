local function box(x, y, width, height)
  return GameObject.new({ x = x, y = y, width = width, height = height })
end

test("an object is 50 by 50 around its centre", function(t)
  local object = GameObject.new({ x = 100, y = 60 })
  t:check_expect(
    { object:left_x(), object:right_x(), object:top_y(), object:bottom_y() },
    { 75, 125, 35, 85 }
  )
  t:check_expect({ object:center_x(), object:center_y() }, { 100, 60 })
  t:check_expect({ object.image, object.border_color }, {})
end)

test("boxes that only touch do not overlap", function(t)
  local object = box(0, 0, 10, 10)
  t:check_expect(object:overlaps(box(10, 0, 10, 10)), false)
  t:check_expect(object:overlaps(box(0, -10, 10, 10)), false)
  t:check_expect(object:overlaps(box(9.5, 9.5, 10, 10)), true)
  t:check_expect(object:overlaps(box(0, 0, 2, 100)), true)
end)

test("the left and top edges are inside, and the others are not", function(t)
  local object = box(0, 0, 10, 10)
  t:check_expect(
    { object:is_inside(-5, -5), object:is_inside(5, 0), object:is_inside(0, 5) },
    { true, false, false }
  )
end)

test("keep_inside moves an object the least it can, and says how", function(t)
  local world, object = World.new({ width = 100, height = 80 }), box(120, 40, 20, 20)
  t:check_expect({ object:keep_inside(world) }, { true, false })
  t:check_expect({ object.x, object.y }, { 90, 40 })
  local giant = box(0, 0, 500, 10)
  giant:keep_inside(world)
  t:check_expect({ giant.x, giant.y }, { 50, 5 })
end)

test("with makes a changed copy of the same class", function(t)
  local Ball = GameObject:extend("ball", { state = { bounces = 0 } })
  local ball = Ball.new({ x = 1 })
  t:check_expect(ball:with({ bounces = 2 }), Ball.new({ x = 1, bounces = 2 }))
  t:check_expect(ball.bounces, 0)
end)

test("a class gives defaults as options or as fields, and each object has its own state", function(t)
  local Small = GameObject:extend("small", { width = 8, state = { trail = {} } })
  Small.height = 6
  local one, other = Small.new(), Small.new({ height = 1 })
  table.insert(one.trail, 1)
  t:check_expect({ one.width, one.height, other.height, #other.trail }, { 8, 6, 1, 0 })
end)

test("an object is of its class and of those above it", function(t)
  local Animal = GameObject:extend("animal")
  local Cat = Animal:extend("cat")
  t:check_expect(
    { Cat.new():is_a(Animal), Cat.new():is_a(GameObject), Animal.new():is_a(Cat) },
    { true, true, false }
  )
  t:check_expect(box(0, 0, 1, 1):distance_to(box(3, 4, 1, 1)), 5)
end)

test("a bad field is refused where the object is made", function(t)
  local mistakes = {
    ['`x` must be a number, not the string "5"'] = { x = "5" },
    ["`y` must be a number, not NaN"] = { y = 0 / 0 },
    ["`width` must be a number of 0 or more"] = { width = -1 },
    ["did you mean `robot.svg`?"] = { image = "robto.svg" },
    ["did you mean `red`?"] = { border_color = "bed" },
  }
  for message, fields in pairs(mistakes) do
    t:check_error(function()
      GameObject.new(fields)
    end, message)
  end
end)

test("a method called with a dot says so", function(t)
  local object, world = box(0, 0, 1, 1), World.new()
  for _, method in ipairs({ object.left_x, object.overlaps, world.add, world.touching, world.send_ticks }) do
    t:check_error(function()
      method(method ~= object.left_x and object or nil)
    end, "`:`")
  end
end)
