// All that is known of the chosen pass.
/* global report, byId, element, format, verdictTag */
/* global sidesOf, durationRange, distributionChart, runChart, pictureViewer, figureTable */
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

function heading(pass) {
  const {text} = pass;
  const place = [pass.workload.name, `${text.event} ${pass.index}`,
    text.parent && `in pass ${text.parent}`, !text.name.includes(text.shape) && text.shape];
  const perFrame = `per ${pass.workload.unit}`;
  return [
    element('div.headline', {}, element('h2', {}, text.name),
      verdictTag(pass.verdict, text.outcome, 'span.badge')),
    element('p.muted', {}, place.filter(Boolean).join(' · ')),
    element(`p.figure.${pass.verdict}`, {}, text.change || text.frame_delta, ' ',
      element('small', {}, text.change ? text.interval : perFrame)),
    text.change && element('p.muted', {}, `${text.frame_delta} ${perFrame}`),
    text.note && element('p', {}, text.note),
  ];
}

function chartTitle(title, [a, b]) {
  const legend = element('span.legend', {'aria-hidden': true},
    element('span.a', {}, `${a} A`), '\u2003', element('span.b', {}, `${b} B`));
  return element('h3', {}, title, legend);
}

function charts(pass, width) {
  const sides = sidesOf(pass);
  if (sides.length === 0) return [element('p.muted', {}, 'It has no timed samples.')];
  const range = durationRange(pass, sides);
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
    distributionChart(pass, sides, range, width),
    chartTitle('Run by run', ['○', '●']),
    runChart(pass, sides, range, runs, width),
    element('p', {}, element('small', {}, caveats.filter(Boolean).join(' '))),
  ];
}

function figures(pass, comparison) {
  const {text, workload} = pass;
  const both = (name, spell) => [name, ...['a', 'b'].map(side => (pass[side] ? spell(side) : '–'))];
  const samples = ({count, usedRuns}) => `${count} in ${format.count(usedRuns, 'run')}`;
  return factTable([
    sideNames(comparison),
    pass.a && pass.b && both('Compared', side => text[side]),
    pass.adjusted && ['', 'B is A plus the change, with the shared noise removed'],
    both('Median', side => text[`median_${side}`]),
    both('Mean', side => text[`mean_${side}`]),
    both('Samples', side => samples(pass[side])),
    text.executions && [`Times a ${workload.unit}`, text.executions],
    text.verdict_pvalue && ['p-value', text.verdict_pvalue],
    text.detectable && !text.verdict_pvalue && ['Detectable', text.detectable],
    text.evidence && ['Evidence', text.evidence.replace('frames', 'frames: provisional')],
    ['Method', [
      `${workload.frameModel} frames`,
      workload.matchedBy && `matched by ${workload.matchedBy}`,
      workload.runSummary && `each run by its ${workload.runSummary}`,
    ].filter(Boolean).join(', ')],
    ['Key', text.key],
  ]);
}

function runValues(pass, comparison) {
  if (!pass.a || !pass.b) return null;
  const runs = Math.max(pass.a.runNs.length, pass.b.runNs.length);
  const rows = Array.from({length: runs}, (_, run) =>
    [`Run ${run}`, format.duration(pass.a.runNs[run]), format.duration(pass.b.runNs[run])]);
  return runs > 1 && [element('h3', {}, 'Value of each run'),
    element('div', {id: 'runs'}, factTable([sideNames(comparison), ...rows]))];
}

function paramLists(pass, comparison) {
  const spell = value => (value === null ? '(absent)' : value || '(empty)');
  const differing = new Set(pass.differences.map(([key]) => key));
  const shared = pass.params.map(id => report.pairs[id]).filter(([key]) => !differing.has(key));
  return [
    differing.size > 0 && [element('h3', {}, 'Params that differ'), factTable([
      sideNames(comparison), ...pass.differences.map(([key, a, b]) => [key, spell(a), spell(b)]),
    ])],
    shared.length > 0 && [element('h3', {}, 'Params'),
      factTable(shared.map(([key, value]) => [key, spell(value)]))],
  ];
}

function diffLine(line) {
  return element(`div.${{'+': 'helped', '-': 'hurt', '@': 'muted'}[line[0]] || ''}`, {}, line);
}

// As utc-compare explain prints it.
function section({title, rows = [], sentences = [], files = [], diff, table}, comparison) {
  return [
    element('h3', {}, title),
    rows.length > 0 &&
      element('div.amounts', {}, factTable([[...sideNames(comparison), ''], ...rows])),
    sentences.map(text => element('p', {}, text)),
    files.map(text => element('p.muted', {}, element('code', {}, text))),
    diff && element('pre', {tabindex: 0}, diff.map(diffLine)),
    table && figureTable(table, 'draw'),
  ];
}

function sections(pass, comparison) {
  if (pass.sections === null) {
    return [element('h3', {}, 'Work and pipelines'), element('p.muted', {},
      'Left out, to bound the size of the page. Run ',
      element('code', {}, `utc-compare explain ${pass.text.key}`))];
  }
  return (pass.sections || []).map(place => section(report.sections[place], comparison));
}

function showDetail(pass, comparison) {
  const card = byId('detail');
  const width = card.firstElementChild.clientWidth;
  if (!pass) {
    card.replaceChildren(element('p.muted', {}, 'No pass to show.'));
    return;
  }
  const [pictures, drawPictures] = pictureViewer(pass, comparison);
  card.replaceChildren(element('div', {}, heading(pass), pictures, charts(pass, width),
    figures(pass, comparison), sections(pass, comparison), paramLists(pass, comparison),
    runValues(pass, comparison)));
  drawPictures();
}
