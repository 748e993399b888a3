// Long names, shortened in the middle so that they stay distinct.
/* exported findPivots, shorten */
'use strict';

const ruler = document.createElement('canvas').getContext('2d');

// For each name, the place of the character that tells it from the name most like it.
function findPivots(names) {
  const sorted = [...new Set(names)].sort().map(name => [...name]);
  const shared = (name, other = []) => {
    const place = name.findIndex((character, i) => character !== other[i]);
    return place < 0 ? name.length - 1 : place;
  };
  return new Map(sorted.map((name, i) =>
    [name.join(''), Math.max(shared(name, sorted[i - 1]), shared(name, sorted[i + 1]))]));
}

// Keeps the start and the end, or if the pivot lies between them, the start and the pivot's word.
function keepCharacters(characters, count, pivot) {
  const part = (from, to) => characters.slice(from, to).join('');
  const head = Math.floor(count / 3);
  const tail = characters.length - (count - head);
  if (pivot < head || pivot >= tail + 4 || tail <= head) return `${part(0, head)}…${part(tail)}`;
  const end = Math.min(characters.length, pivot + 3);
  const start = end - (count - head);
  const rest = end < characters.length ? '…' : '';
  return start <= head ? `${part(0, count)}…` : `${part(0, head)}…${part(start, end)}${rest}`;
}

function shorten(name, width, font, pivot = 0) {
  if (ruler.font !== font) ruler.font = font;
  const fits = text => ruler.measureText(text).width <= width;
  if (fits(name)) return name;
  const characters = [...name];
  let [low, high] = [3, characters.length - 1];
  while (low < high) {
    const count = Math.ceil((low + high) / 2);
    if (fits(keepCharacters(characters, count, pivot))) low = count;
    else high = count - 1;
  }
  return keepCharacters(characters, low, pivot);
}
