// The table of events. Only the rows in view exist, so its length costs nothing.
/* global byId, element, format, verdicts, verdictTag */
/* exported EventTable */
'use strict';

const ROW_HEIGHT = 26;
const SPARE_ROWS = 8;

const sideTime = side => event => (event[side] ? event[side].ns : null);
const decided = event => event.verdict === 'hurt' || event.verdict === 'helped';
const toned = (event, text) => element(`span.${decided(event) ? event.verdict : ''}`, {}, text);
const collator = new Intl.Collator('en', {numeric: true});

// key sorts; a column with `down` starts from its largest value.
const columns = [
  {title: 'Verdict', width: 112, cell: verdictTag,
    key: event => Object.keys(verdicts).indexOf(event.verdict)},
  {title: 'Workload', width: 112, classes: 'optional.muted', key: event => event.workload.name,
    cell: event => event.workload.name, when: events => events.some(
      event => event.workload !== events[0].workload)},
  {title: 'Frame', width: 62, classes: 'number.optional.muted', key: event => event.frame,
    cell: event => event.frame, when: events => events.some(
      event => event.workload.frameModel === 'replay')},
  {title: '#', width: 46, classes: 'number.optional.muted', key: event => event.index,
    cell: event => event.index},
  {title: 'Event', key: event => event.title, cell: event => [
    event.differences.length > 0 && element('span.b', {title: 'Its params differ'}, '≠ '),
    element('span', {title: event.title}, event.title)]},
  ...['a', 'b'].map(side => ({
    title: side.toUpperCase(), width: 76, classes: 'number.optional', down: true,
    key: sideTime(side), cell: event => format.duration(sideTime(side)(event))})),
  {title: 'Delta', width: 82, classes: 'number', down: true, key: event => event.delta,
    cell: event => toned(event, format.delta(event.delta))},
  {title: 'Change', width: 76, classes: 'number', down: true, key: event => event.percent,
    cell: event => toned(event, format.percent(event.percent))},
  {title: 'Interval', width: 122, classes: 'number.extra.muted', down: true,
    key: event => event.low, cell: format.interval},
  {title: 'KS', width: 48, classes: 'number.extra.muted', down: true, key: event => event.ks,
    cell: event => format.statistic(event.ks)},
];

// Until a column is chosen: verdicts first, then by the time gained or lost.
function byImpact(x, y) {
  return decided(y) - decided(x) || Math.abs(y.delta || 0) - Math.abs(x.delta || 0);
}

// Events without a value come last in both directions.
function byColumn({key}, direction) {
  const absent = value => value === null || value === undefined;
  return (first, second) => {
    const [x, y] = [key(first), key(second)];
    if (absent(x) || absent(y)) return absent(x) - absent(y);
    return direction * (typeof x === 'string' ? collator.compare(x, y) : x - y);
  };
}

class EventTable {
  constructor(choose) {
    this.table = byId('events');
    this.scroller = byId('scroller');
    this.choose = choose;
    this.sorted = null;
    this.rows = [];
    this.scroller.addEventListener('scroll', () => this.draw());
    this.table.addEventListener('keydown', key => this.navigate(key));
  }

  // Shows the columns that these events have a use for.
  setColumns(events) {
    this.columns = columns.filter(column => !column.when || column.when(events));
    this.headers = this.columns.map(column => element(`th.${column.classes || ''}`,
      {scope: 'col', style: column.width && `width: ${column.width}px`},
      element('button', {type: 'button', click: () => this.sortBy(column)}, column.title)));
    this.table.tHead.replaceChildren(element('tr', {'aria-rowindex': 1}, this.headers));
  }

  sortBy(column) {
    this.direction = column === this.sorted ? -this.direction : column.down ? -1 : 1;
    this.sorted = column;
    this.show(this.rows);
  }

  show(events) {
    this.rows = [...events].sort(byImpact);
    if (this.sorted) this.rows.sort(byColumn(this.sorted, this.direction));
    this.headers.forEach((header, i) => {
      if (this.columns[i] !== this.sorted) header.removeAttribute('aria-sort');
      else header.setAttribute('aria-sort', this.direction > 0 ? 'ascending' : 'descending');
    });
    this.table.setAttribute('aria-rowcount', this.rows.length + 1);
    this.scroller.scrollTop = 0;
    this.draw();
  }

  // Highlights the chosen event, and scrolls no further than brings it into view.
  mark(event) {
    this.chosen = event;
    const top = this.rows.indexOf(event) * ROW_HEIGHT;
    const room = this.scroller.clientHeight - this.table.tHead.offsetHeight - ROW_HEIGHT;
    this.scroller.scrollTop = Math.min(top, Math.max(top - room, this.scroller.scrollTop));
    this.table.setAttribute('aria-activedescendant', event ? `event-${event.id}` : '');
    this.draw();
  }

  step(rows) {
    const target = Math.min(this.rows.length - 1, this.rows.indexOf(this.chosen) + rows);
    if (this.rows.length) this.choose(this.rows[Math.max(0, target)]);
  }

  navigate(key) {
    const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 2;
    const rows = {
      ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity,
    }[key.key];
    if (!rows) return;
    key.preventDefault();
    this.step(rows);
  }

  drawRow(event, position) {
    const chosen = event === this.chosen;
    return element(`tr.${chosen ? 'chosen' : ''}`, {
      id: `event-${event.id}`,
      style: `height: ${ROW_HEIGHT}px`,
      'aria-rowindex': position + 2,
      'aria-selected': String(chosen),
      click: () => this.choose(event),
    }, this.columns.map(column => element(`td.${column.classes || ''}`, {}, column.cell(event))));
  }

  draw() {
    const {scrollTop, clientHeight} = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const shown = this.rows.slice(first, first + clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
    const spacer = rows => element('tr',
      {'aria-hidden': true, style: `height: ${Math.max(0, rows) * ROW_HEIGHT}px`});
    this.table.tBodies[0].replaceChildren(
      spacer(first),
      ...shown.map((event, i) => this.drawRow(event, first + i)),
      spacer(this.rows.length - first - shown.length));
  }
}
