//! An image as a value: a description that can be measured, combined and compared.

use std::cell::OnceCell;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::region::Region;
use super::{Figure, Picture, Shape, Text, Turn};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, exceeded};
use crate::sandbox::{Account, Sandbox};
use crate::world::Bounds;

/// Cheap to clone, and never changed.
#[derive(Clone)]
pub(crate) struct Image(Rc<Node>);

struct Node {
    kind: Kind,
    width: f64,
    height: f64,
    depth: usize,
    fingerprint: OnceCell<u64>,
    memory: OnceCell<Account>,
}

#[derive(Hash)]
pub(super) enum Kind {
    Shape(Shape),
    Text(Text),
    /// A file of the packs, by its name.
    File {
        name: Rc<str>,
        is_vector: bool,
    },
    Snapshot(Picture),
    /// Some of the pixels of a file or a snapshot.
    Piece(Image, Region),
    /// Parts from the bottom up. With `is_cropped`, what lies outside its own box is cut off.
    Group {
        parts: Vec<Part>,
        is_cropped: bool,
    },
    Turned(Image, Turn),
    Faded(Image, u8),
}

/// An image, and the box that it fills, measured from its group's centre.
#[derive(Clone)]
pub(super) struct Part(pub Image, pub Bounds);

impl Image {
    fn new(kind: Kind, width: f64, height: f64) -> Self {
        let depth = kind.children().map(|child| child.0.depth + 1).max().unwrap_or(0);
        Self(Rc::new(Node {
            kind,
            width,
            height,
            depth,
            fingerprint: OnceCell::new(),
            memory: OnceCell::new(),
        }))
    }

    pub fn shape(shape: Shape) -> Self {
        let Bounds { width, height, .. } = shape.bounds();
        Self::new(Kind::Shape(shape), width, height)
    }

    pub fn text(text: Text) -> Self {
        let (width, height) = (text.width, text.height);
        Self::new(Kind::Text(text), width, height)
    }

    pub(super) fn file(name: Rc<str>, [width, height]: [f64; 2], is_vector: bool) -> Self {
        Self::new(Kind::File { name, is_vector }, width, height)
    }

    pub(super) fn piece(&self, region: Region) -> Self {
        Self::new(Kind::Piece(self.clone(), region), region.width.into(), region.height.into())
    }

    pub fn snapshot(picture: Picture) -> Self {
        let (width, height) = (picture.width().into(), picture.height().into());
        Self::new(Kind::Snapshot(picture), width, height)
    }

    /// A box of the given size, holding each image where its bounds say, from the box's centre.
    pub fn group(
        placed: impl IntoIterator<Item = (Image, Bounds)>,
        width: f64,
        height: f64,
        is_cropped: bool,
    ) -> Self {
        // Taking over a small group's parts keeps a scene that is built piece by piece shallow.
        const MOST_ADOPTED: usize = 128;
        let (own, mut all) = (Bounds { width, height, ..Bounds::default() }, Vec::new());
        for (image, bounds) in placed {
            match image.kind() {
                Kind::Group { parts, is_cropped: crops }
                    if parts.len() < MOST_ADOPTED && (!crops || (is_cropped && bounds == own)) =>
                {
                    all.extend(
                        parts.iter().map(|Part(part, at)| Part(part.clone(), image.locate(at, &bounds))),
                    );
                }
                _ => all.push(Part(image, bounds)),
            }
        }
        Self::new(Kind::Group { parts: all, is_cropped }, width, height)
    }

    /// The smallest image that holds each image where its bounds say.
    pub fn collage(placed: Vec<(Image, Bounds)>) -> Self {
        let all = Bounds::around(
            placed.iter().flat_map(|(_, at)| [[at.left(), at.top()], [at.right(), at.bottom()]]),
        );
        let centred =
            placed.into_iter().map(|(image, at)| (image, Bounds { x: at.x - all.x, y: at.y - all.y, ..at }));
        Self::group(centred, all.width, all.height, false)
    }

    pub fn resized(&self, width: f64, height: f64) -> Self {
        if (width, height) == (self.width(), self.height()) {
            return self.clone();
        }
        Self::group([(self.clone(), Bounds { width, height, ..Bounds::default() })], width, height, false)
    }

    /// Its box grows to hold the corners.
    pub fn turned(&self, turn: Turn) -> Self {
        if turn == Turn::default() {
            return self.clone();
        }
        let (sine, cosine) = turn.degrees().to_radians().sin_cos();
        let reach = |along: f64, across: f64| {
            ((along * cosine.abs() + across * sine.abs()) * 1024.0).round() / 1024.0
        };
        let (width, height) = (self.width(), self.height());
        Self::new(Kind::Turned(self.clone(), turn), reach(width, height), reach(height, width))
    }

    pub fn faded(&self, opacity: f64) -> Self {
        if opacity >= 1.0 {
            return self.clone();
        }
        Self::new(Kind::Faded(self.clone(), (opacity * 255.0).round() as u8), self.width(), self.height())
    }

