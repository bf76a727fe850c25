// What an analysis may tell the page about its job type, in src/analyses/NAME/page.js.

/** @import { Content } from './dom.js' */
/** @import { STARTING_POINTS } from './sources.js' */
/** @import { Job, JobType, Json, Plot, Service } from './types.js' */

/**
 * The default export of a page.js. The page makes do without any member, and without the file.
 * A `report` is the chosen trait's part of the job's summary, or all of it in a job without traits.
 * @typedef {object} Analysis
 *
 * Words. By default, a name is shown with spaces for underscores.
 * @property {string} [noun] What one job is called, such as `Ranking`
 * @property {(parameters: Json) => string | undefined} [subject] What a job without a name is about
 * @property {Record<string, string>} [names] Of inputs, parameters, choices and summary sections
 * @property {Record<string, string>} [tables]
 * @property {string[]} [twoWayTables] Those that list each edge from both of its ends
 * @property {Record<string, string>} [warnings] Their titles, by code
 * @property {Record<string, string>} [reasons] Why something was dropped
 * @property {Record<string, ColumnStyle>} [columns] In any of its tables
 * @property {Record<string, ColumnStyle>} [mainColumns] In the main table, overriding `columns`
 * @property {Record<string, string>} [captions] By plot
 *
 * Starting a job.
 * @property {boolean} [hasExample] Whether POST /v1/example gives a request of this type
 * @property {FollowUp} [follows] How it starts from a finished job
 * @property {Source[]} [sources] The kinds of data that it can start from, one at a time
 * @property {string[][]} [needsOneOf] Lists of inputs, one from each of which is required
 * @property {Record<string, string>} [inputHelp] By input, in place of the server's help
 * @property {string[]} [mainFields] The inputs and parameters that the form shows at once, in
 *   this order; the rest is a click away. By default, all are shown.
 * @property {Record<string, string>} [columnSources] For each parameter that lists columns of a
 *   table, the input that is that table
 * @property {(report: Json) => Figure[]} [planFigures] Of a dry run, after its time and memory
 * @property {(parameters: Json) => string | false} [progressNote] Shown while it runs
 *
 * Showing a result.
 * @property {(report: Json, job: Job) => Verdict} [verdict] By default, the rows are counted and
 *   the report is shown as it is.
 * @property {string} [geneTable] Its table of gene tests, whose loci the overview then lists
 * @property {Record<string, string>} [absences] By table, why a gene that is there may have no row
 *   in the main one, unless that table's column `left_out` says why
 * @property {(detail: Json, job: Job) => Content} [detail] What follows a row's own values in its
 *   panel. By default, each member of the API's detail is shown as it is.
 * @property {(report: Json) => string[]} [rowKinds] The values of the main table's column `kind`,
 *   where each kind is ranked on its own. The overview then has the top rows of each.
 * @property {(plot: Plot, job: Job) => boolean} [showsPlot] By default, all are shown.
 * @property {(parameters: Json) => Json} [usedSettings] Those that the tab Settings shows otherwise
 *   than they are recorded. Null hides one.
 * @property {string[]} [dropCounts] The summary's keys that count drops without giving examples
 * @property {Record<string, { title: string, text: string }>} [keptSections] Sections of the
 *   summary that are laid out like drops but list what was kept. Each gets a card of its own.
 *
 * Several traits.
 * @property {(job: Pick<Job, 'summary' | 'provenance'>) => string[]} [traits] Those with results,
 *   with the one to open first. By default, the keys of `summary.traits`.
 * @property {(report: Json) => number | undefined} [countSignificant]
 * @property {TraitColumn[]} [traitColumns] Of the table that compares the traits
 */

/**
 * The form has an input or parameter that some source names only while such a source is chosen. On
 * the first page, each starting point leads to the first job type that has it, and links the others.
 * @typedef {object} Source
 * @property {keyof typeof STARTING_POINTS} kind
 * @property {string} aim What the job type does with it, such as `Test genes`
 * @property {string[]} needs The inputs that it requires, which no other source has
 * @property {string[][]} [needsOneOf] Further ones, as in an `Analysis`
 * @property {string[]} [takes] Its further inputs and parameters
 */

/**
 * The address `new/NAME?INPUT=ID` opens the form without the inputs and parameters that the
 * finished job's type has too. A `subject` in it becomes part of the new job's name.
 * @typedef {object} FollowUp
 * @property {string} type Of the finished job
 * @property {string} input The member of `inputs` that takes its id
 * @property {boolean} [isRequired] The type is then not on the first page.
 * @property {string} [link] The text of a link to the form, in the finished job's overview
 * @property {string[]} [asks] Inputs and parameters that the form has all the same, filled from
 *   the finished job
 * @property {boolean} [usesDatasets] It reads the finished job's datasets again, so the form asks
 *   for any that is gone.
 * @property {string[]} [omits] Further inputs and parameters that the form leaves out
 */

/**
 * @typedef {object} ColumnStyle
 * @property {string} [heading]
 * @property {string} [meaning]
 * @property {boolean} [isPercent] Holds shares, which are shown as percentages
 * @property {boolean} [isList] Holds names with commas between them
 * @property {boolean} [isReason] Holds the codes of `reasons`
 * @property {boolean} [isStatistic] What the rows are ranked by, and so shown, where they have no p
 * @property {string} [note] Another column, which is shown in small print within this one
 * @property {boolean} [isRare] Shown only with "All columns"
 * @property {boolean} [isMinor] On a phone, shown only with "All columns"
 */

/**
 * @typedef {[label: string, value: unknown]} Figure Not shown if its value is null or undefined
 * @typedef {{ title: string, advice: string, figures: Figure[] }} Verdict
 * @typedef {ColumnStyle & { name: string, of: (report: Json) => unknown }} TraitColumn
 */

/** @type {Map<string, Analysis>} */
const analyses = new Map();
/** @type {JobType[]} */
let jobTypes = [];

/**
 * The server answers for each of its job types, with an empty module if there is no page.js.
 * @param {Service} service
 */
export async function loadAnalyses({ job_types }) {
  const load = async (/** @type {{ name: string }} */ { name }) =>
    analyses.set(name, (await import(`../analyses/${name}/page.js`)).default);
  await Promise.all(job_types.map(load));
  jobTypes = job_types;
}

/**
 * @param {string} type
 * @returns {Analysis}
 */
export function analysisOf(type) {
  return analyses.get(type) ?? {};
}

/**
 * The names of a job type's inputs and parameters.
 * @param {string} type
 */
export function fieldNames(type) {
  const { inputs = [], parameters = [] } = jobTypes.find(({ name }) => name === type) ?? {};
  return [...inputs, ...parameters].map(({ name }) => name);
}

/**
 * The job types that can be started without an earlier job.
 * @param {Service} service
 */
export function offeredTypes({ job_types }) {
  return job_types.filter(({ name }) => !analysisOf(name).follows?.isRequired);
}
