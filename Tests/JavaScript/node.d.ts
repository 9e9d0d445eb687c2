// The few parts of Node that the library uses. Only some builds of Node come with @types/node.

declare module "node:async_hooks" {
  export class AsyncLocalStorage<Store> {
    run<Result>(store: Store, body: () => Result): Result;
    getStore(): Store | undefined;
    disable(): void;
  }
}

declare module "node:events" {
  export class EventEmitter {
    setMaxListeners(count: number): this;
    on(name: string | symbol, listener: (value: any) => void): this;
    once(name: string | symbol, listener: (value: any) => void): this;
    off(name: string | symbol, listener: (value: any) => void): this;
    emit(name: string | symbol, value: unknown): boolean;
  }
  export function on(emitter: EventEmitter, name: string | symbol): AsyncIterableIterator<any[]>;
}

declare module "node:fs" {
  export function readFileSync(file: string | { href: string }): Uint8Array;
}

declare module "node:net" {
  import { EventEmitter } from "node:events";
  export class Socket extends EventEmitter {
    setEncoding(encoding: "utf8"): this;
    write(text: string): boolean;
    destroy(): this;
  }
  export function createConnection(options: { path: string }): Socket;
}

declare const process: { env: Record<string, string | undefined> };
declare const Buffer: {
  from(data: Uint8Array | string, encoding?: "base64"): Uint8Array & { toString(encoding: "base64"): string };
};
declare function setTimeout(body: () => void, milliseconds: number): object;
declare function clearTimeout(timer: object): void;
declare function queueMicrotask(body: () => void): void;
