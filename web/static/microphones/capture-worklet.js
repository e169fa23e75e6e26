/** On the audio thread: turns filtered sound into 100 ms blocks of 16 kHz, 16-bit samples. */

const RATE = 16_000;
const BLOCK = 1600;

/** TypeScript has no library for this thread's globals. */
const scope = /** @type {any} */ (globalThis);
/** A muted track may come as no channel at all, and time must still pass. */
const SILENCE = new Float32Array(128);
const STEP = scope.sampleRate / RATE;

class Capture extends scope.AudioWorkletProcessor {
  #block = new Int16Array(BLOCK);
  #filled = 0;
  #previous = 0;
  /** Where the next sample falls, from 0 at the previous input sample to 1 at the present one. */
  #phase = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0]?.[0] ?? SILENCE) {
      for (; this.#phase < 1; this.#phase += STEP) {
        this.#add(this.#previous + (sample - this.#previous) * this.#phase);
      }
      this.#phase -= 1;
      this.#previous = sample;
    }
    return true;
  }

  /** @param {number} sample */
  #add(sample) {
    this.#block[this.#filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 32767);
    if (this.#filled < BLOCK) return;
    // Stamped here, since the page's own thread can be held up.
    this.port.postMessage({ samples: this.#block, captured: Date.now() / 1000 - BLOCK / RATE });
    this.#filled = 0;
  }
}

scope.registerProcessor("capture", Capture);
