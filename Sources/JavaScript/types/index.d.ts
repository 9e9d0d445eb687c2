// These declarations need no other package, not even @types/node.

import type { Events } from "./events";
import type { AssetResult, CommitOptions, CommitResult, InScene, Methods, Op, ValueOf } from "./requests";
import type { ErrorObject } from "./results";
import type { Animation, KeyPath, Layer, Root, Values } from "./scene";

export * from "./events";
export * from "./requests";
export * from "./results";
export * from "./scene";

export interface Options {
  /** The scene that requests are about. The default is "main". */
  scene?: string;
  /** By default $LAMINA_SOCKET, else the user's socket, else the system's. */
  path?: string;
  /** Whether to connect again when the connection is lost. The default is true. */
  reconnect?: boolean;
  /** Whether to wait, rather than fail, if the daemon is not running yet. */
  waitForDaemon?: boolean;
  /** Runs on every connection, before any request that is waiting for one. Send the scene here. */
  onConnect?: (client: Client) => unknown;
  /** An AbortSignal that ends the wait for the first connection. */
  signal?: {
    readonly aborted: boolean;
    readonly reason?: unknown;
    addEventListener(type: "abort", listener: () => void): void;
    removeEventListener(type: "abort", listener: () => void): void;
  };
}

/** Resolves when the daemon has answered and `onConnect` has run. */
export function connect(options?: Options): Promise<Client>;

/** The events that the library itself adds to a stream. They need no subscription. */
export interface ConnectionEvents {
  disconnected: {};
  /** `restarted` says whether this is a new run of the daemon, which has only what it kept on disk. */
  reconnected: { restarted: boolean };
}

/** What a listener gets, by the name of the event. */
export interface Emitted extends Events, ConnectionEvents {
  /** The client has ended. The value is the cause, unless that was `close`. */
  close: unknown;
  /** `onConnect` has failed on a later connection. With no listener, that ends the process. */
  error: unknown;
}

export type Event = {
  [Name in keyof (Events & ConnectionEvents)]: { name: Name; params: Emitted[Name] };
}[keyof (Events & ConnectionEvents)];

/** Each request is sent when its method is called, so requests that are not awaited in turn are pipelined. */
export interface Client {
  readonly scene: string;

  /** Sends any request. */
  call<Method extends keyof Methods>(
    method: Method,
    ...params: {} extends Methods[Method]["params"]
      ? [params?: Methods[Method]["params"] & InScene]
      : [params: Methods[Method]["params"] & InScene]
  ): Promise<Methods[Method]["result"]>;

  /** Makes all the changes in one frame, or fails and makes none. */
  commit(ops: readonly Op[], options?: CommitOptions): Promise<CommitResult>;
  /** Makes the scene equal to a description. Differences animate. */
  apply(root: Root, options?: CommitOptions): Promise<CommitResult>;
  add(layer: Layer, options?: CommitOptions & { parent?: string }): Promise<CommitResult>;
  set(id: string, values: Values, options?: CommitOptions): Promise<CommitResult>;
  animate(id: string, key: string, animation: Animation, options?: CommitOptions): Promise<CommitResult>;
  remove(id: string, options?: CommitOptions): Promise<CommitResult>;
  /** Gives a layer the focus. Null takes it away. */
  focus(id: string | null, options?: CommitOptions): Promise<CommitResult>;

  /** A property's model value, or with `shown` the value that is on the screen now. */
  get<Path extends KeyPath>(id: string, keyPath: Path, options?: { shown?: boolean }): Promise<ValueOf<Path>>;
  /** Uploads an image, a font, a Lottie file or a video, given as its bytes, its path or its file URL. */
  upload(name: string, file: Uint8Array | string | { href: string }): Promise<AssetResult>;
  /** Releases an asset. Its memory is freed as soon as no layer uses it. */
  release(name: string): Promise<void>;
  stats(): Promise<Methods["stats"]["result"]>;
  /** What an output or a layer shows, as a PNG file. */
  snapshot(options?: Methods["snapshot"]["params"] & InScene): Promise<Uint8Array>;

  /** Replaces the choice of events. With the scene "*" it covers every scene. */
  subscribe(events: readonly (keyof Events)[] | "all", options?: InScene): Promise<void>;
  on<Name extends keyof Emitted>(name: Name, listener: (params: Emitted[Name]) => void): this;
  once<Name extends keyof Emitted>(name: Name, listener: (params: Emitted[Name]) => void): this;
  off<Name extends keyof Emitted>(name: Name, listener: (params: Emitted[Name]) => void): this;
  /** Every event from now until `close`. If the client ends for another reason, the loop throws that. */
  events(): AsyncIterableIterator<Event>;

  /** Ends the connection, every request in flight and every loop over events. */
  close(): void;
}

/** The daemon refused a request, and changed nothing. */
export class Refused extends Error {
  constructor(error: ErrorObject);
  readonly code: number;
  /** Such as "noSuchLayer". */
  readonly reason: string;
  /** Where in the params the fault is. */
  readonly path: string;
}

/** The daemon could not be reached, or went away. */
export class ConnectionError extends Error {
  constructor(reason: ConnectionError["reason"], message: string);
  /** A request that fails with "lost" or "closed" may or may not have taken effect. */
  readonly reason: "notRunning" | "forbidden" | "lost" | "closed" | "other";
}
