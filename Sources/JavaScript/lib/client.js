"use strict";
const { EventEmitter, on } = require("node:events");
const { readFileSync } = require("node:fs");
const { Request } = require("./connection.js");
const { ConnectionError } = require("./errors.js");
const { Session } = require("./session.js");

/** @typedef {import("../types").Client} Declared */

// The name under which every event is emitted once more for `events`. After the last one, it is emitted with nothing.
const ANY_EVENT = Symbol("any event");

/**
 * The methods are described in types/index.d.ts.
 * @implements {Declared}
 */
class Client {
  #emitter = new EventEmitter().setMaxListeners(0);
  #closed = new ConnectionError("closed", "the client is closed");
  #session;

  /**
   * @param {import("../types").Options} options
   * @returns {Promise<Client>}
   */
  static async connect(options) {
    const { signal } = options;
    const client = new Client(options);
    const abort = () => client.#session.end(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      await client.#start();
    } finally {
      signal?.removeEventListener("abort", abort);
    }
    return client;
  }

  /** @param {import("../types").Options} options */
  constructor(options) {
    this.scene = options.scene ?? "main";
    const deliver = (/** @type {string} */ name, /** @type {object} */ params) => {
      this.#emitSoon(name, params);
      this.#emitSoon(ANY_EVENT, { name, params });
    };
    this.#session = new Session(options, deliver, () => options.onConnect?.(this));
  }

  /** @type {(method: string, params?: object) => Promise<any>} */
  async call(method, params = {}) {
    const { scene = this.scene, ...rest } = /** @type {{scene?: string}} */ (params);
    return this.#session.send(new Request(method, { scene, ...rest }));
  }

  /** @type {Declared["commit"]} */
  commit(ops, options) {
    return this.call("commit", { ops, ...options });
  }

  /** @type {Declared["apply"]} */
  apply(root, options) {
    return this.commit([{ op: "apply", layer: root }], options);
  }

  /** @type {Declared["add"]} */
  add(layer, placeAndOptions) {
    const { parent, ...options } = placeAndOptions ?? {};
    return this.commit([{ op: "add", layer, parent }], options);
  }

  /** @type {Declared["set"]} */
  set(id, values, options) {
    return this.commit([{ op: "set", id, values }], options);
  }

  /** @type {Declared["animate"]} */
  animate(id, key, animation, options) {
    return this.commit([{ op: "animate", id, key, animation }], options);
  }

  /** @type {Declared["remove"]} */
  remove(id, options) {
    return this.commit([{ op: "remove", id }], options);
  }

  /** @type {Declared["focus"]} */
  focus(id, options) {
    return this.commit([{ op: "focus", id }], options);
  }

  /** @type {Declared["get"]} */
  async get(id, keyPath, { shown = false } = {}) {
    const result = await this.call("get", { id, keyPath });
    return shown ? result.presentation : result.model;
  }

  /** @type {Declared["upload"]} */
  async upload(name, file) {
    // The file is read at once, so that a commit which is made next cannot overtake the upload.
    const bytes = file instanceof Uint8Array ? file : readFileSync(file);
    return this.call("asset", { name, data: Buffer.from(bytes).toString("base64") });
  }

  /** @type {Declared["release"]} */
  async release(name) {
    await this.call("asset", { name, data: null });
  }

  /** @type {Declared["stats"]} */
  stats() {
    return this.call("stats");
  }

  /** @type {Declared["snapshot"]} */
  async snapshot(options) {
    return Buffer.from((await this.call("snapshot", options)).png, "base64");
  }

  /** @type {Declared["subscribe"]} */
  async subscribe(events, options) {
    await this.call("subscribe", { events, ...options });
  }

  /** @type {(name: string, listener: (params: any) => void) => this} */
  on(name, listener) {
    this.#emitter.on(name, listener);
    return this;
  }

  /** @type {(name: string, listener: (params: any) => void) => this} */
  once(name, listener) {
    this.#emitter.once(name, listener);
    return this;
  }

  /** @type {(name: string, listener: (params: any) => void) => this} */
  off(name, listener) {
    this.#emitter.off(name, listener);
    return this;
  }

  /** @type {Declared["events"]} */
  events() {
    // A generator would start to listen only when its first event is asked for.
    return this.#untilEnd(this.#session.ending ? [] : on(this.#emitter, ANY_EVENT));
  }

  /** @type {Declared["close"]} */
  close() {
    this.#session.end(this.#closed);
  }

  /** @returns {Promise<void>} */
  #start() {
    return new Promise((resolve, reject) => {
      let wasReady = false;
      const noteReady = () => {
        wasReady = true;
        resolve();
      };
      this.#session.run(noteReady).then(() => {
        const error = this.#session.ending?.error;
        this.#emitSoon(ANY_EVENT, undefined);
        this.#emitSoon("close", error === this.#closed ? undefined : error);
        if (!wasReady) reject(error);
        // Nobody awaits the hook of a later connection, so its fault must not pass unseen.
        else if (!(error instanceof ConnectionError)) this.#emitSoon("error", error);
      });
    });
  }

  /**
   * @param {AsyncIterable<any[]> | never[]} emitted
   * @returns {AsyncGenerator<import("../types").Event>}
   */
  async *#untilEnd(emitted) {
    for await (const [event] of emitted) {
      if (!event) break;
      yield event;
    }
    if (this.#session.ending?.error !== this.#closed) throw this.#session.ending?.error;
  }

  /**
   * A listener that throws must not disturb the reading of the socket.
   * @param {string | symbol} name
   * @param {unknown} value
   */
  #emitSoon(name, value) {
    queueMicrotask(() => this.#emitter.emit(name, value));
  }
}

module.exports = { Client };
