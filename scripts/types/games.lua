---@meta
--- Games: worlds, and the objects in them.

--- An image in a box, which can move, collide and draw itself. It is a plain table, with any fields of
--- your own. `extend` takes new defaults for `x`, `y`, `width`, `height`, `image` and `border_color`.
---@class GameObject: Class
---@field x number Its centre.
---@field y number Its centre. Down is positive.
---@field width number 50 unless given.
---@field height number 50 unless given.
---@field image? Image|string An image or a file's name, stretched to fill the box.
---@field border_color? string A border of 2 pixels, outside the box.
---@field rotation? number Degrees clockwise. It turns the image and not the box.
---@field flip_x? boolean Mirrors the image left to right.
---@field flip_y? boolean Mirrors the image top to bottom.
---@field opacity? number From 0 to 1.
---@field [string] any
GameObject = {}

--- Makes an object with these fields, over its class's params and state.
---@param fields? table
---@return GameObject
function GameObject.new(fields) end

--- A copy in which these fields differ.
---@generic T
---@param self T
---@param changes? table
---@return T
function GameObject.with(self, changes) end

--- Hook: runs each tick while the object is in a world. It may return a new object to take its place.
---@param world World
---@return GameObject? next
function GameObject:update(world) end

--- Hook: draws the object. The base class draws `image` and the border. An image that it returns
--- is drawn at `x, y`.
---@param canvas Canvas
---@return Image? image
function GameObject:draw(canvas) end

--- Whether the two boxes overlap. Boxes that only touch do not.
---@param other GameObject
---@return boolean
function GameObject:overlaps(other) end

--- Whether a point is in its box. The left and top edges are; the right and bottom edges are not.
---@param x number
---@param y number
---@return boolean
function GameObject:is_inside(x, y) end

--- The distance between the two centres.
---@param other GameObject
---@return number
function GameObject:distance_to(other) end

--- Moves it the least that puts all of it on the world's canvas, and says on which axes it had to.
---@param world World
---@return boolean moved_x
---@return boolean moved_y
function GameObject:keep_inside(world) end

--- Whether it is of this class, or of one that extends it.
---@param class GameObject
---@return boolean
function GameObject:is_a(class) end

--- The left edge of its box.
---@return number
function GameObject:left_x() end

--- The right edge of its box.
---@return number
function GameObject:right_x() end

--- The top edge of its box.
---@return number
function GameObject:top_y() end

--- The bottom edge of its box.
---@return number
function GameObject:bottom_y() end

--- Its `x`.
---@return number
function GameObject:center_x() end

--- Its `y`.
---@return number
function GameObject:center_y() end

--- A game. It is a plain table, with the keys of its `[games.NAME]` entry and any fields of your own.
--- Each `on_` hook may change the world, or return a new one.
---@class World: Class
---@field title string
---@field width integer The canvas's width.
---@field height integer The canvas's height.
---@field tick_seconds number
---@field background string A colour. A hook may change it.
---@field key_repeat boolean Whether `on_key_event` runs again on each tick while a key is held.
---@field tick integer How many ticks have been played.
---@field [string] any
World = {}

--- Makes a world with these fields, over those of its game's entry. It does not run `on_start`.
---@param fields? table
---@return World
function World.new(fields) end

--- Makes the world of a game and starts it, as `play` does.
---@param name string
---@param fields? table
---@return World
function World.named(name, fields) end

--- A copy in which these fields differ. It has the same objects, in a list of its own.
---@generic T
---@param self T
---@param changes? table
---@return T
function World.with(self, changes) end

--- Hook: runs once, before the first tick.
---@return World? next
function World:on_start() end

--- Hook: runs each tick, after the objects' `update`.
---@return World? next
function World:on_tick() end

--- Hook: a key has gone down. It is a name such as "left" or "space", or the character typed.
---@param key string
---@return World? next
function World:on_key_event(key) end

--- Hook: a key has come up.
---@param key string
---@return World? next
function World:on_key_released(key) end

--- Hook: the mouse's left button has gone down.
---@param x number
---@param y number
---@return World? next
function World:on_mouse_pressed(x, y) end

--- Hook: the mouse's left button has come up.
---@param x number
---@param y number
---@return World? next
function World:on_mouse_released(x, y) end

--- Hook: runs after `on_mouse_released`.
---@param x number
---@param y number
---@return World? next
function World:on_mouse_clicked(x, y) end

--- Hook: the mouse has moved.
---@param x number
---@param y number
---@return World? next
function World:on_mouse_moved(x, y) end

--- Hook: draws on the background. The base class draws the objects, in the order of adding.
--- An image that it returns is drawn in the middle of the canvas.
---@param canvas Canvas
---@return Image? scene
function World:draw(canvas) end

--- Hook: nothing or false goes on. True, a message, a last image, or an image and a message end the game.
---@return boolean|string|Image|nil verdict
---@return string? message
function World:stop_when() end

--- Adds an object, and returns it. Its first `update` comes with the next round of updates.
---@generic T: GameObject
---@param object T
---@return T
function World:add(object) end

--- Removes an object, and says whether it was there. This is safe in any hook.
---@param object GameObject
---@return boolean
function World:remove(object) end

--- A new list of its objects, or of those of one class, in the order of adding.
---@param class? GameObject
---@return GameObject[]
function World:objects(class) end

--- A new list of its other objects that overlap `object`, or of those of one class, in the order of adding.
---@param object GameObject
---@param class? GameObject
---@return GameObject[]
function World:touching(object, class) end

--- Whether a key is held, or has been tapped since the last tick. Letter case does not matter.
---@param key string
---@return boolean
function World:is_key_down(key) end

--- Whether the mouse's left button is held, or has been clicked since the last tick.
---@return boolean
function World:is_mouse_down() end

--- Where the mouse last was.
---@return number x
---@return number y
function World:mouse_position() end

--- Whether `stop_when` has ended the game.
---@return boolean
function World:has_ended() end

--- The message that the game ended with.
---@return string?
function World:end_message() end

--- What the world looks like, as an image.
---@return Image
function World:picture() end

--- Runs `on_start`. Like each `send_` method, it returns the world that follows.
---@return World
function World:send_start() end

--- Plays `count` ticks, or one; fewer if the game ends.
---@param count? integer
---@return World
function World:send_ticks(count) end

--- Presses a key and lets it go.
---@param key string
---@return World
function World:send_key(key) end

--- Presses a key and holds it.
---@param key string
---@return World
function World:send_key_down(key) end

--- Lets a key go.
---@param key string
---@return World
function World:send_key_up(key) end

--- Presses the mouse's button and lets it go.
---@param x number
---@param y number
---@return World
function World:send_click(x, y) end

--- Presses the mouse's button and holds it.
---@param x number
---@param y number
---@return World
function World:send_mouse_down(x, y) end

--- Lets the mouse's button go.
---@param x number
---@param y number
---@return World
function World:send_mouse_up(x, y) end

--- Moves the mouse.
---@param x number
---@param y number
---@return World
function World:send_mouse_move(x, y) end

---@class Tester
local Tester = {}

--- Fails unless a world or an image looks like the PNG file `name` in the pack's `tests` folder.
--- If there is no such file, it stores one, and fails so that you look at it.
---@param subject World|Image
---@param name string
function Tester:check_picture(subject, name) end
