// What is chosen, and the wiring between the parts of the page.
/* global report, byId, element, format, verdicts, verdictTag, followTheme, cellText */
/* global blockElements, Scatter, PassTable, showDetail, readAddress, writeAddress, flipPicture */
'use strict';

// picked is the pass that the reader chose. Until then the first row stands in for it.
const state = {comparison: null, picked: null, workload: null, verdicts: new Set(), order: ''};
const several = report.comparisons.length > 1;
const scatter = new Scatter(pick);
const table = new PassTable(pick, order => refresh({order}));

// Gives every pass its workload, and its cells by name.
function linkPasses({columns, rows, workloads}) {
  for (const pass of rows) {
    Object.assign(pass, {workload: workloads[pass.workload], text: {}, value: {}, interval: []});
    pass.verdict = pass.verdict || 'inconclusive';
    columns.forEach(({name}, i) => {
      const numbers = Array.isArray(pass.cells[i]) ? pass.cells[i].slice(1) : [];
      pass.text[name] = cellText(pass.cells[i]);
      pass.value[name] = numbers[0];
      if (name === 'interval') pass.interval = numbers;
    });
  }
}

function searchText(pass) {
  const {name, outcome, index, parent, pipelines} = pass.text;
  pass.searched = pass.searched || ['', pass.workload.name, name, pass.verdict, outcome, parent,
    pipelines,
    `key=${pass.id}`, `#${index}`, pass.picture && `picture=${pass.picture}`,
    report.words[pass.words[0]], ''].join(' ').toLowerCase();
  return pass.searched;
}

function showChosen() {
  const pass = table.rows.includes(state.picked) ? state.picked : table.rows[0];
  byId('lost').hidden = true;
  if (pass !== table.chosen) byId('detail').scrollTop = 0;
  showDetail(pass, state.comparison);
  scatter.mark(pass);
  table.mark(pass);
  writeAddress({
    candidate: state.comparison !== firstCandidate() && state.comparison.alias,
    pass: pass && pass === state.picked && pass.id,
    workload: state.workload && state.workload.name,
    verdicts: [...state.verdicts].join(' '),
    search: byId('search').value,
    sort: state.order,
  });
}

function pick(pass) {
  state.picked = pass;
  showChosen();
  table.reveal();
}

function refresh(changes) {
  Object.assign(state, changes);
  // drawCount=3 and #3 are whole words, which drawCount=30 and #30 are not.
  const terms = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean)
    .map(word => (/.=.|^#\d+$/.test(word) ? ` ${word} ` : word));
  const all = state.comparison.rows;
  const found = all.filter(pass => (!state.workload || pass.workload === state.workload) &&
    terms.every(term => searchText(pass).includes(term)));
  const shown = found.filter(pass => !state.verdicts.size || state.verdicts.has(pass.verdict));

  for (const button of byId('verdicts').children) {
    const {verdict} = button.dataset;
    const count = found.filter(pass => pass.verdict === verdict).length;
    button.textContent = `${verdicts[verdict]} ${count} ${verdict}`;
    button.setAttribute('aria-pressed', state.verdicts.has(verdict));
    button.hidden = /added|removed/.test(verdict) && count === 0 && !state.verdicts.has(verdict);
  }
  for (const row of document.querySelectorAll('[data-id]')) {
    const chosen = row.closest('#candidates') ? state.comparison.alias : state.workload?.name;
    row.classList.toggle('chosen', row.dataset.id === chosen);
  }
  byId('count').textContent = (shown.length < all.length ? `${shown.length} of ` : '') +
    format.count(all.length, 'pass') + (state.workload ? `, in ${state.workload.name}` : '');
  byId('reset').hidden = !terms.length && !state.workload && !state.verdicts.size;
  scatter.show(shown);
  table.show(shown, state.order);
  showChosen();
}

function showAll() {
  byId('search').value = '';
  refresh({workload: null, verdicts: new Set()});
}

const findPass = id => state.comparison.rows.find(pass => pass.id === id);
const findWorkload = id => state.comparison.workloads.find(({name}) => name === id);
const findCandidate = id => report.comparisons.find(({alias}) => alias === id);

function firstCandidate() {
  const ranking = report.report.find(({of: noun}) => noun === 'candidate');
  return ranking ? findCandidate(ranking.rows[0].id) : report.comparisons[0];
}

function goTo(pass) {
  if (!table.rows.includes(pass)) showAll();
  pick(pass);
  const {top} = byId('detail').getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.7) byId('detail').scrollIntoView();
}

