// Elements and numbers. Text reaches the page only as text nodes, never as markup.
/* exported report, byId, element, svgElement, format, verdicts, verdictTag, directionOf */
'use strict';

const byId = id => document.getElementById(id);
const report = JSON.parse(byId('data').textContent);

// An attribute that is a function becomes a listener. Null and false are left out everywhere.
function fill(node, attributes, children) {
  const given = value => value !== null && value !== undefined && value !== false;
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (given(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(given)) node.append(child);
  return node;
}

// name is a tag with any classes: 'td.number.muted'.
function build(create, name, attributes, children) {
  const [tag, ...classes] = name.split('.');
  const node = fill(create(tag), attributes, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

function element(name, attributes = {}, ...children) {
  return build(tag => document.createElement(tag), name, attributes, children);
}

function svgElement(name, attributes = {}, ...children) {
  const create = tag => document.createElementNS('http://www.w3.org/2000/svg', tag);
  return build(create, name, attributes, children);
}

// These spell numbers as the terminal report does, and give a dash for one that is not known.
const format = (() => {
  const known = spell => (value, ...rest) => (Number.isFinite(value) ? spell(value, ...rest) : '–');
  const sign = value => (value < 0 ? '−' : '+');

  function time(ns, digits = 4) {
    const units = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']];
    const rounded = Number(Math.abs(ns).toPrecision(digits));
    const unit = units.find(([size]) => rounded >= size);
    if (!unit) return `${Math.round(Math.abs(ns))} ns`;
    const scaled = rounded / unit[0];
    return `${scaled >= 10 ** digits ? scaled : scaled.toPrecision(digits)} ${unit[1]}`;
  }

  function signed(percent) {
    const size = Math.abs(percent);
    return sign(percent) + size.toFixed(size !== 0 && size < 0.095 ? 2 : size < 999.95 ? 1 : 0);
  }

  return {
    duration: known(time),
    delta: known(ns => (ns === 0 ? '0 ns' : sign(ns) + time(ns, 3))),
    percent: known(percent => `${signed(percent)}%`),
    interval: ({low, high}) =>
      (Number.isFinite(low) && Number.isFinite(high) ? `[${signed(low)}, ${signed(high)}]` : '–'),
    statistic: known(value => value.toFixed(2)),
    pvalue: known(p => (p < 1e-99 ? '<1e-99' : p < 0.001 ? p.toExponential(0) : p.toFixed(3))),
    count: (count, noun) =>
      count.toLocaleString('en') + (noun ? ` ${noun}${count === 1 ? '' : 's'}` : ''),
  };
})();

// In order of interest. The marks are the chart's, so colour is never the only signal.
const verdicts = {hurt: '◆', helped: '●', inconclusive: '○', same: '▪', unmatched: '◐'};

function verdictTag(event, name = 'span') {
  const word = event.verdict === 'unmatched' ? `only in ${event.a ? 'A' : 'B'}` : event.verdict;
  return element(`${name}.${event.verdict}`, {}, `${verdicts[event.verdict]} ${word}`);
}

// A total takes a colour only where its whole interval lies on one side of zero.
function directionOf({low, high}) {
  return low > 0 ? 'hurt' : high < 0 ? 'helped' : '';
}
