/** One session as the server shows it, kept up to date over a socket that reconnects. */

/** @import * as P from "./protocol.js" */
import { ApiError, get, post, sessionPath, socketUrl } from "./api.js";
import { reason } from "./reasons.js";
import { t } from "./strings.js";
import { attempt, toast } from "./toast.js";

const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 4000;
// A running session sends several frames a second, and a socket over Wi-Fi can die unnoticed.
const SILENT_MS = 12_000;

/**
 * What a frame or a selection changed. `trees` gives each changed talk's first changed index.
 * With `all`, as on subscribing, seeking back, renaming or reconnecting, draw everything afresh.
 * @typedef {object} Change
 * @property {boolean} all
 * @property {boolean} header
 * @property {boolean} selection
 * @property {boolean} sought the viewer has just asked for another moment
 * @property {Set<string>} tiles
 * @property {Map<string, number>} trees
 * @property {Set<string>} debates
 */

export class Store {
  /** @type {P.Header | null} */ header = null;
  /** @type {P.Moment} */ moment = { now: 0, seconds: 0, speed: 0, replaying: false };
  /** @type {P.Chapter[]} */ chapters = [];
  /** @type {Map<string, P.Tile>} */ tiles = new Map();
  /** @type {Map<string, P.Tree>} */ trees = new Map();
  /** @type {Map<string, P.DebateView>} */ debates = new Map();
  /** @type {Record<string, P.Silence>} */ silences = {};
  /** @type {P.Pulse | null} */ pulse = null;
  /** @type {P.Progress} */ progress = {
    stage: "idle",
    done: null,
    trouble: null,
    mirrored: false,
  };
  /** @type {"connecting" | "open" | "lost" | "gone"} */ connection = "connecting";
  /** Why the session is `gone`, in the server's words. */
  farewell = "";
  /** The line that the tree, the flow sheet and the transcript all point at. */
  selected = /** @type {string | null} */ (null);

  /** @type {Set<(change: Change) => void>} */ #listeners = new Set();
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {string[]} */ #watched = [];
  /** @type {object | null} */ #seek = null;
  #framedAt = 0;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #query;
  #signal;

  /**
   * @param {string} id
   * @param {{role: P.Role, hideNames?: boolean, judge?: string}} options `judge` is a sheet's id
   * @param {AbortSignal} signal closes the socket
   */
  constructor(id, { role, hideNames = false, judge }, signal) {
    this.id = id;
    this.role = role;
    this.hideNames = hideNames;
    this.#query = { names: hideNames ? "hidden" : null, judge };
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#hangUp());
    this.#connect();
  }

  /** Whether this is the teacher's own screen, and not a guest's or a projector. */
  get isHost() {
    return this.role === "teacher" && !this.hideNames;
  }

  /** Whether to offer controls and corrections, which another room's session does not take. */
  get canEdit() {
    return this.isHost && !this.progress.mirrored;
  }

  /** Whether clips can be played. They stay in the room that heard them. */
  get canListen() {
    return this.role === "teacher" && !this.progress.mirrored && !!this.header?.keep_audio;
  }

  /** Whether microphones are feeding this session, or it is only paused. */
  get isUnderWay() {
    return this.isLive && this.header?.capture !== "ready";
  }

  /** Whether microphones are, or are yet to be, feeding this session. */
  get isLive() {
    return this.header?.origin === "live" && this.header.capture !== "ended";
  }

  /** Whether more lines may come without the viewer doing anything. */
  get isGrowing() {
    return this.moment.replaying ? this.moment.speed > 0 : !this.header?.finished;
  }

