// The chosen pass: its pictures and charts, within what utc-compare explain prints of it.
/* global report, byId, element, verdictTag, blockElements, pictureViewer, passCharts */
/* exported showDetail */
'use strict';

function showDetail(pass, comparison) {
  const card = byId('detail');
  const width = card.firstElementChild.clientWidth;
  if (!pass) {
    card.replaceChildren(element('p.muted', {}, 'No pass to show.'));
    return;
  }
  const blocks = pass.detail ? pass.detail.map(place => report.details[place]) : [{
    block: 'aside', text: `The page has no room for more. Run utc-compare explain ${pass.id}`}];
  const sections = Math.max(0, blocks.findIndex(({block}) => block === 'heading'));
  const [pictures, drawPictures] = pictureViewer(pass, comparison);
  card.replaceChildren(element('div', {},
    element('div.headline', {}, element('h2', {}, pass.text.name),
      comparison.alias && verdictTag(pass.verdict, pass.text.outcome, 'span.badge')),
    blockElements(blocks.slice(0, sections)), pictures,
    passCharts(pass, [report.alias, comparison.alias], width),
    blockElements(blocks.slice(sections))));
  drawPictures();
}
