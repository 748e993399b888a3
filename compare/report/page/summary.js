// The answer, the candidates, the workloads, and what the reader should know about them.
/* global report, byId, element, svgElement, format, directionOf, makeScale */
/* exported showSummary, showCandidates, showWorkloads, showWarnings, showNotes */
'use strict';

function gateBadge(comparison) {
  const tone = {passed: 'helped', failed: 'hurt', incomplete: 'b'}[comparison.gate];
  return element(`span.badge.${tone}`, {title: `Limit: ${report.limits}`}, comparison.gate);
}

function driverLine(comparison, side) {
  const drivers = new Set(comparison.workloads.map(workload => workload.drivers[side]));
  drivers.delete('');
  const name = element(`strong.${'ab'[side]}`, {},
    `${'AB'[side]}: ${side ? comparison.alias : report.alias}`);
  return element('p', {}, name, ' ', element('small', {}, [...drivers].join('; ')));
}

function showSummary(comparison) {
  const {total} = comparison;
  const failures = comparison.workloads.filter(workload => workload.error).length;
  const provisional = total.events > 0 && total.evidence === 'frames';
  const figure = element(`p.figure.${directionOf(total)}`, {},
    format.percent(total.events ? total.percent : null), ' ',
    element('small', {}, 'GPU time'));

  byId('summary').replaceChildren(...[
    element('div.headline', {}, figure,
      provisional && element('span.badge.b', {}, 'provisional')),
    element('p', {}, comparison.answer.replace(/(\d) ([nµm]?s\b)/g, '$1\u00a0$2')),
    failures > 0 && element('p.hurt', {},
      `${format.count(failures, 'workload')} could not be compared, so the total is partial.`),
    driverLine(comparison, 0),
    driverLine(comparison, 1),
    total.events > 0 && element('p.muted', {}, comparison.evidence, ' ', comparison.sensitivity),
    report.filter && element('p.muted', {}, 'Filter: ', element('code', {}, report.filter)),
    report.gated && element('p', {}, `Gate (${report.limits}): `, gateBadge(comparison)),
  ].filter(Boolean));
}

// The estimate as a dot and its interval as a line, on a scale that the rows share.
function intervalBar(total, reach) {
  const x = makeScale([-reach, reach], [5, 95]);
  return svgElement(`svg.${directionOf(total) || 'same'}`,
    {width: 100, height: 22, 'aria-hidden': true},
    svgElement('line.grid', {x1: x(0), x2: x(0), y1: 0, y2: 22}),
    total.low !== null && total.high !== null &&
      svgElement('line.stroke', {x1: x(total.low), x2: x(total.high), y1: 11, y2: 11}),
    total.percent !== null && svgElement('circle.dot', {cx: x(total.percent), cy: 11, r: 3.5}));
}

function totalCells(total, reach) {
  const tally = verdict => element(`td.number.${total[verdict] ? verdict : 'muted'}`, {},
    format.count(total[verdict]));
  return [
    element('td.number.optional', {}, format.duration(total.a)),
    element('td.number.optional', {}, format.duration(total.b)),
    element(`td.number.${directionOf(total)}`, {}, format.percent(total.percent)),
    element('td.number.muted.optional', {}, format.interval(total)),
    element('td.extra', {}, intervalBar(total, reach)),
    tally('hurt'),
    tally('helped'),
  ];
}

// rows are {name, total, error, last, choose}. Returns a function that marks one as chosen.
function showTotals(id, rows, firstTitle, lastTitle) {
  const reach = rows.reduce((most, {total}) => Math.max(
    most, Math.abs(total.low), Math.abs(total.high), Math.abs(total.percent)), 1);
  const titles = [
    ['', firstTitle], ['number.optional', 'A'], ['number.optional', 'B'], ['number', 'Change'],
    ['number.optional', `${report.confidence} interval`], ['extra', ''], ['number', 'Hurt'],
    ['number', 'Helped'], ...(lastTitle ? [['', lastTitle]] : []),
  ];
  const lines = rows.map(row => element('tr', {},
    element('td', {title: row.name},
      element('button.link', {type: 'button', click: row.choose}, row.name)),
    row.error || !row.total.events
      ? element(`td.failed.${row.error ? 'hurt' : 'muted'}`, {colspan: 7},
        row.error ? `Not compared: ${row.error}` : 'No matched events')
      : totalCells(row.total, reach),
    row.last && element('td', {}, row.last)));

  byId(id).replaceChildren(element('div.totals', {}, element('table', {},
    element('thead', {}, element('tr', {},
      titles.map(([classes, title]) => element(`th.${classes}`, {scope: 'col'}, title)))),
    element('tbody', {}, lines))));
  return chosen => lines.forEach((line, i) => {
    line.classList.toggle('chosen', rows[i].item === chosen);
    line.querySelector('button').setAttribute('aria-current', rows[i].item === chosen);
  });
}

function showCandidates(choose) {
  byId('candidates').hidden = report.comparisons.length < 2;
  const rows = [...report.comparisons].sort((x, y) => x.rank - y.rank).map(item => ({
    item,
    name: `${item.rank}. ${item.alias}`,
    total: item.total,
    last: gateBadge(item),
    choose: () => choose(item),
  }));
  return showTotals('candidates', rows, 'Candidate', `Limit: ${report.limits}`);
}

// Those that failed come first, where they cannot scroll out of sight; then by time gained or lost.
function showWorkloads(comparison, choose) {
  const rows = [...comparison.workloads]
    .sort((x, y) => Boolean(y.error) - Boolean(x.error) ||
      Math.abs(y.total.delta) - Math.abs(x.total.delta))
    .map(item => ({...item, item, choose: () => choose(item)}));
  return showTotals('workloads', rows, 'Workload');
}

function sentenceList(sentences) {
  return element('ul', {}, sentences.filter(Boolean).map(text => element('li', {}, text)));
}

function showWarnings() {
  const box = byId('warnings');
  box.hidden = report.warnings.length === 0;
  box.open = report.warnings.length <= 3;
  box.replaceChildren(element('summary', {}, format.count(report.warnings.length, 'warning')),
    sentenceList(report.warnings));
}

function showNotes() {
  byId('notes').replaceChildren(element('h2', {}, 'Notes'), sentenceList([
    'A positive change means that B is slower.',
    report.mesa ? "Verdicts follow the rule of Mesa's script." : report.marginText,
    ...report.notes,
    `Written by utc-compare ${report.version}.`,
  ]));
}
