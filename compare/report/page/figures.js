// The lines and tables that utc-compare wrote, as elements.
/* global element, svgElement, format, makeScale */
/* exported cellText, figureTable, blockElements */
'use strict';

// A cell is its text, or that and the numbers that it stands for.
const cellText = cell => (Array.isArray(cell) ? cell[0] : cell || '');
// A duration stays on the line of its unit.
const keepUnits = text => text.replace(/(\d) ([nµm]?s\b)/g, '$1\u00a0$2');

// The estimate as a dot and its interval as a line, on a scale that the rows share.
function intervalBar([percent, low, high], reach, verdict = '') {
  const x = makeScale([-reach, reach], [5, 75]);
  return svgElement(`svg.${verdict}`, {width: 80, height: 22, 'aria-hidden': true},
    svgElement('line.grid', {x1: x(0), x2: x(0), y1: 0, y2: 22}),
    Number.isFinite(low) && svgElement('line.stroke', {x1: x(low), x2: x(high), y1: 11, y2: 11}),
    Number.isFinite(percent) && svgElement('circle.dot', {cx: x(percent), cy: 11, r: 3.5}));
}

// A cell that ends in a verdict has its colour, and so has the row's own change.
function toneOf({name, kind}, text, row) {
  const word = /(hurt|helped|different)$/.exec(text);
  if (word && (kind === 'number' || /verdict|outcome|picture/.test(name))) return word[1];
  return (/change$/.test(name) && row.verdict) || '';
}

// The cells of the column link call choose with their row's id.
function figureTable({columns, rows}, noun, link, choose) {
  const numbers = (row, pattern) => {
    const cell = row.cells[columns.findIndex(({name}) => pattern.test(name))];
    return Array.isArray(cell) ? cell.slice(1) : [null];
  };
  const estimate = row => [...numbers(row, /change$/), ...numbers(row, /interval$/)];
  const reach = Math.max(0, ...rows.flatMap(estimate).map(Math.abs));
  const draw = (row, column, text) => (column.name === link
    ? element('td.name', {},
      element('button.link', {type: 'button', click: () => choose(row.id || row.target)}, text))
    : element(`td.${column.kind}.${toneOf(column, text, row)}`, {'data-name': column.name},
      keepUnits(text)));
  const bodies = rows.map(row => {
    const cells = columns.map((column, i) => [column, cellText(row.cells[i])]);
    return element('tbody', {'data-id': row.id},
      element('tr', {}, cells.map(cell => cell[0].kind !== 'note' && draw(row, ...cell)),
        reach > 0 && element('td.extra', {}, intervalBar(estimate(row), reach, row.verdict))),
      cells.map(([{kind}, text]) => kind === 'note' && text !== '' &&
        element('tr', {}, element('td.note', {colspan: columns.length + 1}, text))));
  });
  const headings = columns.map(({name, kind, heading}) =>
    kind !== 'note' && element(`th.${kind}`, {scope: 'col', 'data-name': name}, heading));
  return element('div.figures', {}, element('table',
    {'aria-label': format.count(rows.length, noun)},
    element('thead', {}, element('tr', {}, headings, reach > 0 && element('th.extra'))), bodies));
}

const BLOCK_TAGS = {fold: 'h2', heading: 'h3', item: 'li', code: 'div', command: 'div'};
const BLOCK_GROUPS = {item: 'ul', code: 'pre', command: 'pre'};
const LINK_COLUMNS = {change: 'name', pass: 'name', workload: 'workload', candidate: 'candidate'};

// A recorded document. choose has a function for each kind of row that should be a link.
function blockElements(blocks, choose = {}) {
  const nodes = [];
  blocks.forEach((part, i) => {
    const {block, text, of: noun} = part;
    if (block === 'table') {
      nodes.push(figureTable(part, noun, choose[noun] && LINK_COLUMNS[noun], choose[noun]));
      return;
    }
    const group = BLOCK_GROUPS[block];
    const tone = group === 'pre' ? {'+': 'helped', '-': 'hurt'}[text[0]]
      : /^(Caution|Warning)\b/.test(text) && 'caution';
    const node = element(`${BLOCK_TAGS[block] || 'p'}.${block}.${tone || ''}`, {},
      group === 'pre' || block === 'aside' ? text : keepUnits(text));
    if (group && (i === 0 || blocks[i - 1].block !== block)) nodes.push(element(group));
    if (group) nodes[nodes.length - 1].append(node);
    else nodes.push(node);
  });
  return nodes;
}