  /** The session's clock this instant, in seconds, run on from the last frame. */
  now() {
    const since = this.connection === "open" ? (performance.now() - this.#framedAt) / 1000 : 0;
    return this.moment.now + since * this.moment.speed;
  }

  /**
   * Calls `listener` at once, with `all` set, and after every change until `signal` aborts.
   * Any call may bring a new moment, pulse, progress or connection.
   * @param {(change: Change) => void} listener
   * @param {AbortSignal} signal
   */
  subscribe(listener, signal) {
    if (signal.aborted) return;
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
    listener(changed({ all: true, header: true, selection: true }));
  }

  /** @param {string[]} talks those whose trees and debates are wanted */
  watch(talks) {
    if (String(talks) === String(this.#watched)) return;
    this.#watched = talks;
    this.#send({ type: "Watch", talks });
  }

  /**
   * @param {number | null} time null goes back to the end, which may be live
   * @param {number} [speed] 0 is paused
   */
  seek(time, speed = 0) {
    this.#seek = { type: "Seek", time: time && Math.max(0, time), speed };
    this.#send(this.#seek);
    this.#tell({ sought: true });
  }

  /** @param {string | null} line */
  select(line) {
    this.selected = line;
    this.#tell({ selection: true });
  }

  /** Tells listeners to look again, as when the address has changed. */
  refresh() {
    this.#tell({});
  }

  /**
   * Reads one of the session's routes, with names hidden if they are here.
   * @param {string} rest such as "/search"
   * @param {Record<string, string | null>} [query]
   */
  get(rest, query) {
    return get(sessionPath(this.id, rest), { ...query, names: this.#query.names });
  }

  /**
   * Shows a refusal to the user.
   * @param {P.Command} command
   * @returns {Promise<boolean>} whether it was carried out
   */
  async command(command) {
    return !!(await attempt(post(sessionPath(this.id, "/commands"), command)));
  }

  /**
   * A command that can be undone, which a toast then offers.
   * @param {P.Decision} decision
   * @param {string} [message]
   */
  async correct(decision, message = t.corrected) {
    const done = await this.command(decision);
    // Until a session is over, a correction takes effect at its present moment.
    if (done && this.moment.replaying && !this.header?.finished) this.seek(null);
    if (done) toast(message, { label: t.undo, act: () => this.undo() });
    return done;
  }

  async undo() {
    if (await this.command({ type: "Undo" })) toast(t.undone);
  }

  #connect() {
    const socket = new WebSocket(socketUrl(sessionPath(this.id, "/view"), this.#query));
    this.#socket = socket;
    socket.onopen = () => {
      this.#send({ type: "Watch", talks: this.#watched });
      const { now, speed, replaying } = this.moment;
      if (replaying) this.#send({ type: "Seek", time: now, speed });
      else if (this.#seek && !this.header) this.#send(this.#seek);
    };
    socket.onmessage = (message) => this.#apply(JSON.parse(message.data));
    socket.onclose = () => this.#lose();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  async #lose() {
    this.#hangUp();
    this.connection = "lost";
    // Who is speaking is no longer known.
    this.pulse = null;
    this.#tell({});
    // A refused socket does not say why, but a request does.
    const probe = this.role === "judge" ? get("/api/me") : this.get("/search", { person: "-" });
    const error = await probe.catch((refusal) => refusal);
    if (this.#signal.aborted) return;
    if (error instanceof ApiError && error.body?.error && error.status !== 429) {
      this.connection = "gone";
      this.farewell = reason(this.progress.trouble ?? error.message);
      this.#tell({});
      return;
    }
    this.#timer = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(LAST_RETRY_MS, this.#retryMs * 2);
  }

  /** @param {object} request */
  #send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /** @param {P.Frame} frame */
  #apply(frame) {
    const people = JSON.stringify(frame.header && this.header?.people);
    const renamed = people !== JSON.stringify(frame.header?.people);
    const change = changed({ all: !!frame.reset || renamed, header: !!frame.header });
    if (frame.reset) for (const part of [this.tiles, this.trees, this.debates]) part.clear();
    this.connection = "open";
    this.#retryMs = FIRST_RETRY_MS;
    this.#framedAt = performance.now();
    this.moment = frame.moment;
    this.header = frame.header ?? this.header;
    this.chapters = frame.chapters ?? this.chapters;
    this.progress = frame.progress ?? this.progress;
    this.silences = frame.silences ?? this.silences;
    this.pulse = frame.pulse ?? null;
    for (const [talk, tile] of Object.entries(frame.tiles ?? {})) {
      this.tiles.set(talk, tile);
      change.tiles.add(talk);
    }
    for (const [talk, { keep, nodes, contributions }] of Object.entries(frame.trees ?? {})) {
      const kept = this.trees.get(talk)?.nodes.slice(0, keep) ?? [];
      this.trees.set(talk, { nodes: kept.concat(nodes), contributions });
      change.trees.set(talk, keep);
    }
    for (const [talk, debate] of Object.entries(frame.debates ?? {})) {
      this.debates.set(talk, debate);
      change.debates.add(talk);
    }
    clearTimeout(this.#timer);
    if (this.pulse && this.moment.speed) this.#timer = setTimeout(() => this.#lose(), SILENT_MS);
    this.#tell(change);
  }

  /** @param {Partial<Change>} parts */
  #tell(parts) {
    const change = changed(parts);
    for (const listener of [...this.#listeners]) {
      if (this.#listeners.has(listener)) listener(change);
    }
  }
}

/**
 * @param {Partial<Change>} parts
 * @returns {Change}
 */
function changed(parts) {
  const nothing = { all: false, header: false, selection: false, sought: false };
  return { ...nothing, tiles: new Set(), trees: new Map(), debates: new Set(), ...parts };
}
