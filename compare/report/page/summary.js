// The answer, the candidates, the workloads, and what the reader should know about them.
/* global report, byId, element, verdictTag */
/* global figureTable, countIfClipped, sentenceList, showWarnings, showNotes */
/* exported showSummary, showCandidates, showWorkloads */
'use strict';

// It leads to the first pass that differs, if the page has that one.
function pictureBadge({pictureDiffers, passes}, reveal) {
  const first = passes.find(pass => pass.differsFirst);
  return pictureDiffers && element(`${first ? 'button' : 'span'}.badge.different`,
    {id: 'differs', click: () => first && reveal(first)}, 'picture different');
}

function showSummary(comparison, reveal) {
  const {digest, verdict, frameTable} = comparison;
  byId('summary').replaceChildren(element('div', {},
    verdict && element('div.headline', {},
      element(`p.figure.${verdict}`, {}, comparison.change, ' ', element('small', {}, 'GPU time')),
      element('span', {}, verdictTag(verdict, verdict, 'span.badge'), ' ',
        pictureBadge(comparison, reveal))),
    element('p.answer', {}, digest.answer.replace(/(\d) ([nµm]?s\b)/g, '$1\u00a0$2')),
    sentenceList([...digest.facts, comparison.passes.length > 0 && `${comparison.counts}.`]),
    report.missing.length > 0 &&
      countIfClipped(sentenceList(report.missing, 'ul.hurt.missing'), report.missing.length, 'gap'),
    report.filter && element('p.muted', {}, 'Filter: ', element('code', {}, report.filter))));

  byId('frames').hidden = frameTable.rows.length === 0;
  byId('frames').replaceChildren(element('h2', {}, 'Changed in single frames only'),
    figureTable(frameTable, 'event'));
  byId('shaders').hidden = digest.statistics.rows.length === 0;
  byId('shaders').replaceChildren(element('h2', {}, 'Shader statistics that differ'),
    figureTable(digest.statistics, 'statistic'));
  byId('left-out').textContent = report.leftOut;
  showWarnings(digest.warnings);
  showNotes([
    ...digest.setup,
    `A positive change means that ${comparison.alias} is slower. ` +
      `Intervals have ${report.confidence} confidence.`,
    report.mesa && "Verdicts follow the rule of Mesa's script.",
    ...digest.notes,
  ]);
}

function markTarget(box, target) {
  for (const group of box.querySelectorAll('[data-target]')) {
    const chosen = group.dataset.target === String(target);
    group.classList.toggle('chosen', chosen);
    group.querySelector('button').setAttribute('aria-current', chosen);
  }
}

// This and the next return a function that marks one as chosen.
function showCandidates(choose) {
  const box = byId('candidates');
  box.hidden = !report.candidateTable;
  if (report.candidateTable) {
    box.append(element('p.answer', {}, report.digest.answer), sentenceList(report.digest.facts),
      figureTable(report.candidateTable, 'candidate', 'candidate',
        target => choose(report.comparisons[target])));
  }
  return comparison => markTarget(box, report.comparisons.indexOf(comparison));
}

function showWorkloads(comparison, choose) {
  const {workloads, workloadTable, metricTable} = comparison;
  const box = byId('workloads');
  if (!workloadTable) {
    box.replaceChildren(figureTable(metricTable, 'row'));
    return () => {};
  }
  const metrics = element('div');
  box.replaceChildren(
    figureTable(workloadTable, 'workload', 'workload', target => choose(workloads[target])),
    element('details', {id: 'metrics'}, element('summary', {}, 'Frame time and CPU'), metrics));
  let shown;
  return workload => {
    if (workload === shown) return;
    shown = workload;
    const rows = metricTable.rows.filter(({cells}) => !workload || cells[0] === workload.name);
    markTarget(box, workloads.indexOf(workload));
    metrics.replaceChildren(figureTable({...metricTable, rows}, 'row'));
  };
}
