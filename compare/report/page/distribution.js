// The two charts of one pass: its distributions, and its values run by run.
/* global format, makeScale, timeTicks, Plot */
/* exported sidesOf, durationRange, distributionChart, runChart */
'use strict';

function sidesOf(pass) {
  return ['a', 'b'].filter(name => pass[name] && pass[name].count > 0).map(name => ({
    ...pass[name], name, sorted: pass[name].samples.flat().sort((x, y) => x - y),
  }));
}

// The range of both charts. One stalled frame would squeeze the rest into a line, so far outliers
// are drawn at the edge; the KS gap and every run's own value are always inside.
function durationRange(pass, sides) {
  const inside = sides.flatMap(({sorted, runNs}) => {
    const [low, high] = [0.1, 0.9].map(share => sorted[Math.round(share * (sorted.length - 1))]);
    const slack = 2 * (high - low);
    return [...sorted.filter(ns => ns >= low - slack && ns <= high + slack), ...runNs];
  }).concat(pass.gap ? pass.gap[0] : []).filter(Number.isFinite);
  const [low, high] = [Math.min(...inside), Math.max(...inside)];
  const padding = Math.max((high - low) * 0.06, high * 0.001, 2);
  return [low - padding, high + padding];
}

function drawHistograms(plot, sides, x) {
  const bins = Math.min(40, Math.max(12, Math.round(3 * Math.sqrt(sides[0].sorted.length))));
  const width = (plot.right - plot.left) / bins;
  const shares = sides.map(({sorted}) => {
    const histogram = new Array(bins).fill(0);
    for (const ns of sorted)
      histogram[Math.min(bins - 1, Math.floor((x(ns) - plot.left) / width))] += 1 / sorted.length;
    return histogram;
  });
  const stretch = 0.55 * (plot.bottom - plot.top) / Math.max(...shares.flat());
  sides.forEach(({name}, side) => plot.add(`path.faint.${name}`, {
    d: shares[side].map((share, bin) =>
      `M${plot.left + bin * width},${plot.bottom}v${-share * stretch}h${width - 1}V${plot.bottom}z`)
      .join(''),
  }));
}

function drawGap(plot, pass, x, y) {
  const [ns, a, b] = pass.gap;
  const at = x(ns);
  const onLeft = at > (plot.left + plot.right) / 2;
  plot.add('path.stroke', {id: 'gap', d: `M${at - 4},${y(a)}h8m-4,0V${y(b)}m-4,0h8`});
  plot.text(at + (onLeft ? -8 : 8), y((a + b) / 2) + 4, onLeft ? 'end' : 'start',
    `D = ${pass.text.ks}`, 'callout');
}

function distributionChart(pass, sides, range, width) {
  const label = 'The share of samples at or below each duration, for A and for B';
  const plot = new Plot(width, 170, {left: 40, label});
  const x = makeScale(range, [plot.left, plot.right]);
  const y = makeScale([0, 1], [plot.bottom, plot.top]);
  plot.xAxis(x, timeTicks(range, width / 85));
  plot.yAxis(y, [[0, '0%'], [0.5, '50%'], [1, '100%']]);
  drawHistograms(plot, sides, x);
  for (const {name, sorted} of sides) {
    const steps = sorted.map((ns, i) => `H${x(ns)}V${y((i + 1) / sorted.length)}`);
    plot.add(`path.stroke.${name}`, {d: `M${plot.left},${y(0)}${steps.join('')}H${plot.right}`});
  }
  if (pass.gap && pass.gap[0] !== null) drawGap(plot, pass, x, y);
  return plot.svg;
}

// A column for each run: its samples in frame order as a cloud, and the value that stands for it.
function runChart(pass, sides, range, runs, width) {
  const ticks = timeTicks(range, 4);
  const left = 10 + 6.6 * Math.max(4, ...ticks.map(([, text]) => text.length));
  const plot = new Plot(width, 150, {left, label: 'The durations in each run, for A and for B'});
  const x = makeScale([-0.5, runs - 0.5], [plot.left, plot.right]);
  const y = makeScale(range, [plot.bottom, plot.top]);
  const numbers = Array.from({length: runs}, (_, run) => run);
  plot.yAxis(y, ticks);
  plot.xAxis(x, numbers.filter(run => run % Math.ceil(runs / 12) === 0)
    .map(run => [run, runs > 1 ? String(run) : 'frames of the only run →']), false);

  const spread = runs > 1 ? 0.7 : 0.98;
  for (const {name, samples} of sides) {
    const dots = samples.slice(0, runs).flatMap((values, run) => values.map((ns, i) =>
      `M${x(run + spread * ((i + 0.5) / values.length - 0.5))},${y(ns)}h0`));
    plot.add(`path.cloud.${name}`, {d: dots.join('')});
  }
  for (const run of numbers) {
    const present = sides.filter(side => Number.isFinite(side.runNs[run]));
    const heights = present.map(side => y(side.runNs[run]));
    if (present.length === 2 && pass.text.evidence === 'paired')
      plot.line('zero', x(run), heights[0], x(run), heights[1]);
    present.forEach(({name, runNs}, i) => plot.add(`circle.dot.${name}`, {
      cx: x(run), cy: heights[i], r: runs > 30 ? 2 : 3.5,
    }).append(plot.add('title', {},
      `${name.toUpperCase()}, run ${run}: ${format.duration(runNs[run])}`)));
  }
  return plot.svg;
}
