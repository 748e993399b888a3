// A pass's pictures: A, B and their difference, to flip between and to zoom into.
/* global report, byId, element */
/* exported thumbnail, pictureViewer, flipPicture */
'use strict';

const [IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE] = [0, 1, 2];
const MOST_MAGNIFIED = 32;
// The worst part of a picture is shown with this many of its pixels across.
const WORST_PART_WIDTH = 64;

// Kept while the page is redrawn. The image that is shown also stays from one pass to the next.
const viewer = {pass: null, view: 0, image: IMAGE_B, zoom: 1, middle: [0.5, 0.5],
  enlarged: false, update: null};

const source = place => `data:image/png;base64,${report.images[place]}`;

function thumbnail({thumbnail: place, picture}) {
  const image = report.pictures[place]?.images[0];
  return Number.isInteger(image) && element(`img.thumbnail.${picture}`,
    {src: source(image), alt: `picture: ${picture}`, title: `picture: ${picture}`});
}

function flipPicture() {
  viewer.image = viewer.image === IMAGE_A ? IMAGE_B : IMAGE_A;
  if (viewer.update) viewer.update();
}

// An image's own size, and how many pixels across each of its pixels stands for.
const sideOf = (view, image) => view.sides[image === IMAGE_B ? 1 : 0];
// The stage holds either side, so a smaller one is not stretched.
const stageSize = view =>
  [0, 1].map(i => Math.max(...view.sides.map(side => side ? side.size[i] : 0)));
const holds = (area, [x, y]) =>
  area && x >= area[0] && y >= area[1] && x < area[0] + area[2] && y < area[1] + area[3];

// A shrunk picture is drawn smooth, so as not to be taken for pixels. Its worst part lies over it.
function layers(view, image) {
  const {size, step} = sideOf(view, image);
  const layer = (selector, place, area) => {
    const [left, top, width, height] = area.map((value, i) => 100 * value / stageSize(view)[i % 2]);
    return element(selector, {src: source(place), alt: '', draggable: 'false',
      style: `left: ${left}%; top: ${top}%; width: ${width}%; height: ${height}%`});
  };
  return [layer(step > 1 ? 'img.shrunk' : 'img', view.images[image], [0, 0, ...size]),
    view.part && layer('img.part', view.images[3 + image], view.part)].filter(Boolean);
}

const decoded = new Map();

// Red, green and blue of one pixel of an image in the page.
async function colourAt(place, [x, y]) {
  if (!decoded.has(place)) decoded.set(place, element('img', {src: source(place)}));
  await decoded.get(place).decode();
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  canvas.drawImage(decoded.get(place), -x, -y);
  return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(' ');
}

async function valuesAt(view, image, point) {
  const {size, step, asStored} = view.sides[image];
  const area = view.values && view.values[2];
  if (!holds([0, 0, ...size], point)) return 'outside its picture';
  if (holds(area, point)) {
    return view.values[image].split(';')[(point[1] - area[1]) * area[2] + point[0] - area[0]];
  }
  const inPart = holds(view.part, point);
  if (step > 1 && !inPart) return 'not in this page';
  const colour = await (inPart
    ? colourAt(view.images[3 + image], point.map((value, i) => value - view.part[i]))
    : colourAt(view.images[image], point));
  return asStored ? colour : `shown as ${colour}`;
}

async function readOut(view, point, names) {
  const readings = await Promise.all([IMAGE_A, IMAGE_B].filter(image => view.sides[image]).map(
    async image => `${names[image]}: ${await valuesAt(view, image, point)}`));
  if (byId('pixel')) byId('pixel').textContent = [`At ${point.join(',')}`, ...readings].join(' · ');
}

function zoomTo(view, zoom, middle = viewer.middle) {
  const frame = byId('stage').parentElement;
  const [width, height] = stageSize(view);
  const most = MOST_MAGNIFIED * Math.max(width / frame.clientWidth, height / frame.clientHeight);
  Object.assign(viewer, {zoom: Math.max(1, Math.min(zoom, most)), middle});
  viewer.update();
}

function enlarge(enlarged) {
  viewer.enlarged = enlarged;
  viewer.update();
}

// A click zooms in there, and a drag moves the picture. The window scrolls as any other does.
function pictureWindow(view, names) {
  let dragged = 0;
  function shareAt({clientX, clientY}) {
    const {x, y, width, height} = stage.getBoundingClientRect();
    return [(clientX - x) / width, (clientY - y) / height];
  }
  const point = event =>
    readOut(view, shareAt(event).map((share, i) => Math.floor(share * stageSize(view)[i])), names);
  const stage = element('div', {
    id: 'stage',
    pointerdown(event) {
      dragged = 0;
      point(event);
    },
    pointermove(event) {
      const {buttons, movementX, movementY, pointerType} = event;
      point(event);
      if (!buttons || pointerType !== 'mouse') return;
      dragged += Math.abs(movementX) + Math.abs(movementY);
      stage.parentElement.scrollBy(-movementX, -movementY);
    },
    click(event) { if (dragged < 4) zoomTo(view, viewer.zoom * 2, shareAt(event)); },
  });
  const frame = element('div.window', {
    tabindex: 0,
    style: `aspect-ratio: ${stageSize(view).join(' / ')}`,
    scroll() {
      viewer.middle = [(frame.scrollLeft + frame.clientWidth / 2) / stage.offsetWidth,
        (frame.scrollTop + frame.clientHeight / 2) / stage.offsetHeight];
    },
  }, stage);
  return frame;
}

