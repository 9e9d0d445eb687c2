// The events of docs/protocol.md.

import type { ErrorObject, Output, Point, Size, Surface, Visibility } from "./results";

export interface DaemonEvent {
  /** On the daemon's clock, in seconds. */
  time: number;
}

export interface SceneEvent extends DaemonEvent {
  scene: string;
}

export interface LayerEvent extends SceneEvent {
  /** It is absent if the layer has none. */
  id?: string;
  /** In a list: the id of the item whose row holds the layer, or else its index. */
  item?: string;
}

export interface GestureEvent extends LayerEvent {
  gesture: "tap" | "doubleTap" | "longPress" | "pan" | "swipe" | "pinch" | "rotate";
  state: "began" | "changed" | "ended" | "cancelled";
  point: Point;
  translation?: Point;
  velocity?: Point;
  /** In the pan of a draggable layer. */
  position?: Point;
  direction?: "left" | "right" | "up" | "down";
  scale?: number;
  rotation?: number;
  /** In a tap that a keyboard key made. */
  key?: string;
  /** These four repeat the settings of a gesture that has them. */
  taps?: number;
  fingers?: number;
  duration?: number;
  edge?: "top" | "left" | "bottom" | "right";
}

export interface FrameEvent extends DaemonEvent {
  output: string;
  frame: number;
  simulateMs: number;
  renderMs: number;
  presentMs: number;
  gpuMs?: number;
  inputMs?: number;
  missed: boolean;
  cause?: "simulate" | "render" | "present" | "gpu" | "schedule";
  layers: number;
  drawCalls: number;
  damagePixels: number;
  missingContent: number;
  planes?: number;
}

export type MediaEvent = LayerEvent &
  (
    | { state: "ready"; size: Size; duration: number | null }
    | { state: "looped" | "ended" | "stalled" }
    | { state: "failed"; message: string }
  );

/** The params of each event. */
export interface Events {
  presented: SceneEvent & { transaction: number; name?: string; shown: boolean };
  completed: SceneEvent & { transaction: number; name?: string; finished: boolean };
  animationStarted: LayerEvent & { key: string | null };
  animationStopped: LayerEvent & { key: string | null; finished: boolean };
  touch: LayerEvent & { phase: "down" | "move" | "up" | "cancel"; slot: number; point: Point };
  gesture: GestureEvent;
  settled: LayerEvent & { position: Point };
  focus: SceneEvent & { id?: string | null; item?: string };
  text: LayerEvent & { string: string; submitted: boolean };
  scroll: LayerEvent & { contentOffset: Point; state: "dragging" | "decelerating" | "idle"; zoomScale?: number };
  contact: LayerEvent & { began: boolean; other?: string; boundary?: string; point?: Point };
  rest: LayerEvent;
  later: SceneEvent & { key: string; error?: ErrorObject };
  visibility: LayerEvent & Visibility;
  media: MediaEvent;
  surface: DaemonEvent & Surface;
  frame: FrameEvent;
  output: DaemonEvent & Output;
  key: DaemonEvent & { code: number; name: string; down: boolean; text?: string; repeat?: boolean };
}
