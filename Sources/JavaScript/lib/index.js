"use strict";
const { Client } = require("./client.js");
const { ConnectionError, Refused } = require("./errors.js");

// Node finds the names for `import` only in a plain list like this one.
module.exports = { connect, ConnectionError, Refused };

/** @type {typeof import("../types").connect} */
function connect(options = {}) {
  return Client.connect(options);
}
