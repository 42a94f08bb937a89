---@meta
--- Maps of tiles.

--- What `TileMap.new` takes.
---@class MapKeys
---@field rows string|string[] One character for each tile. A space is no tile.
---@field tile_size number In pixels.
---@field tiles? table<string, table|Image|string> By character: an image, or a table with `image` and `solid`. A list of images is an animation, with `seconds` for each.

--- An object that was placed in Tiled. `x, y` is the centre of its box.
---@class MapObject
---@field id integer
---@field name string
---@field class string
---@field layer string
---@field x number
---@field y number
---@field width number
---@field height number
---@field image? Image Of a tile that was placed as an object.
---@field points? number[][] Of a polygon or a line.
---@field properties table<string, any>

--- Layers of tiles on a grid. Points are in pixels. A tile's name is its character; or from Tiled, its class.
---@class TileMap
---@field width number In pixels.
---@field height number In pixels.
---@field left number 0, unless it is one of Tiled's infinite maps.
---@field top number 0, unless it is one of Tiled's infinite maps.
---@field columns integer
---@field rows integer
---@field tile_width number
---@field tile_height number
---@field properties table<string, any> The map's own, from Tiled.
TileMap = {}

--- A map from rows of text.
---@param keys MapKeys
---@return TileMap
function TileMap.new(keys) end

--- A fresh copy of a map that Tiled has saved in `content/maps`.
---@param name string
---@return TileMap
function TileMap.file(name) end

--- Draws its visible layers, or one by name. Only the tiles that show cost anything.
---@param canvas Canvas
---@param layer? string
function TileMap:draw(canvas, layer) end

--- The name of the top tile at a point, or of that in one layer.
---@param x number
---@param y number
---@param layer? string
---@return string?
function TileMap:tile_at(x, y, layer) end

--- Replaces the top tile at a point, or that in one layer, with another kind that the map has, or with none.
---@param x number
---@param y number
---@param tile? string
---@param layer? string
function TileMap:set_tile(x, y, tile, layer) end

--- Whether a solid tile is at a point. Outside the map, none is.
---@param x number
---@param y number
---@return boolean
function TileMap:is_solid(x, y) end

--- The centre of each tile of this name.
---@param tile string
---@return { x: number, y: number }[]
function TileMap:find(tile) end

--- A new list of the objects that were placed in Tiled, or of those of one class.
---@param class? string
---@return MapObject[]
function TileMap:objects(class) end
