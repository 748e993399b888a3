// Tables and sentences that utc-compare wrote, as elements.
/* global report, byId, element, svgElement, format, makeScale */
/* exported figureTable, countIfClipped, sentenceList, showWarnings, showNotes */
'use strict';

// A narrow window leaves these out.
const OPTIONAL_COLUMNS =
  /^(a|b|rank|evidence|passes|first|trend|frame_delta|workload_\d+|.*_(a|b|outcome))$/;

// The estimate as a dot and its interval as a line, on a scale that the rows share.
function intervalBar(row, reach) {
  const x = makeScale([-reach, reach], [5, 75]);
  return svgElement(`svg.${row.verdict}`, {width: 80, height: 22, 'aria-hidden': true},
    svgElement('line.grid', {x1: x(0), x2: x(0), y1: 0, y2: 22}),
    Number.isFinite(row.low) && Number.isFinite(row.high) &&
      svgElement('line.stroke', {x1: x(row.low), x2: x(row.high), y1: 11, y2: 11}),
    Number.isFinite(row.percent) &&
      svgElement('circle.dot', {cx: x(row.percent), cy: 11, r: 3.5}));
}

function columnClasses({name, isText}) {
  const narrow = OPTIONAL_COLUMNS.test(name) ? 'optional' : name === 'outcome' ? name : '';
  return `${isText ? '' : 'number'}.${narrow}`;
}

// A cell that ends in a verdict has its colour, and so has the row's own change.
function toneOf(column, text, row) {
  const word = /(hurt|helped)$/.exec(text);
  if (word && /(verdict|outcome|workload_\d+)$/.test(column.name)) return word[1];
  return /^(change|gpu_time_estimate)$/.test(column.name) ? row.verdict : '';
}

function figureRow(columns, row, {link, choose, reach}) {
  const cells = columns.map((column, i) => ({column, text: row.cells[i]}));
  const notes = cells.filter(({column, text}) => column.isNote && text);
  const draw = ({column, text}) => (column.name === link
    ? element('td.name', {},
      element('button.link', {type: 'button', click: () => choose(row.target)}, text))
    : element(`td.${columnClasses(column)}.${toneOf(column, text, row)}`, {},
      column.isText ? text : text.replace(/(\d,?) (?!\[|hurt|helped|same)/g, '$1\u00a0')));
  return element('tbody', {'data-target': row.target},
    element('tr', {}, cells.filter(({column}) => !column.isNote).map(draw),
      reach > 0 && element('td.extra', {}, intervalBar(row, reach))),
    notes.map(({text}) =>
      element('tr', {}, element('td.note', {colspan: columns.length + 1}, text))));
}

// A box that scrolls, and below it how much it holds while some of that is out of sight.
function countIfClipped(box, count, noun) {
  const footnote = element('p.footnote', {hidden: true}, `${format.count(count, noun)} in all`);
  new ResizeObserver(() => { footnote.hidden = box.scrollHeight <= box.clientHeight; })
    .observe(box);
  return element('div', {}, box, footnote);
}

// The cells of the column link call choose with their row's target.
function figureTable({columns, rows}, noun, link, choose) {
  const reach = rows.reduce((most, {low, high, percent}) =>
    Math.max(most, ...[low, high, percent].filter(Number.isFinite).map(Math.abs)), 0);
  const headings = columns.filter(column => !column.isNote).map(column =>
    element(`th.${columnClasses(column)}`, {scope: 'col'}, column.heading));
  return countIfClipped(element('div.figures', {}, element('table', {},
    element('thead', {}, element('tr', {}, headings, reach > 0 && element('th.extra'))),
    rows.map(row => figureRow(columns, row, {link, choose, reach})))), rows.length, noun);
}

// A duration stays on the line of its unit.
function sentenceList(sentences, name = 'ul') {
  return element(name, {}, sentences.filter(Boolean).map(text =>
    element('li', {}, text.replace(/(\d) ([nµm]?s\b)/g, '$1\u00a0$2'))));
}

function showWarnings(warnings) {
  const box = byId('warnings');
  box.hidden = warnings.length === 0;
  box.open = warnings.length <= 3;
  box.replaceChildren(element('summary', {}, format.count(warnings.length, 'warning')),
    sentenceList(warnings));
}

function showNotes(notes) {
  byId('notes').replaceChildren(element('h2', {}, 'Notes'),
    sentenceList([...notes, `Written by utc-compare ${report.version}.`]));
}
