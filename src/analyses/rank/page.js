// What the web page says of a ranking.

import { html } from '../../web/dom.js';
import { countText } from '../../web/format.js';
import { rowList } from '../../web/result_table.js';
import { ruleText, significantText } from '../../web/verdict.js';
import { disclosure } from '../../web/widgets.js';
import { COLUMN_PARAMETERS } from '../../web/words.js';

/** @import { Analysis, Figure, Verdict } from '../../web/analysis.js' */
/** @import { Job, Json, Row } from '../../web/types.js' */

/** What goes with a query of variants, whether they are listed or taken from a GWAS. */
const OF_VARIANTS = {
  needsOneOf: [['genes', 'eqtl', 'coding']],
  takes: [
    ...['eqtl', 'coding', 'background', 'variant_ids', 'p_threshold', 'links', 'tissue'],
    ...['window', 'anchor', 'polyphen', 'weighting', 'null_model', 'locus_gap'],
    ...COLUMN_PARAMETERS,
  ],
};

/**
 * @param {Json} query The summary's section on the user's variants or genes
 * @param {string} linked The heading for the variants that are used
 * @returns {Figure[]}
 */
function queryFigures(query, linked) {
  /** @type {(part: number, whole: number) => string} */
  const partText = (part, whole) => `${countText(part)} of ${countText(whole)}`;
  if (query.genes) return [['Genes used', partText(query.used_genes, query.genes)]];
  /** @type {Figure[]} */
  const figures = [[linked, partText(query.linked_variants, query.variants)]];
  if (query.tested_variants)
    figures.unshift(['Hits of the GWAS', partText(query.variants, query.tested_variants)]);
  return figures;
}

/**
 * @param {Json} report
 * @param {Job} job
 * @returns {Verdict}
 */
function verdict({ query, pathways, null: drawn }, job) {
  const figures = queryFigures(query, 'Variants linked to genes');
  if (query.loci) figures.push(['Loci', query.loci]);
  figures.push(['Pathways tested', pathways.tested], ['Random sets', drawn?.random_sets ?? 0]);
  if (!drawn)
    return {
      figures,
      title: 'Statistics without p-values',
      advice:
        'There were no random sets, so pathways are ranked by probability, which favors large ones.',
    };
  const { query: n_hits, random_mean: expected, max_p } = pathways.nominal_hits;
  return {
    figures,
    title: significantText(pathways.significant, 'pathway'),
    advice:
      `${ruleText({}, 'pathway', job)} Pathways with an uncorrected p ≤ ${max_p}: ` +
      `${countText(n_hits)}, where random ${query.genes ? 'genes' : 'variants'} give ${expected.toFixed(1)} on average.`,
  };
}

const LINK_KINDS = { eqtl: 'eQTL', proximity: 'proximity', coding: 'coding' };

/**
 * With the kinds of link between each path's variant and gene. A query of genes has no variants.
 * @param {Row[]} paths
 * @param {Row[]} genes
 */
function pathsByShare(paths, genes) {
  const linksOf = new Map(genes.map(({ gene, links }) => [gene, links]));
  const described = paths.map(({ variant, ...path }) => {
    const found = linksOf
      .get(path.gene)
      ?.find((/** @type {Row} */ link) => link.variant === variant);
    const kinds = Object.entries(LINK_KINDS).filter(([key]) => found?.[key]);
    return variant ? { variant, link: kinds.map(([, word]) => word).join(', '), ...path } : path;
  });
  return described.sort((/** @type {Row} */ a, /** @type {Row} */ b) => b.share - a.share);
}

/**
 * @param {Json} detail
 * @param {Job} job
 */
function detail({ row, genes, variants, paths }, job) {
  const linked = genes.map((/** @type {Row} */ { links, ...gene }) => ({
    ...gene,
    ...(links.length > 0 && { n_variants: links.length }),
  }));
  return [
    html('h3', {}, 'Genes that contribute most'),
    html(
      'p',
      { class: 'help' },
      'A pathway that owes most of its probability to one gene says no more than that gene does.',
    ),
    rowList(job, 'Genes', linked, { of: row }),
    variants.length > 0 &&
      disclosure('Variants that contribute most', rowList(job, 'Variants', variants, { of: row })),
    disclosure(
      'Paths into the pathway',
      rowList(job, 'Paths', pathsByShare(paths, genes), { of: row }),
    ),
  ];
}

