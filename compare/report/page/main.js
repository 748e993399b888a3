// What is chosen, and the wiring between the parts of the page.
/* global report, byId, element, format, verdicts, followTheme, Scatter, PassTable, showDetail */
/* global showSummary, showCandidates, showWorkloads, readAddress, writeAddress, flipPicture */
'use strict';

const state = {comparison: null, pass: null, workload: null, verdicts: new Set(), order: ''};
const scatter = new Scatter(choose);
const table = new PassTable(choose, sort);
const markCandidate = showCandidates(switchTo);
let markWorkload = null;

// Gives every pass its workload, and its texts by name.
function linkPasses() {
  for (const {passes, workloads} of report.comparisons) {
    for (const pass of passes) {
      pass.workload = workloads[pass.workload];
      pass.differences = pass.differences || [];
      pass.text = {};
      report.passTexts.forEach((name, i) => { pass.text[name] = pass.texts[i]; });
    }
  }
}

function searchText(pass) {
  if (!pass.words) {
    const {name, shape, event, outcome, key} = pass.text;
    const params = pass.params.map(id => report.pairs[id].join('='));
    const others = pass.differences.map(([param, , b]) => (b === null ? '' : `${param}=${b}`));
    pass.words = ['', pass.workload.name, name, shape, event, pass.verdict, outcome, `key=${key}`,
      `#${pass.index}`, pass.picture && `picture=${pass.picture}`, pass.text.parent, ...params,
      ...others, ''].join(' ').toLowerCase();
  }
  return pass.words;
}

// drawCount=3 and #3 are whole words, which drawCount=30 and #30 are not.
function searchTerms() {
  return byId('search').value.toLowerCase().split(/\s+/).filter(Boolean)
    .map(word => (/.=.|^#\d+$/.test(word) ? ` ${word} ` : word));
}

function nameScreen() {
  writeAddress({
    candidate: report.comparisons.length > 1 && state.comparison.alias,
    pass: state.pass && state.pass.text.key,
    workload: state.workload && state.workload.name,
    verdicts: [...state.verdicts].join(' '),
    search: byId('search').value,
    sort: state.order,
  });
}

function choose(pass) {
  const isNew = pass !== state.pass;
  state.pass = pass;
  byId('lost').hidden = true;
  showDetail(pass, state.comparison);
  if (isNew) byId('detail').scrollTop = 0;
  scatter.mark(pass);
  table.mark(pass);
  nameScreen();
}

function sort(order) {
  state.order = order;
  table.show(state.shown, order);
  nameScreen();
}

function showVerdictCounts(passes) {
  for (const button of byId('verdicts').children) {
    const {verdict} = button.dataset;
    const count = passes.filter(pass => pass.verdict === verdict).length;
    button.textContent = `${verdicts[verdict]} ${count} ${verdict}`;
    button.setAttribute('aria-pressed', state.verdicts.has(verdict));
    button.hidden = /added|removed/.test(verdict) && count === 0 && !state.verdicts.has(verdict);
  }
}

// Stays on the pass with this key if the filters keep it.
function refresh(key = state.pass && state.pass.text.key) {
  const all = state.comparison.passes;
  const terms = searchTerms();
  const found = all.filter(pass => (!state.workload || pass.workload === state.workload) &&
    terms.every(term => searchText(pass).includes(term)));
  state.shown = found.filter(pass => !state.verdicts.size || state.verdicts.has(pass.verdict));

  showVerdictCounts(found);
  markWorkload(state.workload);
  const part = state.shown.length < all.length ? `${state.shown.length} of ` : '';
  const place = state.workload ? `, in ${state.workload.name}` : '';
  byId('count').textContent = part + format.count(all.length, 'pass') + place;
  byId('reset').hidden = !terms.length && !state.workload && !state.verdicts.size;
  scatter.show(state.shown);
  table.show(state.shown, state.order);
  choose(state.shown.find(pass => pass.text.key === key) || table.rows[0]);
}

function showAll() {
  byId('search').value = '';
  state.workload = null;
  state.verdicts.clear();
  refresh();
}

function reveal(pass) {
  state.pass = pass;
  showAll();
  byId('detail').scrollIntoView({block: 'nearest'});
}

function showComparison(comparison, workloadName, key) {
  state.comparison = comparison;
  state.workload = comparison.workloads.find(({name}) => name === workloadName) || null;
  document.title = `${report.alias} → ${comparison.alias} · utc-compare`;
  byId('heading').replaceChildren(element('span.a', {}, report.alias), ' → ',
    element('span.b', {}, comparison.alias), ' ', element('small', {}, 'utc-compare'));
  markCandidate(comparison);
  showSummary(comparison, reveal);
  markWorkload = showWorkloads(comparison, workload => {
    state.workload = workload === state.workload ? null : workload;
    refresh();
  });
  table.setColumns(comparison);
  refresh(key);
}

function switchTo(comparison) {
  showComparison(comparison, state.workload && state.workload.name);
}

// A link may come from another report, or from an earlier one of the same change.
function sayWhatIsLost(link, fragment) {
  const lost = [
    link.candidate && link.candidate !== state.comparison.alias && `candidate ${link.candidate}`,
    link.workload && !state.workload && `workload ${link.workload}`,
    link.pass && !(state.pass && state.pass.text.key === link.pass) && `pass ${link.pass}`,
    fragment.length > 1 && !fragment.includes('=') && fragment,
  ].filter(Boolean);
  byId('lost').hidden = lost.length === 0;
  byId('lost').textContent =
    `This report has no ${lost.join(' and no ')}, which the link names. It shows another.`;
  return lost.length > 0;
}

function followAddress() {
  const [link, fragment] = [readAddress(), location.hash];
  const comparison = report.comparisons.find(({alias}) => alias === link.candidate) ||
    report.comparisons.find(({rank}) => rank === 1);
  byId('search').value = link.search || '';
  state.verdicts = new Set(Object.keys(verdicts).filter(verdict =>
    (link.verdicts || '').split(' ').includes(verdict)));
  state.order = link.sort || '';
  showComparison(comparison, link.workload, link.pass || null);
  const target = comparison.passes.find(pass => pass.text.key === link.pass);
  if (target && target !== state.pass) {
    state.pass = target;
    showAll();
  }

  const lost = sayWhatIsLost(link, fragment);
  const box = lost ? byId('lost') : target && byId('detail');
  const {top} = box ? box.getBoundingClientRect() : {top: 0};
  if (top < 0 || top > innerHeight * 0.7) box.scrollIntoView();
}

function redraw() {
  if (!state.comparison) return;
  scatter.show(state.shown);
  scatter.mark(state.pass);
  showDetail(state.pass, state.comparison);
  table.draw();
}

function onKey(key) {
  const search = byId('search');
  const [down, up] = [() => table.step(1), () => table.step(-1)];
  const actions = key.target === search
    ? {Escape: showAll, Enter: () => table.table.focus(), ArrowDown: () => table.table.focus()}
    : {Escape: showAll, '/': () => search.focus(), j: down, k: up, ArrowDown: down, ArrowUp: up,
      f: flipPicture};
  if (key.target.tagName === 'SELECT') return;
  if (!actions[key.key] || key.ctrlKey || key.metaKey || key.altKey) return;
  key.preventDefault();
  actions[key.key]();
}

function listen() {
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
}

history.scrollRestoration = 'manual';
linkPasses();
followTheme(redraw);
listen();
followAddress();
