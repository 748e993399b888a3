// Time against change. The points are on a canvas, which stays quick with any number of them.
/* global report, byId, element, format, verdictTag, makeScale, Plot */
/* exported Scatter */
'use strict';

// Linear near zero and logarithmic beyond, so one tenfold change does not flatten the rest.
// Halving and doubling are equally far from zero.
const warpPercent = percent => Math.asinh(Math.log(Math.max(1 + percent / 100, 1e-3)) / 0.08);

// Rounder values come first, and win where labels would collide.
function spacedTicks(values, [low, high], scale, gap) {
  const kept = [];
  for (const value of values.filter(candidate => candidate >= low && candidate <= high)) {
    if (kept.every(other => Math.abs(scale(other) - scale(value)) >= gap)) kept.push(value);
  }
  return kept;
}

function percentTicks(domain, scale) {
  const values = [0, 10, -10, 100, -50, 5, -5, 50, 20, -20, 2, -2, 1, -1, 1000, -90, 200, -75, 500];
  return spacedTicks([...values, 10000, -99], domain, scale, 22)
    .map(value => [value, `${value < 0 ? '−' : value ? '+' : ''}${Math.abs(value)}%`]);
}

function logTimeTicks(domain, scale) {
  const decades = Array.from({length: 14}, (_, power) => 10 ** power);
  const values = [1, 5, 2, 3, 7, 1.5].flatMap(factor => decades.map(ns => ns * factor));
  return spacedTicks(values, domain, scale, 62)
    .map(ns => [ns, format.duration(ns).replace(/^[\d.]+/, Number)]);
}

// From the bottom layer to the top.
const marks = {
  same(context, x, y, size) {
    context.fillRect(x - size / 2, y - size / 2, size, size);
  },
  inconclusive(context, x, y, size) {
    context.arc(x, y, size * 0.7, 0, 2 * Math.PI);
    context.stroke();
  },
  helped(context, x, y, size) {
    context.arc(x, y, size, 0, 2 * Math.PI);
    context.fill();
  },
  hurt(context, x, y, size) {
    for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]])
      context.lineTo(x + dx * size * 1.3, y + dy * size * 1.3);
    context.fill();
  },
};

class Scatter {
  constructor(choose) {
    this.box = byId('scatter');
    this.points = [];
    this.box.addEventListener('pointermove', pointer => this.hover(this.nearest(pointer)));
    this.box.addEventListener('pointerleave', () => this.hover(null));
    this.box.addEventListener('click', pointer => {
      const point = this.nearest(pointer);
      if (point) choose(point.pass);
    });
  }

  show(passes) {
    const matched = passes.filter(pass => pass.a && pass.b);
    const plot = new Plot(this.box.clientWidth, this.box.clientHeight, {left: 56, bottom: 36});
    const [x, y] = this.drawAxes(plot, matched);
    // The percentage is unknown where A took no time, which is as large a change as there is.
    this.points = matched.map(pass => ({
      pass,
      x: x(Math.max(pass.a.ns, 1)),
      y: y(pass.percent === null ? Infinity : pass.percent),
    }));
    this.y = y;
    this.marker = plot.add('g');
    this.plot = plot;
    this.box.querySelector('.overlay').replaceChildren(plot.svg);
    this.drawPoints();
    this.hover(null);
  }

  drawAxes(plot, passes) {
    const range = (value, low, high) => passes.reduce(
      ([least, most], pass) => [Math.min(least, value(pass)), Math.max(most, value(pass))],
      [low, high]);
    const [shortest, longest] = range(pass => Math.max(pass.a.ns, 1), Infinity, 0);
    const reach = Math.min(Math.max(report.margin, 1) * 1.5, 50);
    const [least, most] = range(pass => pass.percent || 0, -reach, reach);
    const times = passes.length ? [shortest / 1.25, longest * 1.25] : [1e3, 1e6];
    const x = makeScale(times, [plot.left, plot.right], Math.log);
    const y = makeScale([least, most], [plot.bottom - 14, plot.top + 14], warpPercent);

    const band = {y: y(report.margin), height: y(-report.margin) - y(report.margin)};
    if (!report.mesa) plot.add('rect.band', {x: plot.left, width: plot.right - plot.left, ...band});
    plot.xAxis(x, logTimeTicks(times, x));
    plot.yAxis(y, percentTicks([least, most], y));
    plot.line('zero', plot.left, y(0), plot.right, y(0));
    plot.text(plot.left, plot.bottom + 32, 'start', '↑ slower, ↓ faster');
    plot.text(plot.right, plot.bottom + 32, 'end', 'time before →');
    return [x, y];
  }

  drawPoints() {
    const canvas = this.box.querySelector('canvas');
    const context = canvas.getContext('2d');
    const crowded = this.points.length > 500;
    canvas.width = this.box.clientWidth * devicePixelRatio;
    canvas.height = this.box.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const [verdict, mark] of Object.entries(marks)) {
      const colour = getComputedStyle(this.box).getPropertyValue(`--${verdict}`);
      context.fillStyle = context.strokeStyle = colour;
      context.globalAlpha = !crowded ? 1 : verdict === 'hurt' || verdict === 'helped' ? 0.8 : 0.45;
      for (const point of this.points.filter(({pass}) => pass.verdict === verdict)) {
        context.beginPath();
        mark(context, point.x, point.y, crowded ? 2.8 : 5);
      }
    }
  }

  // Rings the chosen pass, and draws its interval.
  mark(pass) {
    const point = this.points.find(candidate => candidate.pass === pass);
    this.marker.replaceChildren();
    if (!point) return;
    this.marker.append(this.plot.add('circle.thin', {cx: point.x, cy: point.y, r: 10}));
    if (pass.low !== null && pass.high !== null)
      this.marker.append(
        this.plot.line('thin', point.x, this.y(pass.low), point.x, this.y(pass.high)));
  }

  nearest({clientX, clientY}) {
    const {left, top} = this.box.getBoundingClientRect();
    let best = null;
    let reach = 18;
    for (const point of this.points) {
      const distance = Math.hypot(left + point.x - clientX, top + point.y - clientY);
      if (distance < reach) [best, reach] = [point, distance];
    }
    return best;
  }

  hover(point) {
    const tooltip = byId('tooltip');
    tooltip.hidden = !point;
    this.box.style.cursor = point ? 'pointer' : '';
    if (!point) return;
    const {pass, x, y} = point;
    tooltip.replaceChildren(
      element('p', {}, element('strong', {}, pass.text.name)),
      element('p.muted', {}, `${pass.workload.name} #${pass.index}`),
      element('p', {}, verdictTag(pass.verdict, pass.text.outcome),
        ` ${pass.text.change} of ${pass.text.a}`));
    const onLeft = x > this.box.clientWidth / 2;
    tooltip.style.left = onLeft ? '' : `${x + 16}px`;
    tooltip.style.right = onLeft ? `${this.box.clientWidth - x + 16}px` : '';
    tooltip.style.top = `${Math.max(0, y - 34)}px`;
  }
}
