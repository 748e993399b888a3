// The table of passes. It shows a page of them at a time, so its length costs nothing.
/* global byId, element, verdicts, verdictTag, thumbnail */
/* exported PassTable */
'use strict';

const PAGE_ROWS = 100;
const PICTURE_VERDICTS = ['not_captured', 'identical', 'close', 'unstable', 'different'];
const LEFT_TO_DETAIL = /^(parent|verdict_pvalue|evidence|event)$/;
const collator = new Intl.Collator('en', {numeric: true});

// Where a column is more than its cells: how to draw it, and what to sort it by.
const SPECIAL_COLUMNS = {
  outcome: {cell: pass => verdictTag(pass.verdict, pass.text.outcome),
    key: pass => Object.keys(verdicts).indexOf(pass.verdict)},
  picture: {cell: thumbnail, key: pass => PICTURE_VERDICTS.indexOf(pass.picture)},
  name: {cell: ({differs, text: {name, parent}}) =>
    `${differs ? '≠ ' : ''}${name}${parent ? ` in ${parent}` : ''}`},
};

function completeColumn(column) {
  const {name, kind} = column;
  const toned = pass => /^(change|frame_delta)$/.test(name) && /hurt|helped/.test(pass.verdict);
  return {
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
    Object.assign(this, {table: byId('passes'), choose, sort, rows: []});
    this.table.addEventListener('keydown', key => this.navigate(key));
    byId('earlier').addEventListener('click', () => this.turnTo(this.first - PAGE_ROWS));
    byId('later').addEventListener('click', () => this.turnTo(this.first + PAGE_ROWS));
  }

  setColumns({columns, rows}) {
    const shown = columns.filter(({name, kind}) => kind !== 'note' && !LEFT_TO_DETAIL.test(name));
    if (rows.some(pass => Number.isInteger(pass.thumbnail)))
      shown.unshift({name: 'picture', kind: 'number', heading: 'picture'});
    this.columns = shown.map(completeColumn);
    this.headers = this.columns.map(({name, kind, heading}) => {
      const down = kind === 'number' && name !== 'index';
      const [first, second] = down ? [`-${name}`, name] : [name, `-${name}`];
      const click = () => this.sort(this.order === first ? second : first);
      return element(`th.${kind}`, {scope: 'col', 'data-name': name},
        element('button', {type: 'button', 'data-sort': name, click}, heading));
    });
    this.table.tHead.replaceChildren(element('tr', {}, this.headers));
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
    this.turnTo(0);
  }

  turnTo(first) {
    const shown = this.rows.slice(first, first + PAGE_ROWS);
    this.first = first;
    this.table.tBodies[0].replaceChildren(...shown.map(pass =>
      element('tr', {id: `pass-${pass.id}`, click: () => this.choose(pass)}, this.columns.map(
        ({name, kind, cell}) => element(`td.${kind}`, {'data-name': name}, cell(pass))))));
    byId('scroller').scrollTop = 0;
    byId('pages').hidden = this.rows.length <= PAGE_ROWS;
    byId('page').textContent = `${first + 1} to ${first + shown.length}`;
    byId('earlier').disabled = first === 0;
    byId('later').disabled = first + PAGE_ROWS >= this.rows.length;
    this.mark(this.chosen);
  }

  mark(pass) {
    this.chosen = pass;
    this.table.setAttribute('aria-activedescendant', pass ? `pass-${pass.id}` : '');
    [...this.table.tBodies[0].rows].forEach((row, i) => row.setAttribute('aria-selected',
      row.classList.toggle('chosen', this.rows[this.first + i] === pass)));
  }

  // Scrolls the table, and never the page, no further than brings the chosen pass into view.
  reveal() {
    const place = this.rows.indexOf(this.chosen);
    const first = place - place % PAGE_ROWS;
    if (first !== this.first) this.turnTo(first);
    const {offsetTop, offsetHeight} = this.table.tBodies[0].rows[place - first];
    const scroller = byId('scroller');
    scroller.scrollTop = Math.min(offsetTop - this.table.tHead.offsetHeight,
      Math.max(offsetTop + offsetHeight - scroller.clientHeight, scroller.scrollTop));
  }

  // After a sort the chosen pass may be on another page. Steps then start from this one.
  step(rows) {
    const seen = this.table.querySelector('.chosen') || !Number.isFinite(rows);
    const target = seen ? this.rows.indexOf(this.chosen) + rows : this.first;
    if (this.rows.length)
      this.choose(this.rows[Math.max(0, Math.min(this.rows.length - 1, target))]);
  }

  // Only in the table, since everywhere else these keys scroll.
  navigate(key) {
    const steps =
      {ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity};
    if (!steps[key.key]) return;
    key.preventDefault();
    this.step(steps[key.key]);
  }
}
