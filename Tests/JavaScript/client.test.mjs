// Tests/EndToEnd/test_javascript_client.py runs this beside the installed package, and names the daemon in $LAMINAD.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionError, Refused, connect } from "lamina";

const SCENE = {
  sublayers: [
    { id: "a", frame: [0, 0, 20, 20], backgroundColor: "red", gestures: ["tap"] },
    { id: "log", template: {}, items: [] },
  ],
};
const APPEND = { op: "splice", id: "log", items: [{}] };
const FADE = { op: "set", id: "a", values: { opacity: 0 } };

/** One daemon after another at the same path. It and its clients end with the test. */
class Service {
  #clients = [];

  constructor(context) {
    this.folder = mkdtempSync(`${tmpdir()}/lamina-`);
    this.path = `${this.folder}/socket`;
    context.after(async () => {
      for (const client of this.#clients) client.close();
      await this.kill();
      rmSync(this.folder, { recursive: true });
    });
  }

  start(config = "") {
    writeFileSync(`${this.folder}/lamina.conf`, config);
    const flags = "--backend headless --renderer cpu --clock manual --size 40x30".split(" ");
    flags.push("--socket", this.path, "--config", `${this.folder}/lamina.conf`);
    this.daemon = spawn(process.env.LAMINAD, flags, { stdio: "ignore" });
    this.exit = once(this.daemon, "exit");
    return this;
  }

  async kill() {
    this.daemon?.kill("SIGKILL");
    await this.exit;
  }

  async connect(options) {
    const client = await connect({ path: this.path, waitForDaemon: true, ...options });
    this.#clients.push(client);
    return client;
  }
}

const next = (client, name) => new Promise((resolve) => client.once(name, resolve));

test("each method does what its request does", async (context) => {
  const service = new Service(context).start();
  const client = await service.connect({ scene: "own" });
  await client.apply(SCENE);
  await client.add({ id: "b", type: "text", string: "Größe 😀", focusable: true }, { parent: "a" });
  await client.focus("b");
  await client.animate("b", "fade", { keyPath: "opacity", to: 0, duration: 1 });
  await client.call("advance", { seconds: 0.25 });
  assert.equal(await client.get("b", "opacity", { shown: true }), 0.75);
  assert.equal(await client.get("b", "string"), "Größe 😀");
  assert.equal((await client.call("dump", { id: "a", scene: undefined })).layer.sublayers[0].id, "b");
  await client.remove("b");
  assert.equal((await client.stats()).layers, 4);

  writeFileSync(`${service.folder}/a.png`, await client.snapshot({ id: "a" }));
  const [uploaded] = await Promise.all([
    client.upload("a", `${service.folder}/a.png`),
    client.set("a", { contents: "a" }),
  ]);
  assert.deepEqual(uploaded, { size: [20, 20] });
  await client.set("a", { contents: null }, { animation: false });
  await client.release("a");
  await client.call("advance", { seconds: 1 });
  await assert.rejects(client.set("root", { contents: "a" }), { reason: "noSuchAsset" });
});

test("a mistake is explained, and harms no other request", async (context) => {
  const client = await new Service(context).start("[limits]\nmessageBytes = 64K").connect();
  await client.apply(SCENE);
  const [fade] = await Promise.all([
    client.commit([FADE], { wait: "completed" }),
    assert.rejects(client.remove("\ud800"), { reason: "parseError" }),
    assert.rejects(client.upload("large", new Uint8Array(100_000)), /messageBytes/),
    assert.rejects(client.set("a", { opacty: 0 }), { reason: "unknownField", path: "ops[0].values.opacty" }),
    assert.rejects(client.remove("ghost"), Refused),
    assert.rejects(client.set("a", { opacity: NaN }), /"opacity" is NaN/),
    client.call("advance", { seconds: 1 }),
  ]);
  assert.equal(fade.finished, true);
});

test("many large requests are pipelined in order", async (context) => {
  const client = await new Service(context).start().connect();
  const texts = Array.from({ length: 500 }, (_, number) => `${number}é😀`.repeat(1000));
  const requests = texts.flatMap((text) => [
    client.set("root", { "variables.text": text }),
    client.get("root", "variables.text"),
  ]);
  const results = await Promise.all(requests);
  assert.ok(texts.every((text, number) => results[2 * number + 1] === text));
});

test("events reach listeners and loops, which end with the client", async (context) => {
  const client = await new Service(context).start().connect();
  const heard = [];
  const listener = (event) => heard.push(event.id);
  const events = client.on("gesture", listener).events();
  const tap = () => Promise.all(["down", "up"].map((phase) => client.call("touch", { phase, point: [5, 5] })));
  await client.subscribe(["gesture"]);
  await client.apply(SCENE);
  await tap();
  client.off("gesture", listener);
  await tap();
  const cutOff = assert.rejects(client.commit([FADE], { wait: "completed" }), { reason: "closed" });
  client.close();
  await cutOff;
  const looped = [];
  for await (const { name, params } of events) looped.push(`${name} ${params.id}`);
  assert.deepEqual([heard, looped], [["a"], ["gesture a", "gesture a"]]);
  await assert.rejects(client.stats(), { reason: "closed" });
});

test("after a restart the subscription and the hook come first, and nothing is sent twice", async (context) => {
  const service = new Service(context).start();
  const onConnect = async (client) => {
    await sleep(10);
    await client.apply(SCENE);
  };
  const client = await service.connect({ onConnect });
  await client.subscribe(["animationStarted"]);
  await assert.rejects(client.subscribe(["nonsense"]), Refused);
  const events = client.events();

  // On the manual clock this commit takes effect, and gets no reply.
  const unanswered = client.commit([APPEND, FADE], { wait: "completed" });
  const lost = assert.rejects(unanswered, { reason: "lost", message: /may or may not/ });
  assert.equal((await events.next()).value.name, "animationStarted");
  await Promise.all([service.kill(), lost]);
  const held = [client.commit([APPEND]), client.commit([FADE]), client.call("advance", { seconds: 0.1 })];
  service.start();
  await Promise.all(held);
  assert.deepEqual(await client.get("log", "items"), [{}]);
  assert.deepEqual((await events.next()).value, { name: "disconnected", params: {} });
  assert.deepEqual((await events.next()).value, { name: "reconnected", params: { restarted: true } });
  assert.equal((await events.next()).value.name, "animationStarted");
});

test("a request that is made while the hook runs waits for it", async (context) => {
  const service = new Service(context).start();
  let step = () => {};
  const onConnect = async (client) => {
    await step();
    await client.apply(SCENE);
  };
  const client = await service.connect({ onConnect });
  const paused = new Promise((resolve) => (step = () => new Promise(resolve)));
  await service.kill();
  service.start();
  const resume = await paused;
  const appended = client.commit([APPEND]);
  resume();
  await appended;
  assert.deepEqual(await client.get("log", "items"), [{}]);
});

test("a hook that is cut off runs again, and one that fails ends the client", async (context) => {
  const service = new Service(context).start();
  const restart = async () => {
    await service.kill();
    service.start();
  };
  const steps = [() => {}, restart, (client) => client.remove("ghost")];
  const onConnect = async (client) => {
    await steps.shift()(client);
    await client.apply(SCENE);
  };
  const client = await service.connect({ onConnect });
  const failure = next(client, "error");
  await restart();
  assert.equal((await failure).reason, "noSuchLayer");
  await assert.rejects(client.stats(), Refused);
  await assert.rejects(service.connect({ onConnect: (other) => other.remove("ghost") }), Refused);
});

test("without reconnection a lost daemon ends the client", async (context) => {
  const service = new Service(context).start();
  const client = await service.connect({ reconnect: false });
  const ends = [next(client, "close"), assert.rejects(client.events().next(), { reason: "lost" })];
  await service.kill();
  assert.ok((await Promise.all(ends))[0] instanceof ConnectionError);
  await assert.rejects(client.stats(), { reason: "lost" });
});

test("a missing daemon is explained, and the wait for one can be ended", async (context) => {
  const { path } = new Service(context);
  const message = `cannot reach laminad at ${path} (ENOENT)`;
  await assert.rejects(connect({ path }), { reason: "notRunning", message });
  await assert.rejects(connect({ path, waitForDaemon: true, signal: AbortSignal.timeout(50) }), {
    name: "TimeoutError",
  });
});
