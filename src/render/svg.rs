//! Reads and draws a stranger's SVG, which could otherwise open files, unfold without end or never finish.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use cpu_time::ThreadTime;
use resvg::usvg::{self, roxmltree};
use rustc_hash::FxHashMap;
use tiny_skia::{Pixmap, Transform};

use super::files::unreadable;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};
use crate::sandbox::Sandbox;

/// Elements that would reach other files, need fonts, or cost more than can be told beforehand.
const REFUSED: [&str; 6] = ["feImage", "foreignObject", "image", "marker", "pattern", "text"];

pub(super) struct Svg {
    name: String,
    tree: usvg::Tree,
    /// Roughly what it takes in memory.
    pub bytes: usize,
}

impl Svg {
    pub fn parse(name: &str, bytes: &[u8], sandbox: &Sandbox) -> Result<Self> {
        let limits = sandbox.limits;
        if bytes.len() > limits.svg_kilobytes.saturating_mul(1024) {
            return Err(too_large(name, &limits));
        }
        let source = Source::decode(name.to_owned(), None, bytes)?;
        on_the_clock(name, sandbox, move || {
            let name = &source.name;
            if source.text.contains("<!ENTITY") {
                return Err(unreadable(name, "it declares XML entities").hint("save it as plain SVG"));
            }
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(&source.text, options)
                .map_err(|error| unreadable(name, error))?;
            let size = Survey::of(&document, name, &limits)?;
            let image_href = usvg::ImageHrefResolver {
                resolve_data: Box::new(|_, _, _, _| None),
                resolve_string: Box::new(|_, _, _| None),
            };
            let tree = usvg::Tree::from_xmltree(
                &document,
                &usvg::Options::default(),
                &usvg::Resolvers { image_href },
            );
            let tree = tree.map_err(|error| unreadable(name, error))?;
            if dashes(tree.root()) > limits.svg_dashes as f32 {
                return Err(exceeded(
                    format!("the image `{name}` has too many dashes"),
                    "svg_dashes",
                    limits.svg_dashes,
                ));
            }
            Ok(Self { name: name.clone(), tree, bytes: size * 4 })
        })?
    }

    pub fn size(&self) -> [f64; 2] {
        [self.tree.size().width().into(), self.tree.size().height().into()]
    }

    pub fn paint(
        self: Arc<Self>,
        mut pixmap: Pixmap,
        transform: Transform,
        sandbox: &Sandbox,
    ) -> Result<Pixmap> {
        let (name, megabytes) = (self.name.clone(), sandbox.limits.image_megabytes);
        on_the_clock(&name, sandbox, move || {
            let pixels = f64::from(pixmap.width()) * f64::from(pixmap.height());
            let scale = f64::from(transform.sx * transform.sy);
            if layer_pixels(self.tree.root(), pixels, Some(scale)) * 4.0
                > megabytes.saturating_mul(MEGABYTE) as f64
            {
                return Err(exceeded(
                    format!("the image `{}` has too many layers", self.name),
                    "image_megabytes",
                    megabytes,
                ));
            }
            resvg::render(&self.tree, transform, &mut pixmap.as_mut());
            Ok(pixmap)
        })?
    }
}

fn too_large(name: &str, limits: &Limits) -> Diagnostic {
    exceeded(format!("the image `{name}` holds too much"), "svg_kilobytes", limits.svg_kilobytes)
}

/// Runs `work` on a thread that can be left behind: nothing can interrupt the SVG library.
fn on_the_clock<T: Send + 'static>(
    name: &str,
    sandbox: &Sandbox,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let milliseconds = sandbox.limits.milliseconds;
    let worker = std::thread::Builder::new().stack_size(16 * MEGABYTE);
    worker
        .spawn(move || drop(sender.send((work(), ThreadTime::try_now().map(|used| used.as_duration())))))
        .map_err(|error| unreadable(name, error))?;
    match receiver.recv_timeout(Duration::from_millis(milliseconds as u64)) {
        // The job's clock sees only its own thread, so the time is charged as steps.
        Ok((result, used)) => {
            sandbox.spend(used.unwrap_or_default().as_micros() as usize * 200).map(|()| result)
        }
        Err(mpsc::RecvTimeoutError::Disconnected) => Err(unreadable(name, "it is damaged")),
        Err(mpsc::RecvTimeoutError::Timeout) => Err(sandbox.stop(exceeded(
            format!("the image `{name}` takes too long to draw"),
            "milliseconds",
            milliseconds,
        ))),
    }
}

/// Measures a document with each part counted as often as it is referred to.
struct Survey<'a, 'input> {
    name: &'a str,
    limits: &'a Limits,
    by_id: FxHashMap<&'a str, Vec<roxmltree::Node<'a, 'input>>>,
    size: usize,
}

