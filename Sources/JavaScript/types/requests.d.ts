// The methods and ops of docs/protocol.md. The schema describes only layers, so these are not generated.

import type { Events } from "./events";
import type { Info, Output, Point, Size, Statistics, Visibility } from "./results";
import type { Action, Animation, Behavior, KeyPath, Layer, Properties, Root, Values, Variable } from "./scene";

export interface InScene {
  /** By default the client's. */
  scene?: string;
}

/** The type of a key path's value, with variables resolved. */
export type ValueOf<Path extends KeyPath> = Path extends keyof Properties
  ? Exclude<Properties[Path], Variable | undefined>
  : unknown;

/** One entry of a list. Its fields are the variables of its row. */
export type Item = { id?: string | number; [variable: string]: unknown };

/** A place among siblings. Give one of these at most. */
export interface Place {
  index?: number;
  above?: string;
  below?: string;
}

/** The fields of each op. */
export interface Ops {
  add: Place & { layer: Layer; parent?: string };
  set: { id: string; values: Values; animation?: Action };
  move: Place & { id: string; parent?: string };
  remove: { id: string; ifExists?: boolean };
  apply: { layer: Layer | Root; id?: string; animation?: Action };
  splice: { id: string; index?: number; remove?: number; items?: readonly Item[]; animation?: Action };
  reveal: { id: string; animation?: Action };
  focus: { id: string | null };
  animate: { id: string; animation: Animation; key?: string };
  stop: { id: string; key?: string; hold?: boolean };
  control: {
    name: string;
    paused?: boolean;
    fraction?: number;
    reversed?: boolean;
    speed?: number;
    finish?: "start" | "current" | "end";
  };
  later: { key: string; ops: readonly Op[] | null; after?: number | string; at?: number | string; animation?: Action };
  behave: { id: string; key: string; behavior: Behavior | null };
}

export type Op = { [Name in keyof Ops]: { op: Name } & InScene & Ops[Name] }[keyof Ops];

export interface CommitOptions extends InScene {
  /** How the changes of `set` and `apply` animate. False makes them immediate. */
  animation?: Action;
  /** Names the commit's animations for the op `control`. */
  name?: string;
  paused?: boolean;
  wait?: "presented" | "completed";
}

export interface CommitResult {
  transaction: number;
  /** After waiting for "presented". It is false if the scene's output is off or absent. */
  shown?: boolean;
  /** After waiting for "completed". It is false if an animation was cut short. */
  finished?: boolean;
  /** What the files that it names use, and that is not drawn. */
  warnings?: string[];
}

/** An image has a `size` and a font a `family`. A Lottie file has a `size` and the rest. */
export interface AssetResult {
  size?: Size;
  family?: string;
  duration?: number;
  frameRate?: number;
  markers?: string[];
  warnings?: string[];
}

export interface Methods {
  commit: { params: CommitOptions & { ops: readonly Op[] }; result: CommitResult };
  get: { params: { id?: string; keyPath?: KeyPath }; result: { model: unknown; presentation: unknown } };
  dump: { params: { id?: string; resolved?: boolean }; result: { layer: Layer & Root } };
  hitTest: { params: { point: Readonly<Point> }; result: { id: string; point: Point } };
  convert: { params: { point: Readonly<Point>; from?: string; to?: string }; result: { point: Point } };
  asset: { params: { name: string; data: string | null }; result: AssetResult };
  import: { params: { name: string }; result: { layer: Root; images: Record<string, string> } };
  measure: { params: Properties; result: { size: Size; baseline: number; lines: number } };
  snapshot: { params: { output?: string; id?: string }; result: { png: string; size: Size } };
  visibility: { params: { id?: string }; result: Visibility };
  subscribe: { params: { events: readonly (keyof Events)[] | "all" }; result: {} };
  touch: {
    params: {
      phase: "down" | "move" | "up" | "cancel" | "wheel";
      point?: Readonly<Point>;
      slot?: number;
      button?: "left" | "right" | "middle";
      delta?: Readonly<Point>;
      output?: string;
    };
    result: {};
  };
  key: { params: { name: string; down?: boolean } | { text: string }; result: {} };
  output: {
    params: { name?: string; power?: boolean; brightness?: number; rotation?: Output["rotation"] };
    result: Output;
  };
  info: { params: {}; result: Info };
  stats: { params: {}; result: Statistics };
  advance: { params: { seconds: number } | { frames: number }; result: { time: number } };
  schema: { params: {}; result: Record<string, unknown> };
}
