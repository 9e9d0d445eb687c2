"use strict";

/** The daemon refused a request, and changed nothing. */
class Refused extends Error {
  /** @param {import("../types").ErrorObject} error */
  constructor(error) {
    const path = error.data?.path ?? "";
    super(path ? `${path}: ${error.message}` : error.message);
    this.name = "Refused";
    this.code = error.code;
    this.reason = error.data?.reason ?? "";
    this.path = path;
  }
}

/** The daemon could not be reached, or went away. */
class ConnectionError extends Error {
  /**
   * @param {import("../types").ConnectionError["reason"]} reason
   * @param {string} message
   */
  constructor(reason, message) {
    super(message);
    this.name = "ConnectionError";
    this.reason = reason;
  }
}

module.exports = { ConnectionError, Refused };
