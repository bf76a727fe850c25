// The shapes of the API's answers, for the type checker alone. The OpenAPI document describes them.

/**
 * @typedef {Record<string, any>} Json
 * @typedef {Record<string, any>} Row
 * @typedef {{ code: string, detail: string }} Warning
 * @typedef {{ name: string, type: string, is_key?: boolean }} Column
 * @typedef {{ name: string, n_rows: number, columns: Column[] }} Table
 * @typedef {{ name: string, title: string, formats: string[], per_trait: boolean,
 *   top: number }} Plot
 */

/**
 * What datasets and jobs have in common.
 * @typedef {object} Owned
 * @property {string} id
 * @property {string} owner
 * @property {string} status
 * @property {string} created_at
 * @property {string} sharing
 * @property {string[]} groups
 * @property {Json} summary
 * @property {Warning[] | null} warnings
 * @property {{ detail: string } | null} error
 */

/**
 * @typedef {Owned & { name: string, kind: string, build: string | null,
 *   files: { name: string, size: number, sha256: string }[] }} Dataset
 * @typedef {Owned & { type: string, name: string | null, progress: number, phase: string | null,
 *   queue_position: number | null, seconds_left: number | null, started_at: string | null,
 *   finished_at: string | null, expires_at: string | null,
 *   reference: Reference | null, inputs: Json, parameters: Json, provenance: Json }} Job
 * @typedef {{ name: string, species: string, build: string, ancestry?: string,
 *   inputs: Record<string, Json> }} Reference
 */

/**
 * @typedef {{ name: string, kind: string, required: boolean, several: boolean, inline: boolean,
 *   help: string }} Input
 * @typedef {{ name: string, type: string, default: any, help: string,
 *   choices?: string[] }} Parameter
 * @typedef {{ name: string, help: string, inputs: Input[], parameters: Parameter[] }} JobType
 * @typedef {{ version: string, limits: Json, dataset_kinds: string[],
 *   job_types: JobType[] }} Service
 * @typedef {{ name: string, admin: boolean, disabled: boolean, created_at: string,
 *   groups: string[], quotas: Json, usage: Json }} User
 * @typedef {{ id: string, label: string | null, created_at: string,
 *   expires_at: string | null }} Token
 */

/**
 * What a view is given. It lasts until the user goes to another address.
 * @typedef {object} Visit
 * @property {Service} service
 * @property {User} user
 * @property {URLSearchParams} query As it was on arrival, unless the view changes it
 * @property {AbortSignal} signal Aborted on leaving
 * @property {() => void} refresh Loads the same view again
 */

export {};
