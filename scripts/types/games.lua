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
---@field overlap_margin? number How far outside its box its own `overlaps` looks. Without it, `touching` asks that about every object.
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

--- Moves it the least that puts all of it on the world's canvas, or on a map, and says on which axes it had to.
---@param world World|TileMap
---@return boolean moved_x
---@return boolean moved_y
function GameObject:keep_inside(world) end

--- Moves it as far as the map's solid tiles let it, at any speed, and says on which axes they stopped it.
---@param map TileMap
---@param dx number
---@param dy number
---@return boolean stopped_x
---@return boolean stopped_y
function GameObject:slide(map, dx, dy) end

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

--- Hook: a character has been typed, with its accent, and again while its key is held.
---@param character string
---@return World? next
function World:on_text(character) end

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

--- Hook: the mouse's right button has gone down.
---@param x number
---@param y number
---@return World? next
function World:on_right_pressed(x, y) end

--- Hook: the mouse's right button has come up.
---@param x number
---@param y number
---@return World? next
function World:on_right_released(x, y) end

--- Hook: the wheel has turned. Away from the player is positive.
---@param notches number
---@return World? next
function World:on_wheel(notches) end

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

--- A new list of its other objects that `object:overlaps`, or of those of one class, in the order of adding.
---@param object GameObject
---@param class? GameObject
---@return GameObject[]
function World:touching(object, class) end

--- Whether a key is held, or has been tapped since the last tick. Letter case does not matter.
---@param key string
---@return boolean
function World:is_key_down(key) end

--- The same for the key that is where a US keyboard has this one, whatever it types.
---@param position string
---@return boolean
function World:is_key_down_at(position) end

--- The key that a US keyboard has in the place of one that a hook has been told of.
---@param key string
---@return string
function World:key_position(key) end

--- Whether the mouse's left button, or its right, is held or has been clicked since the last tick.
---@param button? "left"|"right"
---@return boolean
function World:is_mouse_down(button) end

--- The point of the world that the mouse is over.
---@return number x
---@return number y
function World:mouse_position() end

--- Scrolls, so that this point of the world is in the canvas's top left corner.
---@param left number
---@param top number
function World:set_camera(left, top) end

--- Scrolls, so that this point is in the middle; or as near as shows nothing outside `map`.
---@param x number
---@param y number
---@param map? TileMap
function World:center_camera(x, y, map) end

--- The point of the world that is in the canvas's top left corner.
---@return number left
---@return number top
function World:camera_position() end

--- Where a point of the world is on `canvas.screen`.
---@param x number
---@param y number
---@return number x
---@return number y
function World:to_screen(x, y) end

--- Plays a sound once.
---@param sound Sound|string
---@param volume? number
function World:play_sound(sound, volume) end

--- Plays a sound over and over, in place of the last music. With none, the music stops.
---@param sound? Sound|string
---@param volume? number
function World:play_music(sound, volume) end

--- Keeps a table of numbers, strings, booleans and tables for the next time, in place of the last.
---@param data table
function World:save(data) end

--- A copy of what was saved last, if anything was.
---@return table?
function World:load() end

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
---@param position? string
---@return World
function World:send_key(key, position) end

--- Presses a key and holds it.
---@param key string
---@param position? string
---@return World
function World:send_key_down(key, position) end

--- Lets a key go.
---@param key string
---@param position? string
---@return World
function World:send_key_up(key, position) end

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

--- Presses the mouse's right button and lets it go.
---@param x number
---@param y number
---@return World
function World:send_right_click(x, y) end

--- Turns the wheel.
---@param notches number
---@return World
function World:send_wheel(notches) end

--- Types each character of a text.
---@param text string
---@return World
function World:send_text(text) end

---@class Tester
local Tester = {}

--- Plays a game through the replay `name` in the pack's `tests` folder, and returns its last world.
---@param game string
---@param name string
---@return World
function Tester:play(game, name) end

--- Fails unless a world or an image looks like the PNG file `name` in the pack's `tests` folder.
--- If there is no such file, it stores one, and fails so that you look at it.
---@param subject World|Image
---@param name string
function Tester:check_picture(subject, name) end
