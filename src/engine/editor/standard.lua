---@meta
--- The parts of Lua's library that scripts have, where they are not those of Lua 5.1. The editor's
--- settings switch its own off, so that it knows no name that the sandbox lacks.

--- Raises `message` unless `value` is true, and returns `value`.
---@generic T
---@param value? T
---@param message? any
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

--- Stops the script with a message. `level` 2 blames the caller.
---@param message any
---@param level? integer
function error(message, level) end

--- A value's metatable.
---@param value any
---@return any
function getmetatable(value) end

--- Goes through a list from 1.
---@generic T: table, V
---@param list T
---@return fun(list: V[], index?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

--- The key after `key`, or the first, and its value.
---@generic K, V
---@param items table<K, V>
---@param key? K
---@return K?
---@return V?
function next(items, key) end

--- Goes through a table in a fixed order.
---@generic T: table, K, V
---@param items T
---@return fun(items: table<K, V>, key?: K): K, V
---@return T
function pairs(items) end

--- Calls `body`. Returns true and its results, or false and its error.
---@param body function
---@param ... any
---@return boolean
---@return any
---@return any ...
function pcall(body, ...) end

--- Prints a line.
---@param ... any
function print(...) end

--- `==`, past any metatable.
---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

--- `items[key]`, past any metatable.
---@param items table
---@param key any
---@return any
function rawget(items, key) end

--- `#value`, past any metatable.
---@param value table|string
---@return integer
function rawlen(value) end

--- `items[key] = value`, past any metatable.
---@param items table
---@param key any
---@param value any
---@return table
function rawset(items, key, value) end

--- What a script of the packs returns, by its path below `scripts/`.
---@param name string
---@return unknown
function require(name) end

--- The arguments from `index` on; or, for `"#"`, how many there are.
---@param index integer|"#"
---@param ... any
---@return any
function select(index, ...) end

--- Gives a table a metatable, and returns the table.
---@param items table
---@param metatable? table
---@return table
function setmetatable(items, metatable) end

--- The number that a string spells, or nil.
---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

--- Any value as text.
---@param value any
---@return string
function tostring(value) end

--- The name of a value's type.
---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"|"userdata"
function type(value) end

--- The items of a list, as separate values.
---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

--- Like `pcall`, but an error goes through `handler`.
---@param body function
---@param handler function
---@param ... any
---@return boolean
---@return any
---@return any ...
function xpcall(body, handler, ...) end

--- Whether the running function can yield.
---@return boolean
function coroutine.isyieldable() end

--- Copies the items from `first` to `last` to the place `to`, in `target` or in the same list.
---@param list table
---@param first integer
---@param last integer
---@param to integer
---@param target? table
---@return table
function table.move(list, first, last, to, target) end

--- A list of the arguments, with their count as `n`.
---@param ... any
---@return table
function table.pack(...) end

--- The items of a list, as separate values.
---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function table.unpack(list, first, last) end

---@class mathlib
---@field abs fun(x: number): number Its distance from 0.
---@field acos fun(x: number): number The angle, in radians, with this cosine.
---@field asin fun(x: number): number The angle with this sine.
---@field atan fun(y: number, x?: number): number The angle of the point (x, y); x is 1 if left out.
---@field atan2 fun(y: number, x: number): number The angle of the point (x, y).
---@field ceil fun(x: number): integer Rounds up.
---@field cos fun(x: number): number The cosine of an angle in radians.
---@field deg fun(x: number): number Radians as degrees.
---@field exp fun(x: number): number e to this power.
---@field floor fun(x: number): integer Rounds down.
---@field fmod fun(x: number, y: number): number The remainder, with the sign of x.
---@field huge number Infinity.
---@field log fun(x: number, base?: number): number The logarithm, natural unless a base is given.
---@field log10 fun(x: number): number The logarithm to base 10.
---@field maxinteger integer 2^53.
---@field mininteger integer -2^53.
---@field modf fun(x: number): integer, number Its whole part and its fraction.
---@field pi number Half a turn, in radians.
---@field pow fun(x: number, y: number): number `x ^ y`.
---@field rad fun(x: number): number Degrees as radians.
---@field random fun(low?: integer, high?: integer): integer The host's dice: a fraction below 1, or a whole number from 1 or from `low`.
---@field sin fun(x: number): number The sine of an angle in radians.
---@field sqrt fun(x: number): number The square root.
---@field tan fun(x: number): number The tangent of an angle in radians.
---@field tointeger fun(x: any): integer? The number if it is whole, or nil.
---@field type fun(x: any): string? `"integer"`, `"float"`, or nil for what is no number.
math = {}

--- The largest.
---@generic T: number
---@param x T
---@param ... T
---@return T
function math.max(x, ...) end

--- The smallest.
---@generic T: number
---@param x T
---@param ... T
---@return T
function math.min(x, ...) end

---@class utf8lib
---@field char fun(...: integer): string The text with these code points.
---@field charpattern string A pattern for one character.
---@field codepoint fun(text: string, first?: integer, last?: integer): integer, ... The code points between two bytes.
---@field codes fun(text: string): fun(): integer, integer Goes through the positions and the code points.
---@field len fun(text: string, first?: integer, last?: integer): integer? How many characters, or nil if it is not UTF-8.
---@field offset fun(text: string, count: integer, start?: integer): integer? The byte at which a character starts.
utf8 = {}
