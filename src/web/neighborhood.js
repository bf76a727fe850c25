// Draws one neighborhood: its center, with the other genes in a ring around it.

import { svg } from './dom.js';

/** @import { Row } from './types.js' */

const MOST_GENES = 40;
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
  return [{ gene: center, angle: Math.PI / 2, x: 0, y: 0 }, ...ring];
}

/**
 * Labels point away from the center like spokes, and so never meet.
 * @param {Place} place
 * @param {number} index
 */
function node({ gene, angle, x, y }, index) {
  const name = gene.symbol ?? gene.gene;
  const isLeft = Math.cos(angle) < -1e-9;
  const turn = (180 * angle) / Math.PI - (isLeft ? 180 : 0);
  const position =
    index === 0
      ? { y: 26, 'text-anchor': 'middle' }
      : {
          x: isLeft ? -12 : 12,
          'text-anchor': isLeft ? 'end' : 'start',
          transform: `rotate(${turn})`,
        };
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
  const height = Math.max(40, ...places.map(({ y }) => (Math.abs(y) * width) / RADIUS + 10));
  const viewBox = `${-width} ${-height} ${2 * width} ${2 * height}`;
  const label = 'The genes of the neighborhood, and their edges';
  return svg(
    'svg',
    { class: 'neighborhood', viewBox, role: 'img', 'aria-label': label },
    lines,
    places.map(node),
  );
}
