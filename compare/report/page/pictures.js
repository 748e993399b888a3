// A pass's pictures: A, B and their difference, to flip between and to zoom into.
/* global report, byId, element */
/* exported thumbnail, pictureViewer, flipPicture */
'use strict';

const [IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE] = [0, 1, 2];
const MOST_MAGNIFIED = 32;
// The worst part of a picture is shown with this many of its pixels across.
const WORST_PART_WIDTH = 64;

// Kept while the page is redrawn. The image that is shown also stays from one pass to the next.
const viewer = {pass: null, view: 0, image: IMAGE_B, zoom: 1, middle: [0.5, 0.5], update: null};

const source = place => `data:image/png;base64,${report.images[place]}`;

function thumbnail({thumbnail: place, picture}) {
  return Number.isInteger(place) && element(`img.thumbnail.${picture}`,
    {src: source(place), alt: `picture: ${picture}`, title: `picture: ${picture}`});
}

function flipPicture() {
  viewer.image = viewer.image === IMAGE_A ? IMAGE_B : IMAGE_A;
  if (viewer.update) viewer.update();
}

// A shrunk picture has its worst part laid over it in full.
function layers({images, part, size}, image) {
  const percent = (value, i) => `${100 * value / size[i % 2]}%`;
  const [left, top, width, height] = (part || []).map(percent);
  return [
    element('img', {src: source(images[image]), alt: '', draggable: 'false'}),
    part && element('img.part', {src: source(images[3 + image]), alt: '', draggable: 'false',
      style: `left: ${left}; top: ${top}; width: ${width}; height: ${height}`}),
  ].filter(Boolean);
}

function zoomTo(view, zoom, middle = viewer.middle) {
  const most = MOST_MAGNIFIED * view.size[0] / byId('stage').parentElement.clientWidth;
  Object.assign(viewer, {zoom: Math.max(1, Math.min(zoom, most)), middle});
  viewer.update();
}

// A click zooms in there, and a drag moves the picture. The window scrolls as any other does.
function pictureWindow(view) {
  let dragged = 0;
  const stage = element('div', {
    id: 'stage',
    pointerdown() { dragged = 0; },
    pointermove({buttons, movementX, movementY, pointerType}) {
      if (!buttons || pointerType !== 'mouse') return;
      dragged += Math.abs(movementX) + Math.abs(movementY);
      stage.parentElement.scrollBy(-movementX, -movementY);
    },
    click({clientX, clientY}) {
      const {x, y, width, height} = stage.getBoundingClientRect();
      const point = [(clientX - x) / width, (clientY - y) / height];
      if (dragged < 4) zoomTo(view, viewer.zoom * 2, point);
    },
  });
  const frame = element('div.window', {
    style: `aspect-ratio: ${view.size[0]} / ${view.size[1]}`,
    scroll() {
      viewer.middle = [(frame.scrollLeft + frame.clientWidth / 2) / stage.offsetWidth,
        (frame.scrollTop + frame.clientHeight / 2) / stage.offsetHeight];
    },
  }, stage);
  return frame;
}

function fitStage(view, frame) {
  const [width, height] = view.size;
  const fit = Math.min(frame.clientWidth / width, frame.clientHeight / height);
  const stage = frame.firstElementChild;
  stage.style.width = `${Math.floor(width * fit * viewer.zoom)}px`;
  stage.style.height = `${Math.floor(height * fit * viewer.zoom)}px`;
  stage.classList.toggle('magnified', fit * viewer.zoom >= 1);
  frame.scrollTo(viewer.middle[0] * stage.offsetWidth - frame.clientWidth / 2,
    viewer.middle[1] * stage.offsetHeight - frame.clientHeight / 2);
  return fit * viewer.zoom;
}

function tools(view, scale) {
  const tool = (id, text, label, click) =>
    element('button', {type: 'button', id, 'aria-label': label, title: label, click}, text);
  const worst = () => zoomTo(view, view.size[0] / WORST_PART_WIDTH,
    view.worst.map((value, i) => value / view.size[i]));
  return element('div.toolbar', {},
    tool('flip', 'Flip', 'Flip between the two sides (f)', flipPicture),
    tool('zoom-out', '−', 'Zoom out', () => zoomTo(view, viewer.zoom / 2)),
    tool('zoom-in', '+', 'Zoom in', () => zoomTo(view, viewer.zoom * 2)),
    view.worst && tool('worst', 'Worst part', 'Zoom to the part that differs most', worst),
    scale);
}

function viewParts(view, comparison) {
  const names = [report.alias, comparison.alias, 'difference'];
  const present = [IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE].filter(image => view.images[image] !== null);
  if (present.length === 0) return element('p.muted', {}, 'Its file cannot be read.');
  const choices = present.map(image => element('button', {
    type: 'button',
    'data-image': image,
    click() {
      viewer.image = image;
      viewer.update();
    },
  }, element('img', {src: source(view.images[image]), alt: ''}),
  element(`span.${['a', 'b'][image] || ''}`, {}, names[image])));
  const [frame, scale] = [pictureWindow(view), element('small', {id: 'scale'})];
  const legend = element('p', {}, element('small', {},
    'Blue is within rounding, and yellow to red beyond it.'));
  viewer.update = () => {
    const shown = present.includes(viewer.image) ? viewer.image : present[0];
    choices.forEach((choice, i) => choice.setAttribute('aria-pressed', present[i] === shown));
    frame.firstElementChild.replaceChildren(...layers(view, shown));
    scale.textContent = `${Math.round(100 * fitStage(view, frame))}% of ${view.size.join('x')}`;
    legend.hidden = shown !== IMAGE_DIFFERENCE;
  };
  return [element(`p.${view.verdict}`, {}, view.words), element('div.choices', {}, choices), frame,
    tools(view, scale), legend];
}

// Returns the element, and a function to call once it is in the page.
function pictureViewer(pass, comparison) {
  const views = pass.views && pass.views.length ? [...pass.views, ...pass.workload.views] : [];
  const box = element('div', {id: 'pictures'});
  const start = view => Object.assign(viewer, {pass, view, zoom: 1, middle: [0.5, 0.5]});
  if (viewer.pass !== pass) start(0);
  viewer.update = null;
  const content = element('div');
  function draw() {
    const view = views[viewer.view];
    viewer.update = null;
    content.replaceChildren(element('div', {}, view.images ? viewParts(view, comparison)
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
