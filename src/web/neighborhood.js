// Draws one neighborhood: its center, with the other genes in a ring around it.

import { svg } from './dom.js';

/** @import { Row } from './types.js' */

const MOST_GENES = 40;
const MOST_LEVEL_LABELS = 14;
const RADIUS = 120;
const LABEL_ROOM = 80;
const LABEL_LENGTH = 10;

/** @typedef {{ gene: Row, angle: number, x: number, y: number }} Place */

/**
 * @param {Row[]} genes The center first
 * @returns {Place[]}
 */
function arrange([center, ...others]) {
  const ring = others.map((gene, index) => {
    const angle = (2 * Math.PI * index) / others.length;
    return { gene, angle, x: RADIUS * Math.cos(angle), y: RADIUS * Math.sin(angle) };
  });
  return [{ gene: center, angle: 0, x: 0, y: 0 }, ...ring];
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
 * @param {number} index
 * @param {Place[]} places
 */
function node({ gene, angle, x, y }, index, places) {
  const name = gene.symbol ?? gene.gene;
  const position =
    index === 0 ? { y: 24, 'text-anchor': 'middle' } : labelPosition(angle, places.length);
  return svg(
    'g',
    { transform: `translate(${x} ${y})`, class: index === 0 && 'center' },
    svg('title', {}, name),
    svg('circle', { r: index === 0 ? 11 : 6.5 }),
    svg(
      'text',
      position,
      name.length > LABEL_LENGTH ? `${name.slice(0, LABEL_LENGTH - 1)}…` : name,
    ),
  );
}

/**
 * Nothing for a lone gene, or for so many that a drawing would say nothing.
 * @param {Row[]} genes
 * @param {[string, string][]} edges
 */
export function neighborhoodDrawing(genes, edges) {
  if (genes.length < 2 || genes.length > MOST_GENES) return null;
  const places = arrange([...genes].sort((a, b) => a.distance - b.distance));
  const placeOf = new Map(places.map((place) => [place.gene.gene, place]));
  const lines = edges.map((ends) => {
    const [from, to] = ends.map((gene) => placeOf.get(gene));
    return from && to && svg('line', { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  });
  const width = RADIUS + LABEL_ROOM;
  const height =
    places.length > MOST_LEVEL_LABELS ? width : Math.max(...places.map(({ y }) => y)) + 35;
  const viewBox = `${-width} ${-height} ${2 * width} ${2 * height}`;
  const label = 'The genes of the neighborhood, and their edges';
  return svg(
    'svg',
    { class: 'neighborhood', viewBox, role: 'img', 'aria-label': label },
    lines,
    places.map(node),
  );
}
