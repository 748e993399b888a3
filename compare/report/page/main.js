// What is chosen, and the wiring between the parts of the page.
/* global report, byId, element, format, verdicts, Scatter, EventTable, showDetail */
/* global showSummary, showCandidates, showWorkloads, showWarnings, showNotes */
'use strict';

const state = {comparison: null, event: null, workload: null, verdicts: new Set()};
const scatter = new Scatter(chooseByHand);
const table = new EventTable(chooseByHand);
const markCandidate = showCandidates(chooseComparison);
let markWorkload = null;
let addressTimer = null;

// Gives every event its workload, and an id that is unique in the report.
function linkEvents() {
  let id = 0;
  for (const comparison of report.comparisons) {
    comparison.events = comparison.workloads.flatMap(workload => workload.events.map(event =>
      ({verdict: 'unmatched', differences: [], ...event, workload, id: id++})));
  }
}

function searchText(event) {
  if (!event.text) {
    const params = event.params.map(id => report.pairs[id].join('='));
    const others = event.differences.map(([key, , b]) => (b === null ? '' : `${key}=${b}`));
    event.text = [event.workload.name, event.title, event.shape, event.kind, event.verdict,
      `#${event.index}`, ...params, ...others].join(' ').toLowerCase();
  }
  return event.text;
}

function choose(event) {
  state.event = event;
  showDetail(event, state.comparison);
  scatter.mark(event);
  table.mark(event);
}

// The address names the event, so that a link leads to it. Browsers limit how often it changes.
function chooseByHand(event) {
  choose(event);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, '', `#show-${event.id}`), 200);
}

function showVerdictCounts(events) {
  for (const button of byId('verdicts').children) {
    const {verdict} = button.dataset;
    const count = events.filter(event => event.verdict === verdict).length;
    button.textContent = `${verdicts[verdict]} ${format.count(count)} ${verdict}`;
    button.setAttribute('aria-pressed', state.verdicts.has(verdict));
    button.hidden = verdict === 'unmatched' && count === 0 && !state.verdicts.has(verdict);
  }
}

function refresh() {
  const all = state.comparison.events;
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = all.filter(event => (!state.workload || event.workload === state.workload) &&
    words.every(word => searchText(event).includes(word)));
  const shown = found.filter(event => !state.verdicts.size || state.verdicts.has(event.verdict));

  showVerdictCounts(found);
  markWorkload(state.workload);
  const part = shown.length < all.length ? `${format.count(shown.length)} of ` : '';
  const place = state.workload ? `, in ${state.workload.name}` : '';
  byId('count').textContent = part + format.count(all.length, 'event') + place;
  byId('reset').hidden = !words.length && !state.workload && !state.verdicts.size;
  scatter.show(shown);
  table.show(shown);
  choose(shown.includes(state.event) ? state.event : table.rows[0]);
}

function clearFilters() {
  byId('search').value = '';
  state.workload = null;
  state.verdicts.clear();
}

function showAll() {
  clearFilters();
  refresh();
}

function chooseComparison(comparison) {
  Object.assign(state, {comparison, workload: null});
  document.title = `${report.alias} → ${comparison.alias} · utc-compare`;
  byId('heading').replaceChildren(element('span.a', {}, report.alias), ' → ',
    element('span.b', {}, comparison.alias), ' ', element('small', {}, 'utc-compare'));
  markCandidate(comparison);
  showSummary(comparison);
  markWorkload = showWorkloads(comparison, workload => {
    state.workload = workload === state.workload ? null : workload;
    refresh();
  });
  table.setColumns(comparison.events);
  refresh();
}

function followAddress() {
  const linked = event => location.hash === `#show-${event.id}`;
  const comparison = report.comparisons.find(({events}) => events.some(linked)) ||
    report.comparisons.find(({rank}) => rank === 1);
  state.event = comparison.events.find(linked);
  clearFilters();
  chooseComparison(comparison);
}

// The charts are drawn for one size and one theme.
function redraw() {
  if (!state.comparison) return;
  scatter.show(table.rows);
  scatter.mark(state.event);
  showDetail(state.event, state.comparison);
  table.draw();
}

function setDark(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  byId('theme').textContent = dark ? 'Light theme' : 'Dark theme';
  redraw();
}

function onKey(key) {
  const search = byId('search');
  const actions = key.target === search
    ? {Escape: showAll, Enter: () => table.table.focus(), ArrowDown: () => table.table.focus()}
    : {Escape: showAll, '/': () => search.focus(), j: () => table.step(1), k: () => table.step(-1)};
  if (key.target === document.body)
    Object.assign(actions, {ArrowDown: actions.j, ArrowUp: actions.k});
  if (!actions[key.key] || key.ctrlKey || key.metaKey || key.altKey) return;
  key.preventDefault();
  actions[key.key]();
}

function listen() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  setDark(system.matches);
  system.addEventListener('change', () => setDark(system.matches));
  byId('theme').addEventListener('click',
    () => setDark(document.documentElement.dataset.theme !== 'dark'));

  byId('verdicts').append(...Object.keys(verdicts).map(verdict => element(`button.${verdict}`, {
    type: 'button',
    'data-verdict': verdict,
    click() {
      if (!state.verdicts.delete(verdict)) state.verdicts.add(verdict);
      refresh();
    },
  })));
  byId('search').addEventListener('input', refresh);
  byId('reset').addEventListener('click', showAll);
  document.addEventListener('keydown', onKey);
  addEventListener('hashchange', followAddress);
  addEventListener('resize', redraw);
}

byId('report').hidden = false;
linkEvents();
listen();
showWarnings();
showNotes();
followAddress();
