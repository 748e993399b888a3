// All that is known of the chosen event.
/* global report, byId, element, format, verdictTag */
/* global sidesOf, durationRange, distributionChart, runChart */
/* exported showDetail */
'use strict';

function factTable(rows) {
  return element('table.facts', {}, rows.filter(Boolean).map(([name, ...values]) =>
    element('tr', {}, element('th', {scope: 'row'}, name),
      values.map(value => element('td', {colspan: values.length === 1 && 2}, value)))));
}

function sideNames(comparison) {
  return ['', element('strong.a', {}, report.alias), element('strong.b', {}, comparison.alias)];
}

function heading(event) {
  const {workload} = event;
  const frame = workload.frameModel === 'repeated' ? '' : ` of frame ${event.frame}`;
  const place = [workload.name, `${event.kind} ${event.index}${frame}`, event.shape];
  const matched = event.verdict !== 'unmatched';
  return [
    element('div.headline', {}, element('h2', {}, event.title), verdictTag(event, 'span.badge')),
    element('p.muted', {}, place.filter(Boolean).join(' · ')),
    matched && element(`p.figure.${event.verdict}`, {}, format.percent(event.percent), ' ',
      element('small', {}, event.low !== null && `${format.interval(event)} `,
        format.delta(event.delta))),
  ];
}

function chartTitle(title, [a, b]) {
  const legend = element('span.legend', {'aria-hidden': true},
    element('span.a', {}, `${a} A`), '\u2003', element('span.b', {}, `${b} B`));
  return element('h3', {}, title, legend);
}

function charts(event, width) {
  const sides = sidesOf(event);
  if (sides.length === 0) return [element('p.muted', {}, 'It has no timed samples.')];
  const range = durationRange(event, sides);
  const allRuns = Math.max(...sides.map(side => side.runs));
  const runs = Math.min(allRuns, report.points);
  const caveats = [
    sides.some(({sorted, count}) => sorted.length < count) &&
      `The charts draw ${report.points} evenly ranked samples a side; the figures use them all.`,
    sides.some(({sorted}) => sorted[0] < range[0] || sorted[sorted.length - 1] > range[1]) &&
      'Far outliers are drawn at the edge.',
    runs < allRuns && `Only the first ${runs} runs are drawn.`,
  ];
  return [
    chartTitle('Distributions', ['╌', '━']),
    distributionChart(event, sides, range, width),
    chartTitle('Run by run', ['○', '●']),
    runChart(event, sides, range, runs, width),
    element('p', {}, element('small', {}, caveats.filter(Boolean).join(' '))),
  ];
}

function figures(event, comparison) {
  const both = (name, spell) =>
    [name, ...[event.a, event.b].map(side => (side ? spell(side) : '–'))];
  const {workload} = event;
  const matched = event.verdict !== 'unmatched';
  return factTable([
    sideNames(comparison),
    matched && both('Compared', side => format.duration(side.ns)),
    event.adjusted && ['', 'B is A plus the change, with the shared noise removed'],
    both('Median', side => format.duration(side.median)),
    matched && both('Mean', side => format.duration(side.mean)),
    both('Samples', side => `${format.count(side.count)} in ${format.count(side.runs, 'run')}`),
    matched && ['KS test', `D ${format.statistic(event.ks)}, p ${format.pvalue(event.ksP)}`],
    Number.isFinite(event.runP) && ['Between runs', `p ${format.pvalue(event.runP)}, corrected`],
    Number.isFinite(event.detectable) && ['Detectable', `±${event.detectable.toPrecision(2)}%`],
    matched && ['Evidence', event.evidence === 'frames' ? 'frames: provisional' : event.evidence],
    matched && ['Method', [
      `${workload.frameModel} frames`,
      workload.matchedBy && `matched by ${workload.matchedBy}`,
      workload.runSummary && `each run by its ${workload.runSummary}`,
    ].filter(Boolean).join(', ')],
  ]);
}

function runValues(event, comparison) {
  if (event.verdict === 'unmatched') return null;
  const runs = Math.max(event.a.runNs.length, event.b.runNs.length);
  const rows = Array.from({length: runs}, (_, run) =>
    [`Run ${run}`, format.duration(event.a.runNs[run]), format.duration(event.b.runNs[run])]);
  return runs > 1 && [element('h3', {}, 'Value of each run'),
    element('div', {id: 'runs'}, factTable([sideNames(comparison), ...rows]))];
}

function paramLists(event, comparison) {
  const spell = value => (value === null ? '(absent)' : value || '(empty)');
  const differing = new Set(event.differences.map(([key]) => key));
  const shared = event.params.map(id => report.pairs[id]).filter(([key]) => !differing.has(key));
  return [
    differing.size > 0 && [element('h3', {}, 'Params that differ'), factTable([
      sideNames(comparison), ...event.differences.map(([key, a, b]) => [key, spell(a), spell(b)]),
    ])],
    shared.length > 0 && [element('h3', {}, 'Params'),
      factTable(shared.map(([key, value]) => [key, spell(value)]))],
  ];
}

function showDetail(event, comparison) {
  const card = byId('detail');
  const width = card.firstElementChild.clientWidth;
  card.replaceChildren(event
    ? element('div', {}, heading(event), charts(event, width), figures(event, comparison),
      paramLists(event, comparison), runValues(event, comparison))
    : element('p.muted', {}, 'No event to show.'));
}
