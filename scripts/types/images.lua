---@meta
--- Images as values, and the canvas.

---@alias Anchor "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right"

--- How something is drawn. A colour alone, such as "red" or "#ff880080", stands for `{ color = ... }`.
---@class Style
---@field color? string The fill of a shape, or the colour of a line or a text. Black unless given.
---@field border_color? string A shape's outline. With no `color`, the shape is not filled.
---@field thickness? number Of an outline or a line: 2 unless given.
---@field radius? number Rounds a rectangle's corners.
---@field points? integer Of a star: 5 unless given.
---@field font? string Of text: a TrueType or OpenType file in `content/fonts`.
---@field size? number Of text: 16 unless given.
---@field bold? boolean Of text.
---@field align? "left"|"center"|"right" Of a text's lines. It follows `anchor` unless given.
---@field wrap? number The width at which a text breaks between words.
---@field width? number Of an image. With only one of `width` and `height`, it keeps its proportions. A text that is wider is cut short with `…`.
---@field height? number Of an image. A text keeps the lines that fit, and at least one.
---@field opacity? number From 0 to 1.
---@field anchor? Anchor The point of it that goes at `x, y`: the centre unless given.
---@field rotation? number Degrees clockwise.
---@field flip_x? boolean Mirrors it left to right.
---@field flip_y? boolean Mirrors it top to bottom.

--- A picture that never changes. Images that were made the same way are equal.
--- Wherever an image is taken, the name of a file in `content/images` will do.
---@class Image
---@field width number
---@field height number
Image = {}

--- A circle.
---@param radius number
---@param style? Style|string
---@return Image
function Image.circle(radius, style) end

--- An ellipse.
---@param width number
---@param height number
---@param style? Style|string
---@return Image
function Image.ellipse(width, height, style) end

--- A rectangle.
---@param width number
---@param height number
---@param style? Style|string
---@return Image
function Image.rectangle(width, height, style) end

--- A triangle that points up.
---@param width number
---@param height number
---@param style? Style|string
---@return Image
function Image.triangle(width, height, style) end

--- A star.
---@param radius number
---@param style? Style|string
---@return Image
function Image.star(radius, style) end

--- A line, in the smallest box that holds it.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param style? Style|string
---@return Image
function Image.line(x1, y1, x2, y2, style) end

--- A polygon, in the smallest box that holds it.
---@param points table[] Each is `{ x, y }`, or has the fields `x` and `y`.
---@param style? Style|string
---@return Image
function Image.polygon(points, style) end

--- A text. Its `width` and `height` measure it.
---@param text string|number
---@param style? Style|string
---@return Image
function Image.text(text, style) end

--- A PNG, JPEG or SVG file in `content/images`.
---@param name string
---@param style? Style
---@return Image
function Image.file(name, style) end

--- The frames of a sheet, each of this size, row by row.
---@param sheet Image|string
---@param width number
---@param height number
---@return Image[]
function Image.sheet(sheet, width, height) end

--- Images on top of each other, the first uppermost. A last argument such as "top" or "left" aligns them.
---@param image Image|string
---@param ... Image|Anchor|string
---@return Image
function Image.overlay(image, ...) end

--- Images from left to right. A last argument such as "top" or "left" aligns them.
---@param image Image|string
---@param ... Image|Anchor|string
---@return Image
function Image.beside(image, ...) end

--- Images from top to bottom. A last argument such as "top" or "left" aligns them.
---@param image Image|string
---@param ... Image|Anchor|string
---@return Image
function Image.above(image, ...) end

--- The scene with `image` on it at `x, y`, cut off at the scene's edges.
---@param scene Image|string
---@param image Image|string
---@param x number
---@param y number
---@param anchor? Anchor
---@return Image
function Image.place(scene, image, x, y, anchor) end

--- A part of the image.
---@param image Image|string
---@param left number
---@param top number
---@param width number
---@param height number
---@return Image
function Image.crop(image, left, top, width, height) end

--- The image with a line around it.
---@param image Image|string
---@param style? Style|string
---@return Image
function Image.frame(image, style) end

--- The image larger or smaller.
---@param image Image|string
---@param factor number
---@param factor_y? number If it differs from `factor`.
---@return Image
function Image.scale(image, factor, factor_y) end

--- The image stretched to a size.
---@param image Image|string
---@param width number
---@param height number
---@return Image
function Image.resize(image, width, height) end

--- The image turned clockwise, to the nearest degree, in a box that holds its corners.
---@param image Image|string
---@param degrees number
---@return Image
function Image.rotate(image, degrees) end

--- The image mirrored left to right.
---@param image Image|string
---@return Image
function Image.flip_x(image) end

--- The image mirrored top to bottom.
---@param image Image|string
---@return Image
function Image.flip_y(image) end

--- The image at an opacity from 0 to 1.
---@param image Image|string
---@param opacity number
---@return Image
function Image.fade(image, opacity) end

--- What `draw` draws on. The top left corner is 0, 0.
---@class Canvas
---@field width integer
---@field height integer
---@field screen Canvas The canvas that stays put when the camera moves.
local Canvas = {}

--- A canvas whose 0, 0 is at this point of this one, and on which all is `zoom` times as large.
---@param left number
---@param top number
---@param zoom? number
---@return Canvas
function Canvas:view(left, top, zoom) end

--- Draws a circle.
---@param x number
---@param y number
---@param radius number
---@param style? Style|string
function Canvas:circle(x, y, radius, style) end

--- Draws an ellipse.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? Style|string
function Canvas:ellipse(x, y, width, height, style) end

--- Draws a rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? Style|string
function Canvas:rectangle(x, y, width, height, style) end

--- Draws a triangle that points up.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? Style|string
function Canvas:triangle(x, y, width, height, style) end

--- Draws a star.
---@param x number
---@param y number
---@param radius number
---@param style? Style|string
function Canvas:star(x, y, radius, style) end

--- Draws a line.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param style? Style|string
function Canvas:line(x1, y1, x2, y2, style) end

--- Draws a polygon.
---@param points table[] Each is `{ x, y }`, or has the fields `x` and `y`.
---@param style? Style|string
function Canvas:polygon(points, style) end

--- Writes a text.
---@param text string|number
---@param x number
---@param y number
---@param style? Style|string
function Canvas:text(text, x, y, style) end

--- Draws an image, or a file in `content/images`.
---@param image Image|string
---@param x number
---@param y number
---@param style? Style
function Canvas:image(image, x, y, style) end
