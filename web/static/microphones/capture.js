/** This device's microphone. */

/** @typedef {{samples: Int16Array, captured: number}} Block `captured` is Unix time, in seconds */
/** @typedef {"insecure" | "refused" | "missing" | "busy"} Obstacle */

export const STALLED_MS = 2000;
const METER_RANGE_DB = 60;
// An eighth-order Butterworth filter keeps what 16 kHz cannot hold from folding into the speech.
const CUTOFF_HZ = 7200;
const RESONANCES_DB = [-5.85, -4.42, -0.92, 8.17];
// Levels are compared between neighbours to tell who spoke, so the browser must not adjust them.
const UNTOUCHED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

export function isSecure() {
  return isSecureContext && !!navigator.mediaDevices;
}

/**
 * @param {unknown} error from `Capture.open`
 * @returns {Obstacle}
 */
export function obstacleOf(error) {
  // Not every browser's errors here are instances of Error.
  const { name = "" } = /** @type {{name?: string}} */ (error);
  if (!isSecure()) return "insecure";
  if (["NotAllowedError", "SecurityError"].includes(name)) return "refused";
  return ["NotFoundError", "OverconstrainedError"].includes(name) ? "missing" : "busy";
}

/**
 * From 0 to 1.
 * @param {Int16Array} samples
 */
export function levelOf(samples) {
  const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
  return Math.max(0, 1 + (10 * Math.log10(power / 32767 ** 2)) / METER_RANGE_DB) || 0;
}

export class Capture {
  #heardAt = Date.now();
  #track;
  #context;

  /**
   * @param {(block: Block) => void} hear
   * @param {string} [deviceId] opens that microphone and no other
   */
  static async open(hear, deviceId) {
    const audio = { ...UNTOUCHED, ...(deviceId && { deviceId: { exact: deviceId } }) };
    const stream = await navigator.mediaDevices.getUserMedia({ audio });
    const capture = new Capture(stream);
    await capture.#connect(stream, hear).catch((error) => {
      capture.close();
      throw error;
    });
    return capture;
  }

  /** @param {MediaStream} stream */
  constructor(stream) {
    this.#track = /** @type {MediaStreamTrack} */ (stream.getAudioTracks()[0]);
    // At the device's own rate: some browsers refuse to feed a microphone into any other.
    this.#context = new AudioContext();
    // After a call, iOS leaves it suspended.
    this.#context.onstatechange = () => this.wake();
    this.label = this.#track.label;
    this.deviceId = this.#track.getSettings().deviceId;
  }

  /** A locked phone or an unplugged headset stops the samples without a word. */
  get isStalled() {
    return Date.now() - this.#heardAt > STALLED_MS;
  }

  get hasEnded() {
    return this.#track.readyState === "ended";
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.#track.enabled = !muted;
  }

  /** Resuming while iOS has it "interrupted" can leave it running with its clock stopped. */
  wake() {
    if (this.#context.state === "suspended") this.#context.resume().catch(() => {});
  }

  close() {
    this.#track.stop();
    this.#context.close().catch(() => {});
  }

  /**
   * @param {MediaStream} stream
   * @param {(block: Block) => void} hear
   */
  async #connect(stream, hear) {
    const context = this.#context;
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    const mono = /** @type {const} */ ({ channelCount: 1, channelCountMode: "explicit" });
    const worklet = new AudioWorkletNode(context, "capture", mono);
    worklet.port.onmessage = ({ data }) => {
      // A browser may mute a track that we have disabled, and that is no fault.
      if (this.hasEnded || (this.#track.muted && this.#track.enabled)) return;
      this.#heardAt = Date.now();
      hear(data);
    };
    /** @type {AudioNode} */
    let last = context.createMediaStreamSource(stream);
    for (const Q of RESONANCES_DB) {
      last = last.connect(new BiquadFilterNode(context, { frequency: CUTOFF_HZ, Q, ...mono }));
    }
    // The worklet's output is silent, but Safari runs only what leads to the speakers.
    last.connect(worklet).connect(context.destination);
    this.#heardAt = Date.now();
    this.wake();
  }
}
