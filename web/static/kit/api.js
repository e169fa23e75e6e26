/** Requests to the server. Over the network, the page's `?key=` goes with every one. */

import { reason } from "./reasons.js";
import { t } from "./strings.js";

/** @typedef {Record<string, string | null | undefined>} Query */

const key = new URLSearchParams(location.search).get("key");

/** `status` is 0 when the server could not be reached. `body` is its whole reply. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {any} [body]
   */
  constructor(status, body) {
    super(reason(body?.error ?? (status ? `HTTP ${status}` : t.unreachable)));
    this.status = status;
    this.body = body;
  }
}

/**
 * The address of a path on this server, with the link's key. Null values are left out.
 * @param {string} path
 * @param {Query} [query]
 */
export function url(path, query = {}) {
  const address = new URL(path, location.origin);
  for (const [name, value] of Object.entries({ ...query, key })) {
    if (value != null) address.searchParams.set(name, value);
  }
  return address.href;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function socketUrl(path, query) {
  return url(path, query).replace(/^http/, "ws");
}

/**
 * @param {string} session
 * @param {string} [rest] such as "/commands"
 */
export function sessionPath(session, rest = "") {
  return `/api/sessions/${encodeURIComponent(session)}${rest}`;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function get(path, query) {
  return request("GET", url(path, query));
}

/**
 * @param {string} path
 * @param {unknown} [body]
 */
export function post(path, body = {}) {
  return request("POST", url(path), JSON.stringify(body));
}

/** @param {string} path */
export function remove(path) {
  return request("DELETE", url(path));
}

/**
 * @param {string} method
 * @param {string} address
 * @param {string} [body]
 * @returns {Promise<any>} the reply's JSON; rejects with an ApiError
 */
async function request(method, address, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(address, { method, headers, body }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok) throw new ApiError(response?.status ?? 0, reply);
  return reply;
}
