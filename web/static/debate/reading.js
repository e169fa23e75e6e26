/** One debate as this device shows it. */

/** @import { DebateView, SpeechView } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */

const VEIL = "talktree.scoresHidden";

export function isVeiled() {
  return localStorage.getItem(VEIL) !== null;
}

/** @param {boolean} veiled whether this device hides the model's and the judges' scores */
export function setVeiled(veiled) {
  if (veiled) localStorage.setItem(VEIL, "");
  else localStorage.removeItem(VEIL);
}

export class Reading {
  /** @type {DebateView | null} */ view = null;
  fullText = false;
  /** @type {Set<(view: DebateView) => void>} */ #listeners = new Set();

  /**
   * @param {Store} store
   * @param {string} talk
   * @param {boolean} editable
   * @param {AbortSignal} signal
   */
  constructor(store, talk, editable, signal) {
    this.store = store;
    this.talk = talk;
    this.editable = editable;
    store.subscribe((change) => {
      if (change.all || change.header || change.debates.has(talk)) this.#refresh();
    }, signal);
  }

  /** Whether this device keeps the round's time at this moment. */
  get isChairing() {
    return this.editable && this.store.isLive && !this.store.moment.replaying;
  }

  /** A judge who has handed in a sheet has asked to see the scores. */
  get veiled() {
    return isVeiled() && !this.store.debates.get(this.talk)?.sheet;
  }

  /**
   * Calls `listener` with each new view, and at once if there is one.
   * @param {(view: DebateView) => void} listener
   * @param {AbortSignal} signal
   */
  subscribe(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
    if (this.view) listener(this.view);
  }

  toggleVeil() {
    setVeiled(!isVeiled());
    this.#refresh();
  }

  toggleFullText() {
    this.fullText = !this.fullText;
    this.#refresh();
    return this.fullText;
  }

  #refresh() {
    const whole = this.store.debates.get(this.talk);
    if (!whole) return;
    const view = this.veiled ? withoutScores(whole) : whole;
    this.view = view;
    for (const listener of [...this.#listeners]) listener(view);
  }
}

/**
 * @param {DebateView} view
 * @returns {DebateView}
 */
function withoutScores(view) {
  return {
    ...view,
    agreement: null,
    points: view.points.map((point) => ({ ...point, unanswered: false })),
    speeches: view.speeches.map((speech) => ({
      ...speech,
      stances: {},
      judges: {},
      corrected: [],
      passages: speech.passages.map((passage) => ({ ...passage, pull: 0 })),
    })),
  };
}

/**
 * How far the round has got.
 * @param {DebateView} view
 * @returns {{begun: number, last?: SpeechView, running?: SpeechView, next?: SpeechView}}
 */
export function standing(view) {
  const begun = view.speeches.filter((speech) => speech.start !== null).length;
  const last = view.speeches[begun - 1];
  return {
    begun,
    last,
    running: last?.end === null ? last : undefined,
    next: view.speeches[begun],
  };
}
