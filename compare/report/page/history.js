// The page of a history: one workload or pass over all folders, and the tables that lead to it.
/* global report, byId, element, format, followTheme, makeScale, timeTicks, Plot */
/* global blockElements, readAddress, writeAddress */
'use strict';

const CHART_HEIGHT = 300;
const CHARACTER_WIDTH = 6.6;

const {folders, report: [answer, ...blocks]} = report;
let chosen = null;
let cursor = null;

// The ends of a path tell folders apart best.
function folderTicks(width) {
  const labels = folders.map(name => (name.length > 16 ? `…${name.slice(-15)}` : name));
  const room = CHARACTER_WIDTH * (2 + Math.max(...labels.map(label => label.length)));
  const every = Math.ceil(labels.length / Math.max(1, Math.floor(width / room)));
  return labels.map((label, i) => [i, label]).filter(([i]) => i % every === Math.floor(every / 2));
}

// Shows one night's value, and marks it in the chart.
function read(wanted) {
  const night = Math.min(folders.length - 1, Math.max(0, wanted));
  cursor.night = night;
  cursor.line.setAttribute('transform', `translate(${cursor.x(night)})`);
  const ns = chosen.times[night];
  byId('reading').textContent =
    `${folders[night]}: ${ns === null ? 'no runs' : format.duration(ns)}`;
}

function drawSteps(plot, x) {
  let free = 0;
  for (const {night, verdict, change} of chosen.steps) {
    const at = x(night - 0.5);
    const label = `${change || verdict} at ${folders[night]}`;
    const length = CHARACTER_WIDTH * label.length;
    const start = Math.max(0, Math.min(at + 5, plot.right - length));
    plot.add(`path.thin.step.${verdict}`, {d: `M${at},${plot.top - 4}V${plot.bottom}`});
    if (start < free) continue;
    plot.text(start, plot.top - 8, 'start', label, 'callout');
    free = start + length;
  }
}

function draw() {
  if (!chosen) return;
  const nights = folders.length;
  const known = chosen.times.filter(Number.isFinite);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const padding = Math.max((high - low) * 0.1, high * 0.02, 2);
  const range = [Math.max(0, low - padding), high + padding];
  const label = `${chosen.name} of ${chosen.workload} in each folder`;
  const plot = new Plot(byId('chart').clientWidth, CHART_HEIGHT, {left: 62, top: 26, label});
  const x = makeScale([-0.5, nights - 0.5], [plot.left, plot.right]);
  const y = makeScale(range, [plot.bottom, plot.top]);
  plot.yAxis(y, timeTicks(range, 5));
  plot.xAxis(x, folderTicks(plot.right - plot.left), false);
  drawSteps(plot, x);

  const path = chosen.times.map((ns, i) =>
    (ns === null ? '' : `${Number.isFinite(chosen.times[i - 1]) ? 'L' : 'M'}${x(i)},${y(ns)}`));
  plot.add('path.thin.a', {d: path.join('')});
  chosen.times.forEach((ns, i) => {
    if (ns !== null) plot.add('circle.night.a', {cx: x(i), cy: y(ns), r: nights > 100 ? 1.5 : 3});
  });
  cursor = {x, line: plot.line('thin.a.cursor', 0, plot.top, 0, plot.bottom)};
  const point = ({clientX}) => read(Math.floor(nights *
    (clientX - plot.svg.getBoundingClientRect().left - plot.left) / (plot.right - plot.left)));
  plot.svg.addEventListener('pointermove', point);
  plot.svg.addEventListener('pointerdown', point);
  byId('chart').replaceChildren(plot.svg);
  read(nights - 1);
}

function readByKey(event) {
  const night = {
    ArrowLeft: cursor.night - 1, ArrowRight: cursor.night + 1, Home: 0, End: Infinity,
  }[event.key];
  if (night === undefined || event.altKey) return;
  event.preventDefault();
  read(night);
}

// Returns whether there is a series of that id.
function choose(id) {
  const first = blocks.find(({of}) => of === 'change')?.rows[0];
  const found = report.series.find(series => series.id === id);
  chosen = found || report.series.find(series => !first || series.id === first.id);
  byId('series').value = chosen.id;
  byId('lost').hidden = true;
  draw();
  writeAddress({series: chosen.id});
  return Boolean(found);
}

function chooseAndShow(id) {
  choose(id);
  byId('chart').scrollIntoView({block: 'nearest'});
}

function followAddress() {
  const {series} = readAddress();
  byId('lost').hidden = choose(series) || !series;
  byId('lost').textContent = `This history has no chart of ${series}, which the link names.`;
}

function listSeries() {
  let group = null;
  for (const {id, workload, name} of report.series) {
    if (!group || group.label !== workload)
      group = byId('series').appendChild(element('optgroup', {label: workload}));
    group.append(element('option', {value: id}, `${workload}: ${name}`));
  }
  byId('series').addEventListener('change', () => choose(byId('series').value));
}

document.title = `${folders[0]} → ${folders[folders.length - 1]} · utc-compare history`;
byId('heading').append(`History of ${format.count(folders.length, 'folder')} `,
  element('small', {}, 'utc-compare'));
byId('answer').textContent = answer.text;
byId('changes').append(...blockElements(blocks, {change: chooseAndShow, workload: chooseAndShow}));
listSeries();
byId('chart').addEventListener('keydown', readByKey);
followTheme(draw);
addEventListener('hashchange', followAddress);
followAddress();
