// The table of passes. Only the rows in view exist, so its length costs nothing.
/* global byId, element, verdicts, verdictTag, findPivots, shorten, thumbnail */
/* exported PassTable */
'use strict';

const SPARE_ROWS = 8;
const CELL_PADDING = 15;
const WIDEST_TEXT = 18;
const PICTURE_VERDICTS = ['not_captured', 'identical', 'close', 'unstable', 'different'];
// The detail has these.
const LEFT_TO_DETAIL = /^(parent|verdict_pvalue|evidence|event)$/;
const collator = new Intl.Collator('en', {numeric: true});

// Where a column is more than its cells: how to draw it, what to sort it by, or a label that is
// shortened to fit.
const SPECIAL_COLUMNS = {
  outcome: {cell: pass => verdictTag(pass.verdict, pass.text.outcome),
    key: pass => Object.keys(verdicts).indexOf(pass.verdict)},
  picture: {cell: thumbnail, key: pass => PICTURE_VERDICTS.indexOf(pass.picture)},
  workload: {label: pass => pass.text.workload},
  name: {key: pass => pass.text.name, label: ({differs, text: {name, parent}}) =>
    `${differs ? '≠ ' : ''}${name}${parent ? ` in ${parent}` : ''}`},
};

function completeColumn(column, passes) {
  const {name, kind, heading} = column;
  const longest = passes.reduce((most, {text}) => Math.max(most, (text[name] || '').length), 0);
  const letters = Math.min(WIDEST_TEXT, Math.max(longest * 1.1 + 1, heading.length));
  const toned = pass => /^(change|frame_delta)$/.test(name) && /^h/.test(pass.verdict);
  return {
    width: name === 'name' ? null : `width: calc(${letters}ch + ${CELL_PADDING}px)`,
    cell: pass => element(`span.${toned(pass) ? pass.verdict : ''}`, {}, pass.text[name]),
    key: pass =>
      (kind === 'text' ? pass.text[name] : pass.value[name] ?? parseFloat(pass.text[name])),
    ...column, ...SPECIAL_COLUMNS[name],
  };
}

// Passes without a value come last in both directions.
function byColumn({key}, direction) {
  return (first, second) => {
    const [x, y] = [key(first), key(second)];
    if (Number.isNaN(x) || Number.isNaN(y)) return Number.isNaN(x) - Number.isNaN(y);
    return direction * (typeof x === 'string' ? collator.compare(x, y) : x - y);
  };
}

class PassTable {
  // sort takes a column's name, with a leading - for descending.
  constructor(choose, sort) {
    Object.assign(this, {table: byId('passes'), scroller: byId('scroller'), choose, sort});
    this.rows = [];
    this.scroller.addEventListener('scroll', () => this.draw());
    this.table.addEventListener('keydown', key => this.navigate(key));
  }

  get rowHeight() {
    return parseFloat(getComputedStyle(this.table).getPropertyValue('--row'));
  }

  setColumns({columns, rows}) {
    const shown = columns.filter(({name, kind}) => kind !== 'note' && !LEFT_TO_DETAIL.test(name));
    const pictured = rows.some(pass => Number.isInteger(pass.thumbnail));
    if (pictured) shown.unshift({name: 'picture', kind: 'number', heading: 'picture'});
    this.table.classList.toggle('pictured', pictured);
    this.columns = shown.map(column => completeColumn(column, rows));
    this.pivots = this.columns.map(({label}) => label && findPivots(rows.map(label)));
    this.headers = this.columns.map(({name, kind, heading, width}) => {
      const down = kind === 'number' && name !== 'index';
      const [first, second] = down ? [`-${name}`, name] : [name, `-${name}`];
      const click = () => this.sort(this.order === first ? second : first);
      return element(`th.${kind}`, {scope: 'col', style: width, 'data-name': name},
        element('button', {type: 'button', 'data-sort': name, click}, heading));
    });
    this.table.tHead.replaceChildren(element('tr', {'aria-rowindex': 1}, this.headers));
  }

  // From the top. An order of '' is the report's own.
  show(passes, order) {
    const sorted = this.columns.find(({name}) => name === order.replace(/^-/, ''));
    const direction = order.startsWith('-') ? -1 : 1;
    this.order = order;
    this.rows = sorted ? [...passes].sort(byColumn(sorted, direction)) : passes;
    this.headers.forEach((header, i) => {
      if (this.columns[i] !== sorted) header.removeAttribute('aria-sort');
      else header.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
    });
    this.table.setAttribute('aria-rowcount', this.rows.length + 1);
    this.scroller.scrollTop = 0;
    this.draw();
  }

  mark(pass) {
    this.chosen = pass;
    this.table.setAttribute('aria-activedescendant', pass ? `pass-${pass.id}` : '');
    this.draw();
  }

  // The height below the headings.
  get room() {
    return this.scroller.clientHeight - this.table.tHead.offsetHeight;
  }

  // Scrolls no further than brings the chosen pass into view.
  reveal() {
    const top = this.rows.indexOf(this.chosen) * this.rowHeight;
    const least = top - this.room + this.rowHeight;
    this.scroller.scrollTop = Math.min(top, Math.max(least, this.scroller.scrollTop));
    this.draw();
  }

  // After a sort or a scroll the chosen pass may be far away. Steps then start from what is seen.
  step(rows) {
    const first = Math.ceil(this.scroller.scrollTop / this.rowHeight - 0.1);
    const now = this.rows.indexOf(this.chosen);
    const seen =
      (now >= first && now < first + this.room / this.rowHeight) || !Number.isFinite(rows);
    const target = Math.min(this.rows.length - 1, seen ? now + rows : first);
    if (this.rows.length) this.choose(this.rows[Math.max(0, target)]);
  }

  // Only in the table, since everywhere else these keys scroll.
  navigate(key) {
    const page = Math.floor(this.room / this.rowHeight) - 1;
    const rows = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity,
      Home: -Infinity}[key.key];
    if (!rows) return;
    key.preventDefault();
    this.step(rows);
  }

  drawRow(pass, position, widths, font) {
    const chosen = pass === this.chosen;
    const cells = this.columns.map(({name, kind, cell, label, width}, i) => element(`td.${kind}`,
      {title: label && label(pass), style: width, 'data-name': name},
      label ? shorten(label(pass), widths[i], font, this.pivots[i].get(label(pass))) : cell(pass)));
    return element(`tr.${chosen ? 'chosen' : ''}`, {
      id: `pass-${pass.id}`, 'aria-rowindex': position + 2, 'aria-selected': String(chosen),
      click: () => this.choose(pass)}, cells);
  }

  draw() {
    const height = this.rowHeight;
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / height) - SPARE_ROWS);
    const shown = this.rows.slice(first, first + this.room / height + 2 * SPARE_ROWS);
    const widths = this.headers.map(header => header.offsetWidth - CELL_PADDING);
    const {fontSize, fontFamily} = getComputedStyle(this.table);
    const spacer = rows =>
      element('tr', {'aria-hidden': true, style: `height: ${Math.max(0, rows) * height}px`});
    this.table.tBodies[0].replaceChildren(spacer(first),
      ...shown.map((pass, i) => this.drawRow(pass, first + i, widths, `${fontSize} ${fontFamily}`)),
      spacer(this.rows.length - first - shown.length));
  }
}
