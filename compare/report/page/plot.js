// Scales and axes that the charts share.
/* global svgElement, format */
/* exported makeScale, timeTicks, Plot */
'use strict';

// Maps [low, high] to [from, to] in pixels, evenly after warp. Values outside stop at the edge.
function makeScale([low, high], [from, to], warp = value => value) {
  const start = warp(low);
  const span = warp(high) - start || 1;
  return value => from + (to - from) * Math.min(1, Math.max(0, (warp(value) - start) / span));
}

// At most about `count` round durations, with as many digits as tell them apart.
function timeTicks([low, high], count) {
  const rough = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const digits = Math.floor(Math.log10(Math.max(high, 1))) - Math.floor(Math.log10(step)) + 1;
  const ticks = [];
  for (let ns = Math.ceil(Math.max(low, 0) / step) * step; ns <= high; ns += step)
    ticks.push([ns, format.duration(ns, Math.min(12, Math.max(3, digits)))]);
  return ticks;
}

// An SVG with room for tick labels on the left and below. Ticks are [value, label].
class Plot {
  constructor(width, height, {left, top = 8, bottom = 22, label}) {
    Object.assign(this, {left, top, right: width - 14, bottom: height - bottom});
    const attributes = label ? {role: 'img', 'aria-label': label} : {'aria-hidden': true};
    this.svg = svgElement('svg', {width, height, ...attributes});
  }

  add(name, attributes, ...children) {
    return this.svg.appendChild(svgElement(name, attributes, ...children));
  }

  line(classes, x1, y1, x2, y2) {
    return this.add(`line.${classes}`, {x1, y1, x2, y2});
  }

  text(x, y, anchor, text, classes = '') {
    return this.add(`text.${classes}`, {x, y, 'text-anchor': anchor}, text);
  }

  xAxis(scale, ticks, grid = true) {
    for (const [value, label] of ticks) {
      const x = scale(value);
      if (grid) this.line('grid', x, this.top, x, this.bottom);
      if (x + label.length * 3.3 < this.right + 14) this.text(x, this.bottom + 15, 'middle', label);
    }
  }

  yAxis(scale, ticks) {
    for (const [value, label] of ticks) {
      this.line('grid', this.left, scale(value), this.right, scale(value));
      this.text(this.left - 6, scale(value) + 4, 'end', label);
    }
  }
}