    pub fn width(&self) -> f64 {
        self.0.width
    }

    pub fn height(&self) -> f64 {
        self.0.height
    }

    /// Its box when its centre is at `x, y`.
    pub fn at(&self, x: f64, y: f64) -> Bounds {
        Bounds { x, y, width: self.width(), height: self.height() }
    }

    /// Where its `part` is when the whole fills `area`.
    pub(super) fn locate(&self, part: &Bounds, area: &Bounds) -> Bounds {
        let scale = |to: f64, from: f64| if from > 0.0 { to / from } else { 1.0 };
        let (across, down) = (scale(area.width, self.width()), scale(area.height, self.height()));
        Bounds {
            x: area.x + part.x * across,
            y: area.y + part.y * down,
            width: part.width * across,
            height: part.height * down,
        }
    }

    /// The reverse of `locate`: which part of it lies under `part` when the whole fills `area`.
    pub(super) fn unlocate(&self, part: &Bounds, area: &Bounds) -> Bounds {
        let scale = |to: f64, from: f64| if from > 0.0 { to / from } else { 1.0 };
        let (across, down) = (scale(self.width(), area.width), scale(self.height(), area.height));
        Bounds {
            x: (part.x - area.x) * across,
            y: (part.y - area.y) * down,
            width: part.width * across,
            height: part.height * down,
        }
    }

    /// Whether the two are one and the same, which is quicker to tell than whether they are alike.
    pub(super) fn is(&self, other: &Image) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The same for images that were made the same way. A scene built anew each tick reuses its sprites by it.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            (self.kind(), self.width().to_bits(), self.height().to_bits()).hash(&mut hasher);
            hasher.finish()
        })
    }

    pub fn check(&self, limits: &Limits) -> Result<()> {
        if self.0.depth > limits.nesting {
            let fault = exceeded("this image is nested too deeply", "nesting", limits.nesting);
            return Err(fault.hint("build it from its parts each time, not from its own last version"));
        }
        check_size("an image", self.width(), self.height(), limits)
    }

    /// Counts it against the scripts' memory for as long as it lives.
    pub fn charge(&self, sandbox: &Sandbox) -> Result<()> {
        if self.0.memory.get().is_some() {
            return Ok(());
        }
        self.kind().children().try_for_each(|child| child.charge(sandbox))?;
        let contents = match self.kind() {
            Kind::Shape(shape) => size_of_val(shape.figure.points()),
            Kind::Text(text) => text.content.len(),
            Kind::Snapshot(picture) => picture.rgba().len(),
            Kind::Group { parts, .. } => parts.capacity() * size_of::<Part>(),
            Kind::File { .. } | Kind::Piece(..) | Kind::Turned(..) | Kind::Faded(..) => 0,
        };
        sandbox.hold(self.0.memory.get_or_init(|| sandbox.account()), size_of::<Node>() + 64 + contents)
    }
}

/// Refuses a canvas or an image that is too large to draw.
#[inline]
pub(crate) fn check_size(what: &str, width: f64, height: f64, limits: &Limits) -> Result<()> {
    let most = limits.image_side as f64;
    if width <= most && height <= most { Ok(()) } else { Err(too_large(what, width, height, limits)) }
}

#[cold]
fn too_large(what: &str, width: f64, height: f64, limits: &Limits) -> Diagnostic {
    let [width, height] = [width, height].map(|side| crate::sandbox::number_text(side.ceil()));
    exceeded(format!("{what} of {width} by {height} pixels is too large"), "image_side", limits.image_side)
}

impl Kind {
    fn children(&self) -> impl Iterator<Item = &Image> {
        let (parts, only): (&[Part], _) = match self {
            Kind::Group { parts, .. } => (parts, None),
            Kind::Piece(image, _) | Kind::Turned(image, _) | Kind::Faded(image, _) => (&[], Some(image)),
            _ => (&[], None),
        };
        parts.iter().map(|part| &part.0).chain(only)
    }
}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint().hash(state);
    }
}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Part(image, Bounds { x, y, width, height }) = self;
        // Adding 0 makes -0 the same as 0.
        (image, [x, y, width, height].map(|number| (number + 0.0).to_bits())).hash(state);
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Shape(shape) => f.write_str(match shape.figure {
                Figure::Ellipse { .. } => "ellipse",
                Figure::Rectangle { .. } => "rectangle",
                Figure::Polygon(_) => "polygon",
                Figure::Line(_) => "line",
            }),
            Kind::Text(text) => write!(f, "text \"{:.40}\"", text.content),
            Kind::File { name, .. } => f.write_str(name),
            Kind::Piece(..) => f.write_str("cropped image"),
            Kind::Snapshot(_) => f.write_str("picture"),
            Kind::Group { parts, .. } => write!(f, "group of {}", parts.len()),
            Kind::Turned(..) => f.write_str("turned image"),
            Kind::Faded(..) => f.write_str("faded image"),
        }?;
        write!(f, " ({} by {})", self.width(), self.height())
    }
}