const links = {
  pass: id => goTo(findPass(id)),
  workload: id =>
    refresh({workload: findWorkload(id) === state.workload ? null : findWorkload(id)}),
  candidate: id => showComparison(findCandidate(id), state.workload?.name, state.picked?.id),
};

// Puts what stands above a document's fold into the box, and returns the rest.
function showDocument(box, blocks, ...before) {
  const fold = blocks.findIndex(({block}) => block === 'fold');
  const tables = blocks.findIndex(({block}) => !/answer|item/.test(block));
  box.replaceChildren(element('div', {}, before, blockElements(blocks.slice(0, tables))),
    element('div', {}, blockElements(blocks.slice(tables, fold), links)));
  const signature = {block: 'aside', text: `Written by utc-compare ${report.version}.`};
  return [...blocks.slice(fold), signature];
}

function showComparison(comparison, workloadName, id) {
  const {alias, verdict, change, pictureDiffers} = comparison;
  const first = comparison.rows.find(pass => pass.differsFirst);
  state.comparison = comparison;
  document.title = `${[report.alias, alias].filter(Boolean).join(' → ')} · utc-compare`;
  byId('heading').replaceChildren(element('span', {}, element('span.a', {}, report.alias),
    alias && [' → ', element('span.b', {}, alias)], ' ', element('small', {}, 'utc-compare')));
  byId('summary').classList.toggle('document', Boolean(alias));
  byId('verdicts').hidden = byId('scatter').hidden = !alias;
  const headline = verdict && element('div.headline', {},
    element(`p.figure.${verdict}`, {}, change, ' ', element('small', {}, 'GPU time')),
    element('span', {}, verdictTag(verdict, verdict, 'span.badge'), ' ', pictureDiffers && element(
      'button.badge.different', {id: 'differs', click: () => first && goTo(first)},
      'picture different')));
  const details = showDocument(byId('summary'), comparison.report || report.report, headline);
  byId('notes').replaceChildren(...blockElements(details, links));
  table.setColumns(comparison);
  refresh({workload: findWorkload(workloadName), picked: findPass(id)});
}

// A link may come from another report, or from an earlier one of the same change.
function followAddress() {
  const [link, fragment] = [readAddress(), location.hash];
  byId('search').value = link.search || '';
  state.verdicts = new Set((link.verdicts || '').split(' ').filter(word => word in verdicts));
  state.order = link.sort || '';
  showComparison(findCandidate(link.candidate) || firstCandidate(), link.workload, link.pass);
  if (state.picked) goTo(state.picked);
  const lost = [
    link.candidate && !findCandidate(link.candidate) && `candidate ${link.candidate}`,
    link.workload && !findWorkload(link.workload) && `workload ${link.workload}`,
    link.pass && !state.picked && `pass ${link.pass}`,
    fragment.length > 1 && !fragment.includes('=') && fragment,
  ].filter(Boolean);
  byId('lost').hidden = lost.length === 0;
  byId('lost').textContent =
    `This report has no ${lost.join(' and no ')}, which the link names. It shows another.`;
  if (lost.length) byId('lost').scrollIntoView({block: 'nearest'});
}

function onKey(key) {
  const search = byId('search');
  const actions = key.target === search
    ? {Escape: showAll, Enter: () => table.table.focus(), ArrowDown: () => table.table.focus()}
    : {Escape: showAll, '/': () => search.focus(), j: () => table.step(1), k: () => table.step(-1),
      f: flipPicture};
  if (key.target.tagName === 'SELECT') return;
  if (!actions[key.key] || key.ctrlKey || key.metaKey || key.altKey) return;
  key.preventDefault();
  actions[key.key]();
}

history.scrollRestoration = 'manual';
report.comparisons.forEach(linkPasses);
byId('left-out').hidden = !report.leftOut;
byId('candidates').hidden = !several;
if (several) showDocument(byId('candidates'), report.report.filter(({block}) => block !== 'aside'));
byId('verdicts').append(...Object.keys(verdicts).map(verdict => element(`button.${verdict}`, {
  type: 'button',
  'data-verdict': verdict,
  click() {
    if (!state.verdicts.delete(verdict)) state.verdicts.add(verdict);
    refresh();
  },
})));
byId('search').addEventListener('input', () => refresh());
byId('reset').addEventListener('click', showAll);
document.addEventListener('keydown', onKey);
addEventListener('hashchange', followAddress);
followTheme(() => {
  if (!state.comparison) return;
  scatter.show(table.rows);
  showChosen();
});
followAddress();
