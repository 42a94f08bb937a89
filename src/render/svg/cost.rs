//! What drawing an SVG's tree would take, told before it is tried.

use resvg::usvg::{self, Group, ImageKind, Node, Paint};
use tiny_skia::Transform;

/// Roughly how many dashes `group` has. Each is an outline of its own, so a few bytes can ask for millions.
pub(super) fn dashes(group: &Group) -> f32 {
    let of_node = |node: &Node| {
        let mut count = match node {
            Node::Group(group) => dashes(group),
            Node::Path(path) => path.stroke().and_then(usvg::Stroke::dasharray).map_or(0.0, |pattern| {
                let way: f32 = path.data().points().windows(2).map(|pair| pair[0].distance(pair[1])).sum();
                way * pattern.len() as f32 / pattern.iter().sum::<f32>().max(f32::MIN_POSITIVE)
            }),
            _ => 0.0,
        };
        node.subroots(|root| count += dashes(root));
        count
    };
    group.children().iter().map(of_node).sum()
}

/// The most pixels that drawing `group` on `canvas` pixels holds at once.
pub(super) fn pixels(group: &Group, outer: Transform, canvas: f64) -> f64 {
    let transform = outer.pre_concat(group.transform());
    // The library cuts a layer down to the canvas, or for a filter to five times that each way.
    let most = if group.filters().is_empty() { canvas } else { 25.0 * canvas };
    let bounds = group.layer_bounding_box().and_then(|bounds| bounds.transform(transform));
    let layer = bounds.map_or(0.0, |bounds| area(bounds.width() + 4.0, bounds.height() + 4.0)).min(most);
    let steps: usize = group.filters().iter().map(|filter| filter.nodes().len()).sum();
    let own = if group.should_isolate() { layer * (1 + steps) as f64 } else { 0.0 };
    let canvas = canvas.max(layer);
    let children = group.children().iter().map(|child| match child {
        Node::Group(child_group) => {
            let mut stencils = 0.0;
            child.subroots(|root| {
                stencils += canvas + pixels(root, transform.pre_concat(child_group.transform()), canvas)
            });
            stencils + pixels(child_group, transform, canvas)
        }
        Node::Path(path) => {
            let paints =
                path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint));
            paints.map(|paint| pattern_pixels(paint, transform)).sum()
        }
        Node::Image(image) => match image.kind() {
            ImageKind::SVG(tree) => canvas + pixels(tree.root(), transform, canvas),
            _ => 2.0 * area(image.size().width(), image.size().height()),
        },
        Node::Text(text) => pixels(text.flattened(), transform, canvas),
    });
    own + children.fold(0.0, f64::max)
}

/// A pattern's tile is drawn whole, however little of it shows.
fn pattern_pixels(paint: &Paint, transform: Transform) -> f64 {
    let Paint::Pattern(pattern) = paint else { return 0.0 };
    let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
    let tile = area(pattern.rect().width() * across + 1.0, pattern.rect().height() * down + 1.0);
    tile + pixels(pattern.root(), Transform::from_scale(across, down), tile)
}

fn area(width: f32, height: f32) -> f64 {
    f64::from(width) * f64::from(height)
}