/** @type {Analysis} */
export default {
  noun: 'Ranking',
  names: {
    background: 'Background variants',
    query: 'Query',
    query_genes: 'List of genes',
    p_threshold: 'Keep variants with p under',
    stop_early: 'Stop once a pathway is settled',
    anchor: 'Measure distance from',
    detail_rows: 'Rows behind each pathway',
    links: 'Link variants to genes by',
    locus_gap: 'Gap between loci (bp)',
    max_pathway_size: 'Largest pathway',
    min_matched: 'Least share of the query found',
    min_pathway_size: 'Smallest pathway',
    polyphen: 'PolyPhen-2 call',
    restart: 'Restart probability',
    snp: 'Shared within a gene',
    tss: 'Transcription start',
    possibly: 'Possibly damaging',
    probably: 'Probably damaging',
  },
  tables: {
    gene_shares: 'Genes behind each pathway',
    links: 'Variant-to-gene links',
    pathway_nulls: 'The null of each pathway',
    paths: 'Paths into each pathway',
    tissues: 'Tissue relevance',
    variant_shares: 'Variants behind each pathway',
  },
  warnings: {
    background_mostly_unplaced: 'Most of the background could not be placed',
    few_genes_in_common: 'The inputs have few genes in common',
    few_variants_linked: 'Few variants are linked to a gene',
    hits_were_filtered: 'A list of hits was cut by p-value',
    pool_is_mostly_query: 'Too few others to draw random sets from',
  },
  reasons: {
    not_under_p_threshold: 'Not under the p-value threshold',
    repeated: 'Listed more than once',
    too_large: 'Too many genes',
    too_small: 'Too few genes',
    without_link: 'Linked to no gene',
    without_partner: 'Genes that connect to nothing in the other inputs',
  },
  columns: {
    n_hit_genes: {
      heading: 'Hit genes',
      meaning:
        'Its genes that are in the query, or linked to one of its variants. A pathway can also rank high through their neighbors.',
      isMinor: true,
    },
    probability: {
      meaning:
        'The share of time that a random walk from the query spends in the pathway. It grows with size, so do not compare pathways by it.',
      isStatistic: true,
      isRare: true,
    },
    z: {
      heading: 'z',
      meaning: 'Standard deviations above what random sets give.',
      isMinor: true,
    },
    p_hypergeometric: {
      heading: 'Hypergeometric p',
      meaning:
        'The usual over-representation test, for comparison. It ignores the network, gene length and linkage.',
      isRare: true,
    },
    share: { meaning: 'How much of the pathway’s probability comes this way.', isPercent: true },
    share_of_gene: { meaning: 'The variant’s share of what flows into the gene.', isPercent: true },
    is_member: {
      heading: 'In pathway',
      meaning: 'Whether the gene is a member, or acts through a neighbor.',
    },
    n_query: {
      heading: 'Query variants',
      meaning: 'The query’s variants that are eQTLs in the tissue.',
    },
    relevance: {
      meaning: '−ln p of the tissue having that many of the query’s variants by chance.',
    },
    eqtl: { heading: 'eQTL' },
    variant: { note: 'link' },
    id: { heading: 'Given as' },
  },
  mainColumns: {
    n_genes: { meaning: 'Genes in the pathway.' },
    p: {
      meaning: 'The share of random sets that point to the pathway at least as strongly.',
    },
    n_loci: {
      heading: 'Loci',
      meaning: 'The loci that are linked to one of its genes. One locus is weak evidence.',
      isMinor: true,
    },
    top_gene: {
      meaning: 'The gene that gives the pathway most of its probability.',
      isMinor: true,
    },
    top_gene_share: {
      heading: 'Its share',
      meaning:
        'How much comes from the top gene. Near 100%, the pathway says no more than that gene does.',
      isPercent: true,
      isMinor: true,
    },
    n_random_sets: {
      heading: 'Random sets',
      meaning: 'How many the pathway was compared with. A large p needs few.',
      isRare: true,
    },
    redundant_with: {
      meaning:
        'A better-ranked pathway that shares at least half of the genes. The two are one finding.',
    },
  },
  captions: {
    pathways:
      'The further a point lies to the right of its box, the less random sets can explain it.',
    tissues:
      'Tissues whose eQTLs hold more of the variants than chance would. Relevance weighs the links, and is not corrected for the number of tissues.',
    network: 'What carries most weight into the top pathways.',
  },

  hasExample: true,
  sources: [
    { kind: 'variants', aim: 'Rank the pathways behind them', needs: ['variants'], ...OF_VARIANTS },
    { kind: 'sumstats', aim: 'Rank pathways by its hits', needs: ['sumstats'], ...OF_VARIANTS },
    {
      kind: 'gene_list',
      aim: 'Rank the pathways behind them',
      needs: ['query_genes'],
      takes: ['background_genes'],
    },
  ],
  inputHelp: {
    variants: 'Positions or rsIDs, a VCF, or rows of the GWAS Catalog',
    sumstats: 'The results of a GWAS, whose hits are taken',
    query_genes: 'Symbols or ids',
    genes: 'It matches ids with symbols, and links any variants to the genes near them',
    network: 'With one, genes also count for the pathways of their neighbors',
    variant_ids: 'Needed if your variants are rsIDs: a VCF, a .bim, or the GWAS Catalog',
    background_genes: 'The genes that could have been on your list, such as those of the screen',
  },
  mainFields: [
    'variants',
    'sumstats',
    'query_genes',
    'pathways',
    'genes',
    'network',
    'eqtl',
    'variant_ids',
    'background_genes',
    'links',
    'window',
    'min_pathway_size',
    'fdr',
  ],
  planFigures: ({ query }) => queryFigures(query, 'Variants linked'),

  verdict,
  detail,
  showsPlot: ({ name }, { summary }) =>
    name !== 'tissues' || Boolean(summary.most_relevant_tissues),
  keptSections: {
    gene_matching: {
      title: 'Unmatched genes',
      text: 'These are kept, but lead nowhere. That is usual for linked genes with no edge and no pathway. If most genes of the pathways or the network are here, the inputs name genes in different ways.',
    },
  },
};
