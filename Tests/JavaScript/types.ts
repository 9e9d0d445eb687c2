// This is only type-checked. tsc fails if a line after @ts-expect-error has no error.

import { Client, ConnectionError, Layer, Refused, connect } from "lamina";

export async function rightUses(): Promise<number> {
  const client = await connect({ scene: "panel", onConnect: (again) => again.apply({ designSize: [800, 480] }) });
  const row: Layer = {
    type: "text",
    width: "50%",
    string: { var: "title" },
    pressed: { "transform.scale": 0.9 },
    gestures: ["tap", { type: "pan", edge: "left" }],
    bind: { opacity: { id: "knob", keyPath: "position.x", input: [0, 9], output: [0, 1] } },
    actions: { opacity: false, onOrderIn: { keyPath: "opacity", from: 0, timingFunction: "steps(4)" } },
  };
  await client.add({ id: "log", layout: "grid", gridColumns: [80, "auto", "1fr"], template: row }, { parent: "root" });
  await client.set("log", { "variables.accent": "teal", opacity: null, mask: null }, { animation: { type: "spring" } });
  await client.commit([{ op: "later", key: "k", after: 9, ops: [{ op: "splice", id: "log", items: [{ id: 1 }] }] }]);
  await client.animate("log", "turn", { type: "keyframe", keyPath: "variables.speed", values: [0, 1] });
  client.on("scroll", (event) => event.contentOffset[1].toFixed());
  try {
    for await (const { name, params } of client.events()) {
      if (name === "media" && params.state === "failed") return params.message.length;
      if (name === "reconnected" && params.restarted) break;
    }
  } catch (error) {
    if (error instanceof Refused || error instanceof ConnectionError) return error.reason.length;
  }
  const opacity: number = await client.get("log", "opacity", { shown: true });
  const hit = await client.call("hitTest", { point: [1, 2] });
  return opacity + hit.point[0] + (await client.call("info")).outputs.length;
}

export async function wrongNames(client: Client): Promise<void> {
  // @ts-expect-error
  await client.set("a", { opacty: 0 });
  // @ts-expect-error
  await client.set("a", { "position.z": 0 });
  // @ts-expect-error
  await client.set("a", { sublayers: [] });
  // @ts-expect-error
  await client.apply({ sublayers: [{ id: "a", sublayers: [{ colour: "red" }] }] });
  // @ts-expect-error
  await client.apply({ frame: [0, 0, 9, 9] });
  // @ts-expect-error
  await client.add({ designSize: [9, 9] });
  // @ts-expect-error
  await client.add({ pressed: { opacty: 0 } });
  // @ts-expect-error
  await client.animate("a", "fade", { keyPath: "opacty", to: 0 });
  // @ts-expect-error
  await client.animate("a", "fade", { keyPath: "opacity", duraton: 1 });
  // @ts-expect-error
  await client.get("a", "opacty");
  // @ts-expect-error
  await client.commit([{ op: "remove", id: "a", ifExist: true }]);
  // @ts-expect-error
  await client.commit([{ op: "delete", id: "a" }]);
  // @ts-expect-error
  await client.call("hittest", { point: [1, 2] });
  // @ts-expect-error
  await client.subscribe(["gestures"]);
  // @ts-expect-error
  client.on("gesture", (event) => event.contentOffset);
}

export async function wrongValues(client: Client): Promise<string> {
  // @ts-expect-error
  await client.set("a", { opacity: "half" });
  // @ts-expect-error
  await client.set("a", { position: [1, 2, 3] });
  // @ts-expect-error
  await client.set("a", { alignItems: "middle" });
  // @ts-expect-error
  await client.set("a", { width: "wide" });
  // @ts-expect-error
  await client.add({ type: "label" });
  // @ts-expect-error
  await client.remove("a", { animation: { timingFunction: "easeInn" } });
  // @ts-expect-error
  await client.remove("a", { wait: true });
  // @ts-expect-error
  await client.call("hitTest");
  // @ts-expect-error
  return client.get("a", "opacity");
}
