// Elements and numbers. Text reaches the page only as text nodes, never as markup.
/* exported report, byId, element, svgElement, format, verdicts, verdictTag, followTheme */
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

// For axes and counts. Every figure of the report comes as text, as the terminal has it.
const format = {
  duration(ns, digits = 4) {
    if (!Number.isFinite(ns)) return '–';
    const units = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']];
    const rounded = Number(ns.toPrecision(digits));
    const unit = units.find(([size]) => rounded >= size);
    if (!unit) return `${Math.round(ns)} ns`;
    const scaled = rounded / unit[0];
    return `${scaled >= 10 ** digits ? scaled : scaled.toPrecision(digits)} ${unit[1]}`;
  },
  count(count, noun) {
    const plural = count === 1 ? '' : /s$/.test(noun) ? 'es' : 's';
    return noun ? `${count} ${noun}${plural}` : String(count);
  },
};

// In order of interest. The marks are the chart's, so colour is never the only signal.
const verdicts = {hurt: '◆', helped: '●', added: '+', removed: '−', inconclusive: '○', same: '▪'};

function verdictTag(verdict, words = verdict, name = 'span') {
  return element(`${name}.${verdict}`, {}, `${verdicts[verdict]} ${words}`);
}

// The theme is the system's until the button is pressed. Charts are drawn for one theme and size.
function followTheme(redraw) {
  function setDark(dark) {
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
    byId('theme').textContent = dark ? 'Light theme' : 'Dark theme';
    redraw();
  }
  const system = matchMedia('(prefers-color-scheme: dark)');
  system.addEventListener('change', () => setDark(system.matches));
  byId('theme').addEventListener('click',
    () => setDark(document.documentElement.dataset.theme !== 'dark'));
  addEventListener('resize', redraw);
  byId('report').hidden = false;
  setDark(system.matches);
}
