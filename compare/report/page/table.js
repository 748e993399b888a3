// The table of passes. Only the rows in view exist, so its length costs nothing.
/* global byId, element, report, verdicts, verdictTag, findPivots, shorten, thumbnail */
/* exported PassTable */
'use strict';

const ROW_HEIGHT = report.images.length ? 34 : 26;
const SPARE_ROWS = 8;
const CELL_PADDING = 15;
const PICTURE_VERDICTS = ['not_captured', 'identical', 'close', 'unstable', 'different'];

const decided = pass => pass.verdict === 'hurt' || pass.verdict === 'helped';
const toned = name => pass =>
  element(`span.${decided(pass) ? pass.verdict : ''}`, {}, pass.text[name]);
const collator = new Intl.Collator('en', {numeric: true});

// key sorts; a column with `down` starts from its largest value. A `label` is shortened to fit.
const columns = [
  {name: 'verdict', title: () => 'verdict', classes: 'verdict',
    cell: pass => verdictTag(pass.verdict, pass.text.outcome),
    key: pass => Object.keys(verdicts).indexOf(pass.verdict)},
  {name: 'workload', title: () => 'workload', width: 120, classes: 'optional.muted',
    key: pass => pass.workload.name, label: pass => pass.workload.name,
    when: ({workloads}) => workloads.length > 1},
  {name: 'index', title: () => '#', width: 50, classes: 'number.optional.muted',
    key: pass => pass.index, cell: pass => pass.index},
  {name: 'picture', title: () => 'picture', width: 60, classes: 'picture', down: true,
    key: pass => PICTURE_VERDICTS.indexOf(pass.picture), cell: thumbnail,
    when: ({passes}) => passes.some(pass => Number.isInteger(pass.thumbnail))},
  {name: 'name', title: () => 'name', classes: 'label', key: pass => pass.text.name,
    label: pass => (pass.differences.length ? '≠ ' : '') + pass.text.name +
      (pass.text.parent && ` in ${pass.text.parent}`)},
  {name: 'executions', title: () => '×', width: 84, classes: 'number.spare.muted', down: true,
    key: pass => parseFloat(pass.text.executions || 1), cell: pass => pass.text.executions,
    when: ({passes}) => passes.some(pass => pass.text.executions)},
  ...['a', 'b'].map(side => ({
    name: side, title: ({alias}) => (side === 'a' ? report.alias : alias), width: 78,
    classes: 'number.optional', down: true,
    key: pass => pass[side] && pass[side].ns, cell: pass => pass.text[side]})),
  {name: 'change', title: () => 'change', width: 74, classes: 'number', down: true,
    key: pass => pass.percent,
    cell: pass => (pass.text.change ? toned('change')(pass)
      : element('span.narrow', {}, pass.text.frame_delta))},
  {name: 'interval', title: () => 'interval', width: 126, classes: 'number.extra.muted', down: true,
    key: pass => pass.low, cell: pass => pass.text.interval},
  {name: 'frame_delta', title: ({unit}) => `per ${unit}`, width: 86, classes: 'number.optional',
    down: true, key: pass => pass.frameDelta, cell: toned('frame_delta')},
];

// Passes without a value come last in both directions.
function byColumn({key}, direction) {
  const absent = value => value === null || value === undefined;
  return (first, second) => {
    const [x, y] = [key(first), key(second)];
    if (absent(x) || absent(y)) return absent(x) - absent(y);
    return direction * (typeof x === 'string' ? collator.compare(x, y) : x - y);
  };
}

class PassTable {
  // sort is a column's name, with a leading - for descending, or '' for the report's own order.
  constructor(choose, sort) {
    this.table = byId('passes');
    this.scroller = byId('scroller');
    this.choose = choose;
    this.sort = sort;
    this.rows = [];
    this.scroller.addEventListener('scroll', () => this.draw());
    this.table.addEventListener('keydown', key => this.navigate(key));
  }

  // Shows the columns that this comparison has a use for.
  setColumns(comparison) {
    this.columns = columns.filter(column => !column.when || column.when(comparison));
    this.pivots = this.columns.map(({label}) => label && findPivots(comparison.passes.map(label)));
    this.headers = this.columns.map(column => element(`th.${column.classes}`,
      {scope: 'col', style: column.width && `width: ${column.width}px`},
      element('button', {type: 'button', 'data-sort': column.name, click: () => this.turn(column)},
        element('span.word', {}, column.title(comparison)))));
    this.table.tHead.replaceChildren(element('tr', {'aria-rowindex': 1}, this.headers));
  }

  turn({name, down}) {
    const [first, second] = down ? [`-${name}`, name] : [name, `-${name}`];
    this.sort(this.order === first ? second : first);
  }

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

  // The positions of the first and the last row that are wholly in view.
  inView() {
    const {scrollTop, clientHeight} = this.scroller;
    const bottom = scrollTop + clientHeight - this.table.tHead.offsetHeight;
    return [Math.ceil(scrollTop / ROW_HEIGHT - 0.1), Math.floor(bottom / ROW_HEIGHT + 0.1) - 1];
  }

  // Highlights the chosen pass, and scrolls no further than brings it into view.
  mark(pass) {
    this.chosen = pass;
    const top = this.rows.indexOf(pass) * ROW_HEIGHT;
    const room = this.scroller.clientHeight - this.table.tHead.offsetHeight - ROW_HEIGHT;
    this.scroller.scrollTop = Math.min(top, Math.max(top - room, this.scroller.scrollTop));
    this.table.setAttribute('aria-activedescendant', pass ? `pass-${pass.text.key}` : '');
    this.draw();
  }

  // After a sort or a scroll the chosen pass may be far away. Steps then start from what is seen.
  step(rows) {
    const [first, last] = this.inView();
    const now = this.rows.indexOf(this.chosen);
    const seen = (now >= first && now <= last) || !Number.isFinite(rows);
    const target = Math.min(this.rows.length - 1, seen ? now + rows : first);
    if (this.rows.length) this.choose(this.rows[Math.max(0, target)]);
  }

  navigate(key) {
    const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 2;
    const rows = {PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity}[key.key];
    if (!rows) return;
    key.preventDefault();
    this.step(rows);
  }

  drawRow(pass, position, widths, font) {
    const chosen = pass === this.chosen;
    const cells = this.columns.map(({classes, cell, label}, i) => element(`td.${classes}`,
      {title: label && label(pass)},
      label ? shorten(label(pass), widths[i], font, this.pivots[i].get(label(pass))) : cell(pass)));
    return element(`tr.${chosen ? 'chosen' : ''}`, {
      id: `pass-${pass.text.key}`,
      style: `height: ${ROW_HEIGHT}px`,
      'aria-rowindex': position + 2,
      'aria-selected': String(chosen),
      click: () => this.choose(pass),
    }, cells);
  }

  draw() {
    const {scrollTop, clientHeight} = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const shown = this.rows.slice(first, first + clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
    const widths = this.headers.map(header => header.offsetWidth - CELL_PADDING);
    const {fontSize, fontFamily} = getComputedStyle(this.table);
    const spacer = rows => element('tr',
      {'aria-hidden': true, style: `height: ${Math.max(0, rows) * ROW_HEIGHT}px`});
    this.table.tBodies[0].replaceChildren(
      spacer(first),
      ...shown.map((pass, i) => this.drawRow(pass, first + i, widths, `${fontSize} ${fontFamily}`)),
      spacer(this.rows.length - first - shown.length));
  }
}
