// Draws the genes of a neighborhood or pathway in a ring, around its center if it has one.

import { html, svg } from './dom.js';
import { countText } from './format.js';

/** @import { Row } from './types.js' */

const MOST_DRAWN_GENES = 40;
const MOST_LEVEL_LABELS = 14;
const RADIUS = 120;
const LABEL_ROOM = 80;
const LABEL_LENGTH = 10;

/** @typedef {{ gene: Row, angle: number, x: number, y: number }} Place */

/**
 * @param {Row[]} genes
 * @returns {Place[]}
 */
function arrange(genes) {
  const others = genes.filter(({ distance }) => distance !== 0);
  others.sort((a, b) => (a.distance ?? 0) - (b.distance ?? 0));
  const ring = others.map((gene, index) => {
    const angle = (2 * Math.PI * index) / others.length;
    return { gene, angle, x: RADIUS * Math.cos(angle), y: RADIUS * Math.sin(angle) };
  });
  const center = genes.find(({ distance }) => distance === 0);
  return center ? [{ gene: center, angle: 0, x: 0, y: 0 }, ...ring] : ring;
}

/**
 * Where there are many labels, they point away from the center like spokes so as not to overlap.
 * @param {number} angle
 * @param {number} count
 */
function labelPosition(angle, count) {
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  const anchor = x < 0 ? 'end' : 'start';
  if (count <= MOST_LEVEL_LABELS)
    return { x: 12 * x, y: 16 * y, 'text-anchor': Math.abs(x) < 0.01 ? 'middle' : anchor };
  const turn = (180 * angle) / Math.PI - (x < 0 ? 180 : 0);
  return { x: x < 0 ? -12 : 12, 'text-anchor': anchor, transform: `rotate(${turn})` };
}

/**
 * @param {Place} place
 * @param {number} count Of all places
 * @param {number} [shade]
 */
function node({ gene, angle, x, y }, count, shade) {
  const name = gene.symbol ?? gene.gene;
  const isCenter = gene.distance === 0;
  const position = isCenter ? { y: 24, 'text-anchor': 'middle' } : labelPosition(angle, count);
  return svg(
    'g',
    { transform: `translate(${x} ${y})`, class: isCenter && 'center' },
    svg('title', {}, name),
    svg('circle', { r: isCenter ? 11 : 6.5, 'data-shade': shade?.toString() }),
    svg(
      'text',
      position,
      name.length > LABEL_LENGTH ? `${name.slice(0, LABEL_LENGTH - 1)}…` : name,
    ),
  );
}

/**
 * @param {Row[]} genes
 * @param {[string, string][]} edges
 * @param {(gene: Row) => number} [shadeOf]
 */
function drawing(genes, edges, shadeOf) {
  const places = arrange(genes);
  const placeOf = new Map(places.map((place) => [place.gene.gene, place]));
  const lines = edges.map((ends) => {
    const [from, to] = ends.map((gene) => placeOf.get(gene));
    return from && to && svg('line', { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  });
  const width = RADIUS + LABEL_ROOM;
  const height =
    places.length > MOST_LEVEL_LABELS ? width : Math.max(...places.map(({ y }) => y)) + 35;
  const viewBox = `${-width} ${-height} ${2 * width} ${2 * height}`;
  const label = 'The genes, and the edges between them';
  return svg(
    'svg',
    { class: 'neighborhood', viewBox, role: 'img', 'aria-label': label },
    lines,
    places.map((place) => node(place, places.length, shadeOf?.(place.gene))),
  );
}

/**
 * Nothing without an edge. A large set is drawn with its center and its foremost genes.
 * @param {Row[]} genes The center has the `distance` 0.
 * @param {[string, string][]} edges
 * @param {object} look
 * @param {(gene: Row) => number} look.weightOf The foremost have the largest.
 * @param {string} look.foremost What those are, such as `with the highest scores`
 * @param {(gene: Row) => number} [look.shadeOf] From 0 for the palest to 3
 * @param {string} [look.legend]
 */
export function neighborhoodDrawing(genes, edges, { weightOf, foremost, shadeOf, legend }) {
  if (edges.length === 0) return null;
  const isCenter = (/** @type {Row} */ gene) => Number(gene.distance === 0);
  const drawn = [...genes]
    .sort((a, b) => isCenter(b) - isCenter(a) || weightOf(b) - weightOf(a))
    .slice(0, MOST_DRAWN_GENES);
  const cut =
    drawn.length < genes.length &&
    `The drawing has ${drawn.length} of the ${countText(genes.length)} genes: those ${foremost}.`;
  const note = [legend, cut].filter(Boolean).join(' ');
  return html(
    'div',
    { class: 'stack' },
    drawing(drawn, edges, shadeOf),
    note && html('p', { class: 'help' }, note),
  );
}
