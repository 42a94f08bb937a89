//! How likely each pair of healths of the two leads is.

use std::rc::Rc;

use super::span::{Healths, Span};

pub(super) struct Distribution {
    span: Span,
    shares: Vec<f64>,
    /// None before this is left.
    next: usize,
}

/// A part of a distribution, for all of which a turn goes the same ways.
pub(super) struct Part {
    span: Span,
    shares: Box<[f64]>,
    pub total: f64,
    /// How many of its pairs can come up.
    pub count: usize,
}

/// What one of those ways makes of a part.
pub(super) struct Flow {
    pub part: Rc<Part>,
    pub change: Healths,
    pub share: f64,
}

impl Part {
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.shares) + 32
    }

    /// All at one pair of healths.
    pub fn certain(healths: Healths) -> Self {
        Self { span: Span::only(healths), shares: [1.0].into(), total: 1.0, count: 1 }
    }
}

impl Flow {
    fn span(&self) -> Span {
        self.part.span.moved(self.change)
    }
}

impl Distribution {
    /// It has no more pairs than this, nor than so many for each that flows into it.
    const MOST_PAIRS: [usize; 2] = [1 << 15, 16];
    /// A pair that is less likely than this is left open. No battle has enough of them to show.
    const NEGLIGIBLE: f64 = 1e-23;

    /// Sums up `flows` and has `visit` take the sum, in pieces if it would be large or mostly empty.
    pub fn gather<E>(flows: &[&Flow], visit: &mut impl FnMut(Self) -> Result<(), E>) -> Result<(), E> {
        Self::gather_within(Span { low: [0; 2], high: [i32::MAX; 2] }, flows, visit)
    }

    fn gather_within<E>(
        bounds: Span,
        flows: &[&Flow],
        visit: &mut impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let inside = || flows.iter().filter_map(|&flow| Some((flow, flow.span().overlap(bounds)?)));
        let Some(span) = inside().map(|(_, span)| span).reduce(Span::join) else { return Ok(()) };
        let count: usize = inside().map(|(flow, span)| flow.part.count.min(span.area())).sum();
        if span.area() > Self::MOST_PAIRS[0].min(Self::MOST_PAIRS[1] * (count + 8)) {
            let flows: Vec<_> = inside().map(|(flow, _)| flow).collect();
            return span.halves().into_iter().try_for_each(|half| Self::gather_within(half, &flows, visit));
        }
        let mut sum = Self { span, shares: vec![0.0; span.area()], next: 0 };
        inside().for_each(|(flow, span)| sum.add(flow, span));
        visit(sum)
    }

    fn add(&mut self, flow: &Flow, within: Span) {
        let (source, width) = (flow.span(), within.length(1));
        let rows = self.shares[self.span.index(within.low)..].chunks_mut(self.span.length(1));
        let sources = flow.part.shares[source.index(within.low)..].chunks(source.length(1));
        for (row, source) in rows.zip(sources).take(within.length(0)) {
            row[..width].iter_mut().zip(&source[..width]).for_each(|(sum, more)| *sum += flow.share * more);
        }
    }

    /// A pair that has yet to be taken out.
    pub fn next_pair(&mut self) -> Option<Healths> {
        self.next += self.shares[self.next..].iter().position(|&share| share > Self::NEGLIGIBLE)?;
        let (width, [one, two]) = (self.span.length(1), self.span.low);
        Some([one + (self.next / width) as i32, two + (self.next % width) as i32])
    }

    /// Takes out those within `span`, which must hold the next pair.
    pub fn take(&mut self, mut span: Span) -> Part {
        span.low[0] = span.low[0].max(self.span.low[0] + (self.next / self.span.length(1)) as i32);
        let span = span.overlap(self.span).unwrap_or(self.span);
        let mut shares = Vec::with_capacity(span.area());
        let rows = self.shares[self.span.index(span.low)..].chunks_mut(self.span.length(1));
        for row in rows.take(span.length(0)) {
            shares.extend(row[..span.length(1)].iter_mut().map(std::mem::take));
        }
        let (total, count) = shares
            .iter()
            .fold((0.0, 0), |(total, count), &one| (total + one, count + usize::from(one > 0.0)));
        Part { span, shares: shares.into(), total, count }
    }
}
