// Time against change. Each verdict's points are one path, which stays quick with any number.
/* global report, byId, element, format, verdictTag, makeScale, Plot */
/* exported Scatter */
'use strict';

// Linear near zero and logarithmic beyond, so one tenfold change does not flatten the rest.
// Halving and doubling are equally far from zero.
const warpPercent = percent => Math.asinh(Math.log(Math.max(1 + percent / 100, 1e-3)) / 0.08);

// Rounder values come first, and win where labels would collide.
const PERCENT_TICKS =
  [0, 10, -10, 100, -50, 5, -5, 50, 20, -20, 2, -2, 1, -1, 1000, -90, 200, -75, 500, 10000, -99];
const TIME_TICKS =
  [1, 5, 2, 3, 7, 1.5].flatMap(factor => Array.from({length: 14}, (_, i) => factor * 10 ** i));

function spacedTicks(values, [low, high], scale, gap) {
  const kept = [];
  for (const value of values.filter(candidate => candidate >= low && candidate <= high)) {
    if (kept.every(other => Math.abs(scale(other) - scale(value)) >= gap)) kept.push(value);
  }
  return kept;
}

// The outline of a mark of radius r about the pen, from the bottom layer to the top.
const disc = r => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const MARKS = {
  same: r => `m${-r / 2},${-r / 2}h${r}v${r}h${-r}z`,
  inconclusive: r => disc(0.7 * r),
  helped: disc,
  hurt: r => `m0,${-1.3 * r}l${[1, 1, -1, 1, -1, -1].map(step => 1.3 * r * step)}z`,
};

class Scatter {
  constructor(choose) {
    this.box = byId('scatter');
    this.tooltip = element('div', {id: 'tooltip'});
    this.box.addEventListener('pointermove', pointer => this.hover(this.nearest(pointer)));
    this.box.addEventListener('pointerleave', () => this.hover(null));
    this.box.addEventListener('click', pointer => {
      if (this.nearest(pointer)) choose(this.nearest(pointer).pass);
    });
  }

  show(passes) {
    if (this.box.hidden) return;
    const label = 'Time against change for every pass; the table below lists the same passes';
    const plot =
      new Plot(this.box.clientWidth, this.box.clientHeight, {left: 56, bottom: 36, label});
    const matched = passes.filter(({sides}) => sides.every(Boolean));
    const before = pass => Math.max(pass.value.a, 1);
    const range = (value, ends) => matched.map(value).reduce(
      ([least, most], next) => [Math.min(least, next), Math.max(most, next)], ends);
    const [shortest, longest] = range(before, [Infinity, 0]);
    const times = matched.length ? [shortest / 1.25, longest * 1.25] : [1e3, 1e6];
    const reach = Math.min(Math.max(report.margin, 1) * 1.5, 50);
    const changes = range(pass => pass.value.change || 0, [-reach, reach]);
    const x = makeScale(times, [plot.left, plot.right], Math.log);
    const y = makeScale(changes, [plot.bottom - 14, plot.top + 14], warpPercent);

    plot.add('rect.band', {x: plot.left, width: plot.right - plot.left, y: y(report.margin),
      height: y(-report.margin) - y(report.margin)});
    plot.xAxis(x, spacedTicks(TIME_TICKS, times, x, 62)
      .map(ns => [ns, format.duration(ns).replace(/^[\d.]+/, Number)]));
    plot.yAxis(y, spacedTicks(PERCENT_TICKS, changes, y, 22)
      .map(value => [value, `${value > 0 ? '+' : ''}${value}%`]));
    plot.line('zero', plot.left, y(0), plot.right, y(0));
    plot.text(plot.left, plot.bottom + 32, 'start', '↑ slower, ↓ faster');
    plot.text(plot.right, plot.bottom + 32, 'end', 'time before →');
    // The percentage is unknown where A took no time, which is as large a change as there is.
    this.points =
      matched.map(pass => ({pass, x: x(before(pass)), y: y(pass.value.change ?? Infinity)}));
    for (const [verdict, mark] of Object.entries(MARKS)) {
      const outline = mark(matched.length > 500 ? 2.8 : 5);
      plot.add(`path.${verdict === 'inconclusive' ? 'thin' : 'dot'}.${verdict}`, {
        d: this.points.filter(({pass}) => pass.verdict === verdict)
          .map(point => `M${point.x},${point.y}${outline}`).join('')});
    }
    Object.assign(this, {y, marker: plot.add('path.thin')});
    this.box.replaceChildren(plot.svg, this.tooltip);
    this.hover(null);
  }

  // Rings the chosen pass, and draws its interval.
  mark(pass) {
    if (this.box.hidden) return;
    const point = this.points.find(candidate => candidate.pass === pass);
    const [low, high] = point ? pass.interval.map(this.y) : [];
    this.marker.setAttribute('d', !point ? ''
      : `M${point.x},${point.y}${disc(10)}${high ? `M${point.x},${low}V${high}` : ''}`);
  }

  nearest({clientX, clientY}) {
    const {left, top} = this.box.getBoundingClientRect();
    let [best, reach] = [null, 18];
    for (const point of this.points) {
      const distance = Math.hypot(left + point.x - clientX, top + point.y - clientY);
      if (distance < reach) [best, reach] = [point, distance];
    }
    return best;
  }

  hover(point) {
    this.tooltip.hidden = !point;
    this.box.style.cursor = point ? 'pointer' : '';
    if (!point) return;
    const {pass: {text, verdict, workload}, x, y} = point;
    this.tooltip.replaceChildren(element('strong', {}, text.name),
      element('p.muted', {}, `${workload.name} #${text.index}`),
      verdictTag(verdict, text.outcome), ` ${text.change} of ${text.a}`);
    const room = this.box.clientWidth - x;
    this.tooltip.style.cssText = `top: ${Math.max(0, y - 34)}px; ` +
      (x > room ? `right: ${room + 16}px` : `left: ${x + 16}px`);
  }
}
