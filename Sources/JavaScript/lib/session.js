"use strict";
const { AsyncLocalStorage } = require("node:async_hooks");
const { Connection, Request } = require("./connection.js");
const { ConnectionError, Refused } = require("./errors.js");

// Between attempts to connect. The pause doubles after each failure.
const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 1000;

/** Carries requests over one connection after another. */
class Session {
  /**
   * Why the session has ended, once it has.
   * @type {{error: unknown} | undefined}
   */
  ending;
  /** @type {Connection | undefined} */
  #connection;
  /** Whether the hook has run on the connection. */
  #isReady = false;
  /**
   * Gives the hook, and all that it starts, the connection that it is preparing.
   * @type {AsyncLocalStorage<Connection>}
   */
  #hookContext = new AsyncLocalStorage();
  /**
   * The requests that wait for a connection, in their order.
   * @type {Request[]}
   */
  #held = [];
  /** @type {Record<string, unknown> | undefined} */
  #subscription;
  /** @type {string | undefined} */
  #instance;
  #cutPauseShort = () => {};
  #options;
  #onEvent;
  #hook;

  /**
   * @param {import("../types").Options} options
   * @param {import("./connection.js").EventHandler} onEvent
   * @param {() => unknown} hook Runs on every connection, before the requests that wait for one.
   */
  constructor(options, onEvent, hook) {
    this.#options = options;
    this.#onEvent = onEvent;
    this.#hook = hook;
  }

  /**
   * @param {Request} request
   * @returns {Promise<any>}
   */
  async send(request) {
    const connection = this.#connection;
    const mayPass = this.#isReady ? !connection?.failure : this.#hookContext.getStore() === connection;
    if (this.ending) request.reject(this.ending.error);
    else if (connection && mayPass) connection.send(request);
    else this.#held.push(request);
    const result = await request.result;
    if (request.method === "subscribe") this.#subscription = JSON.parse(request.params);
    return result;
  }

  /**
   * Keeps a connection until the session ends.
   * @param {() => void} onReady
   * @returns {Promise<void>}
   */
  async run(onReady) {
    let pause = FIRST_PAUSE_MS;
    while (!this.ending) {
      try {
        const connection = await this.#prepare();
        pause = FIRST_PAUSE_MS;
        onReady();
        await connection.ended;
        if (!this.ending && this.#options.reconnect !== false) this.#onEvent("disconnected", {});
        throw connection.failure;
      } catch (error) {
        if (!this.#retriesAfter(error)) this.end(error);
      }
      this.#connection = undefined;
      this.#isReady = false;
      if (!this.ending) await this.#sleep(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }

  /** @param {unknown} error */
  end(error) {
    this.ending ??= { error };
    this.#connection?.end(new ConnectionError("closed", "the client is closed"));
    for (const request of this.#held.splice(0)) request.reject(this.ending.error);
    this.#cutPauseShort();
  }

  /** @returns {Promise<Connection>} */
  async #prepare() {
    const connection = await Connection.open(this.#options.path, this.#onEvent);
    this.#connection = connection;
    if (this.ending) throw this.ending.error;
    const instance = await this.#greet(connection);
    try {
      await this.#hookContext.run(connection, this.#hook);
    } finally {
      // While it is enabled, it slows down every promise of the program.
      this.#hookContext.disable();
    }
    if (connection.failure) throw connection.failure;
    if (this.#instance !== undefined) this.#onEvent("reconnected", { restarted: instance !== this.#instance });
    this.#instance = instance;
    this.#isReady = true;
    for (const request of this.#held.splice(0)) connection.send(request);
    return connection;
  }

  /**
   * Restores the subscription, and asks which daemon this is.
   * @param {Connection} connection
   * @returns {Promise<string>}
   */
  async #greet(connection) {
    try {
      if (this.#subscription) await connection.send(new Request("subscribe", this.#subscription));
      return (await connection.send(new Request("info", {}))).instance;
    } catch (error) {
      // A daemon that has too many clients says so, and hangs up.
      if (!(error instanceof Refused)) throw error;
      const failure = new ConnectionError("lost", `laminad refused the connection: ${error.message}`);
      connection.end(failure);
      throw failure;
    }
  }

  /**
   * @param {unknown} error
   * @returns {boolean}
   */
  #retriesAfter(error) {
    // While the connection holds, any error is the hook's own.
    if (this.ending || !(error instanceof ConnectionError) || (this.#connection && !this.#connection.failure)) {
      return false;
    }
    if (this.#instance !== undefined) return this.#options.reconnect !== false;
    return Boolean(this.#options.waitForDaemon) && ["notRunning", "lost"].includes(error.reason);
  }

  /**
   * @param {number} milliseconds
   * @returns {Promise<void>}
   */
  #sleep(milliseconds) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#cutPauseShort = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

module.exports = { Session };
