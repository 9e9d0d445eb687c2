// What the daemon reports, in results and in events.

export type Point = [x: number, y: number];
export type Size = [width: number, height: number];

export interface ErrorObject {
  code: number;
  message: string;
  data?: { reason: string; path?: string; steps?: (string | number)[] };
}

export interface Output {
  name: string;
  connected: boolean;
  /** In pixels, upright. */
  size?: Size | null;
  scale: number;
  /** In hertz. */
  refresh?: number | null;
  rotation: 0 | 90 | 180 | 270;
  power: boolean;
  brightness?: number;
}

/** The window of a Wayland program. */
export interface Surface {
  appId: string;
  title: string;
  size: Size;
  mapped: boolean;
}

export interface Visibility {
  fraction: number;
  reason: "shown" | "hidden" | "clipped" | "covered" | "outputOff" | "noOutput";
}

export interface Info {
  protocol: number;
  version: string;
  features: string[];
  /** It is different after every restart. */
  instance: string;
  time: number;
  renderer: string;
  scenes: string[];
  limits: Record<string, number>;
  outputs: Output[];
  surfaces: Surface[];
}

export interface Statistics {
  frames: number;
  missed: number;
  frameMs: { p50: number; p99: number; max: number };
  layers: number;
  animations: number;
  textureBytes: number;
  memoryBytes: number;
  clients: number;
}