function fitStage(view, frame) {
  const [width, height] = stageSize(view);
  const fit = Math.min(frame.clientWidth / width, frame.clientHeight / height);
  const stage = frame.firstElementChild;
  stage.style.width = `${Math.floor(width * fit * viewer.zoom)}px`;
  stage.style.height = `${Math.floor(height * fit * viewer.zoom)}px`;
  stage.classList.toggle('magnified', fit * viewer.zoom >= 1);
  frame.scrollTo(viewer.middle[0] * stage.offsetWidth - frame.clientWidth / 2,
    viewer.middle[1] * stage.offsetHeight - frame.clientHeight / 2);
  return fit * viewer.zoom;
}

function tools(view, scale, names) {
  const tool = (id, text, label, click) =>
    element('button', {type: 'button', id, 'aria-label': label, title: label, click}, text);
  function worst() {
    zoomTo(view, stageSize(view)[0] / WORST_PART_WIDTH,
      view.worst.map((value, i) => (value + 0.5) / stageSize(view)[i]));
    readOut(view, view.worst, names);
  }
  return element('div.toolbar', {},
    names[IMAGE_B] && tool('flip', 'Flip', 'Flip between the two sides (f)', flipPicture),
    tool('zoom-out', '−', 'Zoom out', () => zoomTo(view, viewer.zoom / 2)),
    tool('zoom-in', '+', 'Zoom in', () => zoomTo(view, viewer.zoom * 2)),
    view.worst && tool('worst', 'Worst part', 'Zoom to the part that differs most', worst),
    tool('enlarge', 'Enlarge', 'Fill the window, or go back', () => enlarge(!viewer.enlarged)),
    scale);
}

function viewParts(view, comparison) {
  const names = [report.alias, comparison.alias, 'difference'];
  const present = [IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE].filter(image => view.images[image] !== null);
  if (present.length === 0) return element('p.muted', {}, 'Its contents were not kept.');
  const choices = present.map(image => element('button', {
    type: 'button',
    'data-image': image,
    click() {
      viewer.image = image;
      viewer.update();
    },
  }, element('img', {src: source(view.images[image]), alt: ''}),
  element(`span.${['a', 'b'][image] || ''}`, {}, names[image])));
  const [frame, scale] = [pictureWindow(view, names), element('small', {id: 'scale'})];
  const legend = element('p', {}, element('small', {},
    'Blue is within rounding, and yellow to red beyond it.'));
  const notice = element('small', {id: 'shrunk'});
  viewer.update = () => {
    const shown = present.includes(viewer.image) ? viewer.image : present[0];
    const {size, step} = sideOf(view, shown);
    byId('pictures').classList.toggle('enlarged', viewer.enlarged);
    byId('enlarge').setAttribute('aria-pressed', viewer.enlarged);
    choices.forEach((choice, i) => choice.setAttribute('aria-pressed', present[i] === shown));
    frame.firstElementChild.replaceChildren(...layers(view, shown));
    scale.textContent = `${Math.round(100 * fitStage(view, frame))}% of ${size.join('x')}`;
    legend.hidden = shown !== IMAGE_DIFFERENCE;
    notice.textContent = step === 1 ? '' : `Shrunk ${step} times, so these are not its real pixels${
      view.part ? ', except around the worst part' : ''}.`;
  };
  return [view.words && element(`p.${view.verdict}`, {}, view.words),
    view.gaps && element('p', {}, element('small', {}, view.gaps)),
    element('div.choices', {}, choices), frame, tools(view, scale, names),
    element('p', {}, element('small', {id: 'pixel'}, 'Point at a pixel for its place and values.')),
    element('p', {}, notice), legend];
}

// Returns the element, and a function to call once it is in the page.
function pictureViewer(pass, comparison) {
  const views = [...pass.views, ...pass.workload.views].map(
    view => ({...view, ...report.pictures[view.place]}));
  const box = element('div', {
    id: 'pictures',
    keydown(event) {
      if (event.key !== 'Escape' || !viewer.enlarged) return;
      event.stopPropagation();
      enlarge(false);
    },
  });
  const start = view => Object.assign(viewer, {pass, view, zoom: 1, middle: [0.5, 0.5]});
  if (viewer.pass !== pass) start(0);
  viewer.update = null;
  const content = element('div');
  function draw() {
    const view = views[viewer.view];
    viewer.update = null;
    box.classList.remove('enlarged');
    content.replaceChildren(element('div.view', {}, view.images ? viewParts(view, comparison)
      : element('p.muted', {}, 'This picture is left out, to bound the size of the page.')));
    if (viewer.update) viewer.update();
  }
  if (views.length === 0) return [null, () => {}];
  box.append(element('h3.headline', {}, 'Picture', element('select', {
    'aria-label': 'Which picture',
    change({target}) {
      start(target.selectedIndex);
      draw();
    },
  }, views.map(({name}, i) => element('option', {selected: i === viewer.view}, name)))), content);
  return [box, draw];
}
