"use strict";
const net = require("node:net");
const { ConnectionError, Refused } = require("./errors.js");

const NOT_RUNNING = ["ENOENT", "ECONNREFUSED", "EAGAIN"];
const FORBIDDEN = ["EACCES", "EPERM"];

/** @typedef {(name: string, params: object) => void} EventHandler */

/** A request and its future result. It is encoded at once, so that later changes to its params do not reach it. */
class Request {
  /** @type {(result: unknown) => void} */
  resolve = () => {};
  /** @type {(error: unknown) => void} */
  reject = () => {};

  /**
   * @param {string} method
   * @param {Record<string, unknown>} params
   */
  constructor(method, params) {
    this.method = method;
    this.params = JSON.stringify(params, refuseNonFinite);
    this.mayAnswerLate = method === "asset" || Boolean(params.wait);
    /** @type {Promise<any>} */
    this.result = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }
}

/**
 * JSON.stringify would write null for such a number, which sets a property to its default.
 * @param {string} key
 * @param {unknown} value
 * @returns {unknown}
 */
function refuseNonFinite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`"${key}" is ${value}, and JSON has no such number`);
  }
  return value;
}

/** One socket to the daemon. It reads while it writes, so neither side can block the other. */
class Connection {
  /** @type {ConnectionError | undefined} */
  failure;
  /** @type {Map<number, Request>} */
  #inFlight = new Map();
  #lastId = 0;
  #highestAnsweredId = 0;
  #unread = "";
  #socket;
  #onEvent;

  /**
   * @param {string | undefined} path By default $LAMINA_SOCKET, else the user's socket, else the system's.
   * @param {EventHandler} onEvent
   * @returns {Promise<Connection>}
   */
  static async open(path, onEvent) {
    const chosen = path || process.env.LAMINA_SOCKET;
    const folders = [process.env.XDG_RUNTIME_DIR, "/run/lamina"].filter(Boolean);
    const codes = [];
    const tried = [];
    for (const candidate of chosen ? [chosen] : folders.map((folder) => `${folder}/lamina.sock`)) {
      const socket = net.createConnection({ path: candidate });
      /** @type {string | undefined} */
      const code = await new Promise((resolve) => {
        socket.once("connect", () => resolve(undefined));
        socket.once("error", (/** @type {{code: string}} */ error) => resolve(error.code));
      });
      if (code === undefined) return new Connection(socket, onEvent);
      codes.push(code);
      tried.push(`${candidate} (${code})`);
    }
    const message = `cannot reach laminad at ${tried.join(" or ")}`;
    if (codes.some((code) => FORBIDDEN.includes(code))) throw new ConnectionError("forbidden", message);
    throw new ConnectionError(codes.every((code) => NOT_RUNNING.includes(code)) ? "notRunning" : "other", message);
  }

  /**
   * @param {net.Socket} socket
   * @param {EventHandler} onEvent
   */
  constructor(socket, onEvent) {
    this.#socket = socket;
    this.#onEvent = onEvent;
    const lose = () => this.end(new ConnectionError("lost", "laminad closed the connection"));
    socket.setEncoding("utf8");
    socket.on("data", (/** @type {string} */ text) => this.#read(text));
    socket.on("end", lose);
    socket.on("error", lose);
    /** @type {Promise<unknown>} */
    this.ended = new Promise((resolve) => socket.once("close", resolve));
  }

  /**
   * @param {Request} request
   * @returns {Promise<any>}
   */
  send(request) {
    if (this.failure) {
      request.reject(this.failure);
      return request.result;
    }
    if (this.#inFlight.get(this.#lastId)?.mayAnswerLate) {
      // The reply to this shows that the daemon could read the previous request. `#receive` needs to know.
      const marker = new Request("info", {});
      marker.result.catch(() => {});
      this.#write(marker);
    }
    this.#write(request);
    return request.result;
  }

  /**
   * The requests in flight fail, because nobody knows whether they took effect.
   * @param {ConnectionError} failure
   */
  end(failure) {
    this.failure ??= failure;
    this.#socket.destroy();
    const message = `${failure.message}; the request may or may not have taken effect`;
    for (const request of this.#inFlight.values()) request.reject(new ConnectionError(failure.reason, message));
    this.#inFlight.clear();
  }

  /** @param {Request} request */
  #write(request) {
    this.#lastId += 1;
    this.#inFlight.set(this.#lastId, request);
    const method = JSON.stringify(request.method);
    this.#socket.write(`{"id":${this.#lastId},"method":${method},"params":${request.params}}\n`);
  }

  /** @param {string} text */
  #read(text) {
    const lines = text.split("\n");
    lines[0] = this.#unread + lines[0];
    this.#unread = lines.pop() ?? "";
    for (const line of lines) {
      try {
        this.#receive(JSON.parse(line));
      } catch {
        this.end(new ConnectionError("other", `the socket's answer is not Lamina's protocol: ${line.slice(0, 80)}`));
        return;
      }
    }
  }

  /** @param {any} message */
  #receive(message) {
    if ("method" in message) {
      this.#onEvent(message.method, message.params);
      return;
    }
    // With no id, the daemon could not read a line. It reads them in order, so that is the first with no later reply.
    const id = message.id ?? [...this.#inFlight.keys()].find((sent) => sent > this.#highestAnsweredId) ?? 0;
    this.#highestAnsweredId = Math.max(this.#highestAnsweredId, id);
    const request = this.#inFlight.get(id);
    this.#inFlight.delete(id);
    if (message.error) request?.reject(new Refused(message.error));
    else request?.resolve(message.result);
  }
}

module.exports = { Connection, Request };
