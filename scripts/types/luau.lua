---@meta
--- What Luau and codemon add to Lua's standard library.

--- The nearest number to `value` from `low` to `high`.
---@param value number
---@param low number
---@param high number
---@return number
function math.clamp(value, low, high) end

--- The number that is the fraction `share` of the way from `from` to `to`.
---@param from number
---@param to number
---@param share number
---@return number
function math.lerp(from, to, share) end

--- The nearest whole number. A half goes away from 0.
---@param value number
---@return integer
function math.round(value) end

--- -1, 0 or 1.
---@param value number
---@return integer
function math.sign(value) end

--- `value`, or the whole number or half that it misses only because fractions are binary: `45 * 1.4` is
--- 62.99999999999999, and snaps to 63. Use it on a product before `math.floor`, `ceil` or `round`.
---@param value number
---@return number
function math.snap(value) end

--- The parts of `text` between each `separator`, which is a comma if left out.
---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

--- Like `type`, but it tells the host's objects apart: a monster, for one, is a `"handle"`.
---@param value any
---@return string
function typeof(value) end

--- Makes a table read-only, and returns it. The tables in it stay as they are.
---@generic T: table
---@param items T
---@return T
function table.freeze(items) end

--- Whether a table is read-only.
---@param items table
---@return boolean
function table.isfrozen(items) end

--- Removes everything from a table.
---@param items table
function table.clear(items) end

--- A shallow copy, which can be changed even if the original cannot.
---@generic T: table
---@param items T
---@return T
function table.clone(items) end

--- A list that has `value` in it `count` times.
---@generic T
---@param count integer
---@param value? T
---@return T[]
function table.create(count, value) end

--- The position of the first `value` in a list, or nil.
---@param list any[]
---@param value any
---@param start? integer
---@return integer?
function table.find(list, value, start) end

--- Operations on 32 bits, in place of the operators `&`, `|`, `~`, `<<` and `>>`.
---@class bit32
---@field band fun(...: integer): integer The bits that all have.
---@field bor fun(...: integer): integer The bits that any has.
---@field bxor fun(...: integer): integer The bits that an odd number have.
---@field bnot fun(value: integer): integer The bits that it lacks.
---@field btest fun(...: integer): boolean Whether all have some bit in common.
---@field lshift fun(value: integer, places: integer): integer Shifts left.
---@field rshift fun(value: integer, places: integer): integer Shifts right.
---@field arshift fun(value: integer, places: integer): integer Shifts right, repeating the top bit.
---@field lrotate fun(value: integer, places: integer): integer Rotates left.
---@field rrotate fun(value: integer, places: integer): integer Rotates right.
---@field extract fun(value: integer, first: integer, count?: integer): integer Some of its bits.
---@field replace fun(value: integer, bits: integer, first: integer, count?: integer): integer Changes some of its bits.
bit32 = {}
