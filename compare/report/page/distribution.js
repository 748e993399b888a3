// The two charts of one pass: its distributions, and its values run by run.
/* global element, format, makeScale, timeTicks, Plot, figureTable */
/* exported passCharts */
'use strict';

// The range of both charts. One stalled frame would squeeze the rest into a line, so far outliers
// are drawn at the edge; the widest gap and every run's own value are always inside.
function durationRange(sides, gap) {
  const inside = sides.flatMap(({sorted, runNs}) => {
    const [low, high] = [0.1, 0.9].map(share => sorted[Math.round(share * (sorted.length - 1))]);
    const slack = 2 * (high - low);
    return [...sorted.filter(ns => ns >= low - slack && ns <= high + slack), ...runNs];
  }).concat(gap ? gap.ns : []).filter(Number.isFinite);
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

// Where the two cumulative distributions are furthest apart, and each one's share there.
function widestGap([{sorted: a}, {sorted: b}]) {
  let gap = null;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const ns = Math.min(a[i], b[j]);
    while (a[i] === ns) i++;
    while (b[j] === ns) j++;
    const shares = [i / a.length, j / b.length];
    const size = Math.abs(shares[0] - shares[1]);
    // The gap holds up to the next sample, and is best seen halfway there.
    const next = Math.min(a[i] ?? Infinity, b[j] ?? Infinity);
    if (size > (gap ? gap.size : 0)) gap = {ns: (ns + next) / 2, shares, size};
  }
  return gap;
}

function explainGap({ns, shares, size}, sides) {
  const [a, b] = sides.map(({alias}, i) => `${Math.round(100 * shares[i])}% of ${alias}'s`);
  return `The curves are furthest apart at ${format.duration(ns)}: ${a} samples are faster than ` +
    `that, and ${b}. This gap, ${size.toFixed(2)}, is the Kolmogorov-Smirnov statistic. It is 0 ` +
    'where the samples are spread alike, and 1 where they do not overlap.';
}

function distributionChart(sides, gap, range, width) {
  const label = 'The share of samples at or below each duration';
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
  if (gap) {
    const [a, b] = gap.shares.map(y);
    plot.add('path.stroke', {id: 'gap', d: `M${x(gap.ns) - 4},${a}h8m-4,0V${b}m-4,0h8`});
  }
  return plot.svg;
}

// A column for each run: its samples in frame order as a cloud, and the value that stands for it.
function runChart(pass, sides, range, runs, width) {
  const ticks = timeTicks(range, 4);
  const left = 10 + 6.6 * Math.max(4, ...ticks.map(([, text]) => text.length));
  const plot = new Plot(width, 150, {left, label: 'The durations in each run'});
  const x = makeScale([-0.5, runs - 0.5], [plot.left, plot.right]);
  const y = makeScale(range, [plot.bottom, plot.top]);
  const numbers = Array.from({length: runs}, (_, run) => run);
  plot.yAxis(y, ticks);
  plot.xAxis(x, numbers.filter(run => run % Math.ceil(runs / 12) === 0)
    .map(run => [run, runs > 1 ? String(run) : 'frames of the only run →']), false);

  const spread = runs > 1 ? 0.7 : 0.98;
  for (const {name, samples} of sides) {
    const dots = samples.flatMap((values, run) => values.map((ns, i) =>
      `M${x(run + spread * ((i + 0.5) / values.length - 0.5))},${y(ns)}h0`));
    plot.add(`path.cloud.${name}`, {d: dots.join('')});
  }
  for (const run of numbers) {
    const present = sides.filter(side => Number.isFinite(side.runNs[run]));
    const heights = present.map(side => y(side.runNs[run]));
    if (present.length === 2 && pass.paired)
      plot.line('zero', x(run), heights[0], x(run), heights[1]);
    present.forEach(({name}, i) =>
      plot.add(`circle.dot.${name}`, {cx: x(run), cy: heights[i], r: runs > 30 ? 2 : 3.5}));
  }
  return plot.svg;
}

function runValues(sides, runs) {
  const columns = ['run', ...sides.map(({alias}) => alias)]
    .map(heading => ({heading, name: '', kind: 'number'}));
  const rows = Array.from({length: runs}, (_, run) =>
    ({cells: [String(run), ...sides.map(({runNs}) => format.duration(runNs[run]))]}));
  return element('details', {id: 'runs'}, element('summary', {}, 'Value of each run'),
    figureTable({columns, rows}, 'run'));
}

function passCharts(pass, aliases, width) {
  const sides = pass.sides.map((side, i) => side && {
    ...side, name: 'ab'[i], alias: aliases[i], sorted: side.samples.flat().sort((x, y) => x - y),
  }).filter(Boolean);
  if (sides.length === 0) return element('p.muted', {}, 'It has no timed samples.');
  const gap = sides.length === 2 && widestGap(sides);
  const range = durationRange(sides, gap);
  const runs = Math.max(...sides.map(({samples}) => samples.length));
  const title = (text, marks) => element('h3.headline', {}, text, element('span.legend', {},
    sides.map(({name, alias}) => element(`span.${name}`, {}, `${marks[name]}\u00a0${alias} `))));
  const caveats = [
    sides.some(({sorted, count}) => sorted.length < count) &&
      'The charts draw evenly ranked samples; the figures use them all.',
    sides.some(({sorted}) => sorted[0] < range[0] || sorted[sorted.length - 1] > range[1]) &&
      'Far outliers are drawn at the edge.',
  ];
  return [title('Distributions', {a: '╌', b: '━'}), distributionChart(sides, gap, range, width),
    gap && element('p.aside', {id: 'gap-words'}, explainGap(gap, sides)),
    title('Run by run', {a: '○', b: '●'}), runChart(pass, sides, range, runs, width),
    element('p.aside', {}, caveats.filter(Boolean).join(' ')), runs > 1 && runValues(sides, runs)];
}