impl<'a, 'input> Survey<'a, 'input> {
    fn of(document: &'a roxmltree::Document<'input>, name: &'a str, limits: &'a Limits) -> Result<usize> {
        let mut survey = Self { name, limits, by_id: FxHashMap::default(), size: 0 };
        for node in document.descendants() {
            node.attribute("id").inspect(|id| survey.by_id.entry(id).or_default().push(node));
        }
        survey.visit(document.root_element(), 0).map(|()| survey.size)
    }

    fn visit(&mut self, node: roxmltree::Node<'a, 'input>, depth: usize) -> Result<()> {
        let (name, tag) = (self.name, node.tag_name().name());
        if REFUSED.contains(&tag) {
            let fault = unreadable(name, format!("games cannot draw SVG's <{tag}>"));
            return Err(fault.hint("convert it to paths, or save the image as a PNG"));
        }
        // A style sheet could apply a mask or a filter to any number of elements unseen.
        let sheet = node.children().filter(|_| tag == "style").filter_map(|child| child.text());
        if sheet
            .flat_map(|text| self.targets(text))
            .any(|target| !target.tag_name().name().ends_with("Gradient"))
        {
            let fault = unreadable(name, "its style sheet refers to more than gradients");
            return Err(fault.hint("save it with presentation attributes, or as a PNG"));
        }
        if depth > self.limits.nesting {
            let what = format!("the image `{name}` contains itself, or is nested too deeply");
            return Err(exceeded(what, "nesting", self.limits.nesting));
        }
        self.size += 64 + node.attributes().map(|attribute| attribute.value().len()).sum::<usize>();
        if self.size > self.limits.svg_kilobytes.saturating_mul(1024) {
            return Err(too_large(name, self.limits));
        }
        for attribute in node.attributes() {
            let linked = attribute.value().trim().strip_prefix('#').filter(|_| attribute.name() == "href");
            let linked = linked.and_then(|id| self.by_id.get(id)).into_iter().flatten().copied();
            let targets: Vec<_> = linked
                .chain(self.targets(attribute.value()))
                .take(self.limits.svg_kilobytes.saturating_mul(16))
                .collect();
            targets.into_iter().try_for_each(|target| self.visit(target, depth + 1))?;
        }
        node.children().filter(roxmltree::Node::is_element).try_for_each(|child| self.visit(child, depth + 1))
    }

    /// The elements that each `url(#id)` in `text` names.
    fn targets(&self, text: &'a str) -> impl Iterator<Item = roxmltree::Node<'a, 'input>> {
        let ids = text
            .split("url(")
            .skip(1)
            .filter_map(|rest| rest.split_once('#')?.1.split([')', '"', '\'']).next());
        ids.filter_map(|id| self.by_id.get(id.trim())).flatten().copied()
    }
}

/// Roughly how many dashes `group` has. Each is an outline of its own, so a few bytes can ask for millions.
fn dashes(group: &usvg::Group) -> f32 {
    let of_node = |node: &usvg::Node| {
        let mut count = match node {
            usvg::Node::Group(group) => dashes(group),
            usvg::Node::Path(path) => {
                path.stroke().and_then(usvg::Stroke::dasharray).map_or(0.0, |pattern| {
                    let way: f32 =
                        path.data().points().windows(2).map(|pair| pair[0].distance(pair[1])).sum();
                    way * pattern.len() as f32 / pattern.iter().sum::<f32>().max(f32::MIN_POSITIVE)
                })
            }
            _ => 0.0,
        };
        node.subroots(|root| count += dashes(root));
        count
    };
    group.children().iter().map(of_node).sum()
}

/// The most pixels that drawing `group` on `canvas` pixels holds at once. Inside a mask, `scale` is unknown.
fn layer_pixels(group: &usvg::Group, canvas: f64, scale: Option<f64>) -> f64 {
    let bounds = group.abs_layer_bounding_box().zip(scale);
    // The library cuts a layer down to five times the canvas each way.
    let layer = bounds
        .map_or(f64::MAX, |(bounds, scale)| f64::from(bounds.width() * bounds.height()) * scale)
        .min(25.0 * canvas);
    let steps: usize = group.filters().iter().map(|filter| filter.nodes().len()).sum();
    let own = if group.should_isolate() { layer * (1 + steps) as f64 } else { 0.0 };
    let clips = std::iter::successors(group.clip_path(), |clip| clip.clip_path()).map(usvg::ClipPath::root);
    let masks = std::iter::successors(group.mask(), |mask| mask.mask()).map(usvg::Mask::root);
    let stencils: f64 = clips.chain(masks).map(|root| layer + layer_pixels(root, layer / 25.0, None)).sum();
    let children = group.children().iter().map(|child| match child {
        usvg::Node::Group(child) => layer_pixels(child, canvas, scale),
        _ => 0.0,
    });
    own + children.fold(stencils, f64::max)
}
