// scripts/typescript_types.py writes this file from config/scene.schema.json. Do not edit it.

/** The name of a property, or of a part of one. */
export type KeyPath = (keyof (Properties & RootProperties) & string) | OpenKeyPath;

/** What the op `set` takes. Null restores a default. */
export type Values = { [Path in keyof Settable]?: Settable[Path] | null };
type Settable = Properties & RootProperties & Pick<Layer, "mask" | "actions">;

type OpenKeyPath = `emitterCells.${string}` | `variables.${string}`;

/** The description of a layer. */
export interface Layer extends Structure, Properties {}

/** The description of a scene's root, which fills its output and so has no frame. */
export interface Root extends Structure, SharedProperties, RootProperties {
  "frame"?: never;
  "frame.origin"?: never;
  "frame.size"?: never;
  "frame.origin.x"?: never;
  "frame.origin.y"?: never;
  "frame.size.width"?: never;
  "frame.size.height"?: never;
  "bounds"?: never;
  "bounds.size"?: never;
  "bounds.size.width"?: never;
  "bounds.size.height"?: never;
  "position"?: never;
  "position.x"?: never;
  "position.y"?: never;
}

export interface Structure {
  id?: string;
  type?: "layer" | "text" | "shape" | "gradient" | "transform" | "replicator" | "emitter" | "scroll" | "lottie" |
    "video" | "surface";
  sublayers?: readonly Layer[];
  mask?: Layer;
  animations?: {
    [name: string]: Animation | undefined;
  };
  behaviors?: {
    [name: string]: Behavior | undefined;
  };
  actions?: {
    onOrderIn?: false | Animation;
    onOrderOut?: false | Animation;
    [name: string]: Action | false | Animation | undefined;
  };
}

export interface Properties extends SharedProperties {
  /** Sets the size and position together. Reads as the transformed bounding box. Default: [0, 0, 0, 0]. */
  frame?: readonly [number, number, number, number] | Variable;
  "frame.origin"?: readonly [number, number] | Variable;
  "frame.size"?: readonly [number, number] | Variable;
  "frame.origin.x"?: number | Variable;
  "frame.origin.y"?: number | Variable;
  "frame.size.width"?: number | Variable;
  "frame.size.height"?: number | Variable;
  /** The layer's own rectangle. Its origin moves the sublayers. Default: [0, 0, 0, 0]. */
  bounds?: readonly [number, number, number, number] | Variable;
  "bounds.size"?: readonly [number, number] | Variable;
  "bounds.size.width"?: number | Variable;
  "bounds.size.height"?: number | Variable;
  /** Where the anchor point lies in the parent. Default: [0, 0]. */
  position?: readonly [number, number] | Variable;
  "position.x"?: number | Variable;
  "position.y"?: number | Variable;
}

export interface SharedProperties {
  "bounds.origin"?: readonly [number, number] | Variable;
  "bounds.origin.x"?: number | Variable;
  "bounds.origin.y"?: number | Variable;
  /** Depth toward the viewer, and order among siblings or scenes. Default: 0. */
  zPosition?: number | Variable;
  /** The pivot of transforms, in the unit square of the bounds. Default: [0.5, 0.5]. */
  anchorPoint?: readonly [number, number] | Variable;
  "anchorPoint.x"?: number | Variable;
  "anchorPoint.y"?: number | Variable;
  /** The depth of the pivot. Default: 0. */
  anchorPointZ?: number | Variable;
  /** Applied to the layer about its anchor point. Default: "none". */
  transform?: string | readonly [number, number, number, number, number, number, number, number, number, number, number,
    number, number, number, number, number] | Variable;
  "transform.translation"?: readonly [number, number] | Variable;
  "transform.rotation"?: number | string | Variable;
  "transform.scale"?: number | Variable;
  "transform.translation.x"?: number | Variable;
  "transform.translation.y"?: number | Variable;
  "transform.translation.z"?: number | Variable;
  "transform.rotation.x"?: number | string | Variable;
  "transform.rotation.y"?: number | string | Variable;
  "transform.rotation.z"?: number | string | Variable;
  "transform.scale.x"?: number | Variable;
  "transform.scale.y"?: number | Variable;
  "transform.scale.z"?: number | Variable;
  /** Applied to the sublayers about the anchor point. Default: "none". */
  sublayerTransform?: string | readonly [number, number, number, number, number, number, number, number, number, number,
    number, number, number, number, number, number] | Variable;
  "sublayerTransform.translation"?: readonly [number, number] | Variable;
  "sublayerTransform.rotation"?: number | string | Variable;
  "sublayerTransform.scale"?: number | Variable;
  "sublayerTransform.translation.x"?: number | Variable;
  "sublayerTransform.translation.y"?: number | Variable;
  "sublayerTransform.translation.z"?: number | Variable;
  "sublayerTransform.rotation.x"?: number | string | Variable;
  "sublayerTransform.rotation.y"?: number | string | Variable;
  "sublayerTransform.rotation.z"?: number | string | Variable;
  "sublayerTransform.scale.x"?: number | Variable;
  "sublayerTransform.scale.y"?: number | Variable;
  "sublayerTransform.scale.z"?: number | Variable;
  /** Whether the layer shows when it faces away. Default: true. */
  doubleSided?: boolean | Variable;
  /** Hides the layer and its sublayers. Default: false. */
  hidden?: boolean | Variable;
  /** The opacity of the layer together with its sublayers. Default: 1. */
  opacity?: number | Variable;
  /** False applies opacity to each part alone, which is cheaper. Default: true. */
  allowsGroupOpacity?: boolean | Variable;
  /** False gives an unrotated layer hard edges, so that neighbours join with no line. Default: true. */
  allowsEdgeAntialiasing?: boolean | Variable;
  /** Fills the bounds. Default: "transparent". */
  backgroundColor?: Color | Variable;
  /** Rounds the background, the border and the clip. Clamped to fit. Default: 0. */
  cornerRadius?: number | Variable;
  /** The corners that are rounded. Default: ["topLeft", "topRight", "bottomLeft", "bottomRight"]. */
  maskedCorners?: ReadonlyArray<"topLeft" | "layerMinXMinYCorner" | "minXMinY" | "topRight" | "layerMaxXMinYCorner" |
    "maxXMinY" | "bottomLeft" | "layerMinXMaxYCorner" | "minXMaxY" | "bottomRight" | "layerMaxXMaxYCorner" |
    "maxXMaxY"> | number | Variable;
  /** Continuous corners ease into the edges. Default: "circular". */
  cornerCurve?: "circular" | "continuous" | Variable;
  /** Drawn inside the bounds, over the sublayers. Default: 0. */
  borderWidth?: number | Variable;
  /** The colour of the border. Default: "black". */
  borderColor?: Color | Variable;
  /** Clips contents and sublayers to the rounded bounds. Default: false. */
  masksToBounds?: boolean | Variable;
  /** The colour of the shadow. Default: "black". */
  shadowColor?: Color | Variable;
  /** Above 0, the layer casts a shadow. Default: 0. */
  shadowOpacity?: number | Variable;
  /** The standard deviation of the shadow's blur. Default: 3. */
  shadowRadius?: number | Variable;
  /** How far the shadow is shifted. Default: [0, -3]. */
  shadowOffset?: readonly [number, number] | Variable;
  "shadowOffset.x"?: number | Variable;
  "shadowOffset.y"?: number | Variable;
  "shadowOffset.width"?: number | Variable;
  "shadowOffset.height"?: number | Variable;
  /** Casts the shadow in place of the layer's alpha. */
  shadowPath?: string | Variable | null;
  /** An asset's name, or a path inside an assets folder. */
  contents?: string | Variable | null;
  /** How the image is fitted to the bounds. Default: "resize". */
  contentsGravity?: "resize" | "resizeAspect" | "resizeAspectFill" | "center" | "top" | "bottom" | "left" | "right" |
    "topLeft" | "topRight" | "bottomLeft" | "bottomRight" | Variable;
  /** The part of the image to show, in its unit square. Default: [0, 0, 1, 1]. */
  contentsRect?: readonly [number, number, number, number] | Variable;
  "contentsRect.origin"?: readonly [number, number] | Variable;
  "contentsRect.size"?: readonly [number, number] | Variable;
  "contentsRect.origin.x"?: number | Variable;
  "contentsRect.origin.y"?: number | Variable;
  "contentsRect.size.width"?: number | Variable;
  "contentsRect.size.height"?: number | Variable;
  /** The part of the image that stretches, as in a nine-patch. Default: [0, 0, 1, 1]. */
  contentsCenter?: readonly [number, number, number, number] | Variable;
  "contentsCenter.origin"?: readonly [number, number] | Variable;
  "contentsCenter.size"?: readonly [number, number] | Variable;
  "contentsCenter.origin.x"?: number | Variable;
  "contentsCenter.origin.y"?: number | Variable;
  "contentsCenter.size.width"?: number | Variable;
  "contentsCenter.size.height"?: number | Variable;
  /** Image pixels per point. Default: 1. */
  contentsScale?: number | Variable;
  /** Recolours the image, keeping its alpha. Its own alpha is the strength. Default: "transparent". */
  tintColor?: Color | Variable;
  /** How the image is enlarged. Default: "linear". */
  magnificationFilter?: "linear" | "nearest" | Variable;
  /** How often an animated image plays; -1 leaves that to its file. Default: -1. */
  contentsRepeatCount?: number | Variable;
  /** Whether the image, or a nine-patch's middle, is repeated. Default: "stretch". */
  contentsResizing?: "stretch" | "tile" | Variable;
  /** Which parts of the mask let the layer show. Default: "alpha". */
  maskMode?: "alpha" | "invertedAlpha" | "luminance" | "invertedLuminance" | Variable;
  /** CSS colour filters for the layer and its sublayers. Default: "none". */
  filter?: string | Variable;
  /** CSS colour filters for what lies behind the rounded bounds. Default: "none". */
  backdropFilter?: string | Variable;
  /** Blurs the layer and its sublayers, by this standard deviation. Default: 0. */
  blurRadius?: number | Variable;
  /** Blurs what lies behind the rounded bounds. Default: 0. */
  backdropBlurRadius?: number | Variable;
  /** How the layer mixes with what is behind. Default: "normal". */
  blendMode?: "normal" | "add" | "multiply" | "screen" | Variable;
  /** Caches the subtree as a bitmap, and draws that. Default: false. */
  shouldRasterize?: boolean | Variable;
  /** The parts of the frame that are flexible when the parent is resized. Default: []. */
  autoresizingMask?: ReadonlyArray<"minXMargin" | "layerMinXMargin" | "flexibleLeftMargin" | "widthSizable" |
    "layerWidthSizable" | "flexibleWidth" | "maxXMargin" | "layerMaxXMargin" | "flexibleRightMargin" | "minYMargin" |
    "layerMinYMargin" | "flexibleTopMargin" | "heightSizable" | "layerHeightSizable" | "flexibleHeight" | "maxYMargin" |
    "layerMaxYMargin" | "flexibleBottomMargin"> | number | Variable;
  /** The rate of the layer's time; 0 freezes it. Default: 1. */
  speed?: number | Variable;
  /** Added to the layer's time. Default: 0. */
  timeOffset?: number | string | Variable;
  /** The parent's time at which the layer's time starts. On a cell, the age at which it starts. Default: 0. */
  beginTime?: number | string | Variable;
  /** The gestures to report. An empty list only blocks touches. */
  gestures?: ReadonlyArray<"touch" | "tap" | "doubleTap" | "longPress" | "pan" | "swipe" | "pinch" | "rotate" | {
    type: "touch" | "tap" | "doubleTap" | "longPress" | "pan" | "swipe" | "pinch" | "rotate";
    taps?: number;
    fingers?: number;
    duration?: number | string;
    movement?: number;
    axis?: "x" | "y" | "both" | "horizontal" | "vertical";
    edge?: "top" | "left" | "bottom" | "right";
    includesSublayers?: boolean;
  }> | Variable | null;
  /** Values shown while a finger is down, by key path. */
  pressed?: Properties | Variable | null;
  /** Lets a finger move the layer. Default: false. */
  draggable?: boolean | {
    axis?: "x" | "y" | "both" | "horizontal" | "vertical";
    limits?: readonly [number, number] | readonly [number, number, number, number];
    stops?: readonly number[];
    edge?: "top" | "left" | "bottom" | "right";
    exclusive?: boolean;
    includesSublayers?: boolean;
    toggles?: boolean;
  } | Variable;
  /** False takes the subtree out of touch and the focus. Default: true. */
  userInteractionEnabled?: boolean | Variable;
  /** The shape that takes touches, in place of the bounds. */
  hitPath?: string | Variable | null;
  /** Lets keys, an encoder or a tap give the layer the focus. Default: false. */
  focusable?: boolean | Variable;
  /** Values shown while the layer has the focus, by key path. */
  focused?: Properties | Variable | null;
  /** The text or the key that a tap types. */
  sendsKey?: {
    text: string;
  } | {
    name: string;
  } | Variable | null;
  /** Places the sublayers, as CSS flexbox or grid does. Default: "none". */
  layout?: "none" | "row" | "column" | "grid" | Variable;
  /** The room between the bounds and laid-out sublayers, or a text. Default: 0. */
  padding?: number | readonly [number | null, number | null, number | null, number | null] | {
    top?: number | null;
    left?: number | null;
    bottom?: number | null;
    right?: number | null;
  } | Variable;
  /** The room between laid-out sublayers: one number, or [x, y]. Default: 0. */
  gap?: number | readonly [number, number] | Variable;
  /** Continues a full row or column on another line. Default: false. */
  flexWrap?: boolean | Variable;
  /** Shares out the spare room along a row or a column. Default: "start". */
  justifyContent?: "start" | "center" | "end" | "spaceBetween" | "spaceAround" | "spaceEvenly" | Variable;
  /** Aligns sublayers across a row or a column, or down their cells. Default: "stretch". */
  alignItems?: "stretch" | "start" | "center" | "end" | "baseline" | Variable;
  /** The columns of a grid: points, auto, or shares such as 2fr. Default: ["auto"]. */
  gridColumns?: ReadonlyArray<number | "auto" | `${number}%` | `${number}fr`> | Variable;
  /** The side at which rows, grids and lines of text start. Default: "inherit". */
  layoutDirection?: "inherit" | "ltr" | "rtl" | Variable;
  /** The width that layout starts from: points, or a percentage. Default: "auto". */
  width?: number | "auto" | `${number}%` | Variable;
  /** The height that layout starts from. Default: "auto". */
  height?: number | "auto" | `${number}%` | Variable;
  /** The size along the parent's axis, before growing and shrinking. Default: "auto". */
  flexBasis?: number | "auto" | `${number}%` | Variable;
  /** The least width that layout gives. */
  minWidth?: number | "auto" | `${number}%` | Variable | null;
  /** The greatest width that layout gives. */
  maxWidth?: number | "auto" | `${number}%` | Variable | null;
  /** The least height that layout gives. */
  minHeight?: number | "auto" | `${number}%` | Variable | null;
  /** The greatest height that layout gives. */
  maxHeight?: number | "auto" | `${number}%` | Variable | null;
  /** The layer's share of the spare room in a row or a column. Default: 0. */
  flexGrow?: number | Variable;
  /** How readily the layer shrinks when room is short. Default: 1. */
  flexShrink?: number | Variable;
  /** The room around a laid-out layer. A side of auto takes what is spare. Default: [0, 0, 0, 0]. */
  margin?: number | "auto" | `${number}%` | readonly [number | "auto" | `${number}%` | null, number | "auto" |
    `${number}%` | null, number | "auto" | `${number}%` | null, number | "auto" | `${number}%` | null] | {
    top?: number | "auto" | `${number}%` | null;
    left?: number | "auto" | `${number}%` | null;
    bottom?: number | "auto" | `${number}%` | null;
    right?: number | "auto" | `${number}%` | null;
  } | Variable;
  /** Replaces the parent's alignItems. Default: "auto". */
  alignSelf?: "auto" | "stretch" | "start" | "center" | "end" | "baseline" | Variable;
  /** Width over height, for a side that is auto. */
  aspectRatio?: number | string | Variable | null;
  /** How many columns of a grid the layer covers. Default: 1. */
  columnSpan?: number | Variable;
  /** Takes the layer out of the flow, and pins it to its parent's bounds. */
  inset?: number | "auto" | `${number}%` | readonly [number | "auto" | `${number}%` | null, number | "auto" |
    `${number}%` | null, number | "auto" | `${number}%` | null, number | "auto" | `${number}%` | null] | {
    top?: number | "auto" | `${number}%` | null;
    left?: number | "auto" | `${number}%` | null;
    bottom?: number | "auto" | `${number}%` | null;
    right?: number | "auto" | `${number}%` | null;
  } | Variable | null;
  /** Named values that this layer and those inside it can use. Default: {}. */
  variables?: {
    [name: string]: unknown;
  };
  /** The description of a sublayer to make for each item. */
  template?: Layer | Variable | null;
  /** The entries of a list. The fields of each are the variables of its row. Default: []. */
  items?: ReadonlyArray<{
    id?: string | number;
    [name: string]: unknown;
  }> | Variable;
  /** What the layer's key paths follow: other values, or the clock. Default: {}. */
  bind?: {
    [name: string]: {
      id?: string | Variable;
      keyPath?: KeyPath | Variable;
      clock?: string | Variable;
      zone?: string | Variable;
      secondsUntil?: string | number | Variable;
      input?: readonly unknown[] | Variable;
      output?: readonly unknown[] | Variable;
      clamp?: boolean | Variable;
      step?: number | Variable;
      format?: string | Variable;
    } | undefined;
  } | Variable;
  /** The hours, days or dates outside which the layer is hidden. */
  schedule?: {
    from?: string | number | Variable;
    until?: string | number | Variable;
    days?: ReadonlyArray<"mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun"> | Variable;
    zone?: string | Variable;
  } | ReadonlyArray<{
    from?: string | number | Variable;
    until?: string | number | Variable;
    days?: ReadonlyArray<"mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun"> | Variable;
    zone?: string | Variable;
  }> | Variable | null;
  /** Sends an event whenever the layer's visibility changes. Default: false. */
  watched?: boolean | Variable;
  /** Text, or a list of styled runs. Never markup. Only for: text. Default: "". */
  string?: string | ReadonlyArray<string | {
    string?: unknown;
    text?: unknown;
    font?: unknown;
    fontWeight?: unknown;
    fontSize?: unknown;
    fontFeatures?: unknown;
    foregroundColor?: unknown;
    letterSpacing?: unknown;
    italic?: unknown;
    underline?: unknown;
    strikethrough?: unknown;
  }> | Variable;
  /** A font family, or several with commas between them. Only for: text. Default: "sans-serif". */
  font?: string | Variable;
  /** A weight from 1 to 1000, or a name such as bold. Only for: text. Default: 400. */
  fontWeight?: number | string | Variable;
  /** OpenType features, such as tnum or -liga. Only for: text. Default: []. */
  fontFeatures?: readonly unknown[] | string | {
    [name: string]: unknown;
  } | Variable;
  /** The font size, in points. Only for: text. Default: 36. */
  fontSize?: number | Variable;
  /** The colour of the text. Only for: text. Default: "white". */
  foregroundColor?: Color | Variable;
  /** The horizontal alignment of lines. Only for: text. Default: "natural". */
  alignmentMode?: "natural" | "left" | "center" | "right" | "justified" | Variable;
  /** The vertical alignment of the text. Only for: text. Default: "top". */
  verticalAlignment?: "top" | "center" | "bottom" | Variable;
  /** Breaks lines at the width of the bounds. Only for: text. Default: false. */
  wrapped?: boolean | Variable;
  /** Which part an ellipsis replaces. Only for: text. Default: "none". */
  truncationMode?: "none" | "start" | "middle" | "end" | Variable;
  /** Points added between lines. Only for: text. Default: 0. */
  lineSpacing?: number | Variable;
  /** Points added between letters. Only for: text. Default: 0. */
  letterSpacing?: number | Variable;
  /** Wraps to at most this many lines, and truncates; 0 means any. Only for: text. Default: 0. */
  maximumLines?: number | Variable;
  /** How far the text may shrink to fit, before it is truncated. Only for: text. Default: 1. */
  minimumScaleFactor?: number | Variable;
  /** Makes the layer a field, in which one line can be typed. Only for: text. Default: false. */
  editable?: boolean | Variable;
  /** Shows dots for the text, and keeps it out of replies and saved state. Only for: text. Default: false. */
  secure?: boolean | Variable;
  /** Shown faintly while the string is empty. Only for: text. Default: "". */
  placeholder?: string | ReadonlyArray<string | {
    string?: unknown;
    text?: unknown;
    font?: unknown;
    fontWeight?: unknown;
    fontSize?: unknown;
    fontFeatures?: unknown;
    foregroundColor?: unknown;
    letterSpacing?: unknown;
    italic?: unknown;
    underline?: unknown;
    strikethrough?: unknown;
  }> | Variable;
  /** The most characters that typing leaves; 0 means any. Only for: text. Default: 0. */
  maximumLength?: number | Variable;
  /** SVG path data, from the top left of the bounds. Only for: shape. */
  path?: string | Variable | null;
  /** Fills the path. Only for: shape. Default: "black". */
  fillColor?: Color | Variable;
  /** What counts as inside the path. Only for: shape. Default: "nonZero". */
  fillRule?: "nonZero" | "evenOdd" | Variable;
  /** Strokes the path. Only for: shape. Default: "transparent". */
  strokeColor?: Color | Variable;
  /** Where the stroke starts, as a fraction of the path's length. Only for: shape. Default: 0. */
  strokeStart?: number | Variable;
  /** Where the stroke ends. Only for: shape. Default: 1. */
  strokeEnd?: number | Variable;
  /** The width of the stroke. Only for: shape. Default: 1. */
  lineWidth?: number | Variable;
  /** The ends of the stroke. Only for: shape. Default: "butt". */
  lineCap?: "butt" | "round" | "square" | Variable;
  /** The corners of the stroke. Only for: shape. Default: "miter". */
  lineJoin?: "miter" | "round" | "bevel" | Variable;
  /** Longer miters, in line widths, are bevelled. Only for: shape. Default: 10. */
  miterLimit?: number | Variable;
  /** Alternating lengths of dashes and gaps. Only for: shape. Default: []. */
  lineDashPattern?: readonly number[] | Variable;
  /** How far into the pattern the stroke starts. Only for: shape. Default: 0. */
  lineDashPhase?: number | Variable;
  /** Shifts the stroked part along the path, and wraps around its end. Only for: shape. Default: 0. */
  strokeOffset?: number | Variable;
  /** Fills the path with a gradient, in place of fillColor. Only for: shape. */
  fillGradient?: {
    gradientType?: "axial" | "radial" | "conic" | Variable;
    colors?: readonly Color[] | Variable;
    locations?: readonly number[] | Variable;
    startPoint?: readonly [number, number] | Variable;
    endPoint?: readonly [number, number] | Variable;
    focalOffset?: readonly [number, number] | Variable;
  } | Variable | null;
  "fillGradient.gradientType"?: "axial" | "radial" | "conic" | Variable;
  "fillGradient.colors"?: readonly Color[] | Variable;
  "fillGradient.locations"?: readonly number[] | Variable;
  "fillGradient.startPoint"?: readonly [number, number] | Variable;
  "fillGradient.startPoint.x"?: number | Variable;
  "fillGradient.startPoint.y"?: number | Variable;
  "fillGradient.endPoint"?: readonly [number, number] | Variable;
  "fillGradient.endPoint.x"?: number | Variable;
  "fillGradient.endPoint.y"?: number | Variable;
  "fillGradient.focalOffset"?: readonly [number, number] | Variable;
  "fillGradient.focalOffset.x"?: number | Variable;
  "fillGradient.focalOffset.y"?: number | Variable;
  /** Strokes it with one, in place of strokeColor. Only for: shape. */
  strokeGradient?: {
    gradientType?: "axial" | "radial" | "conic" | Variable;
    colors?: readonly Color[] | Variable;
    locations?: readonly number[] | Variable;
    startPoint?: readonly [number, number] | Variable;
    endPoint?: readonly [number, number] | Variable;
    focalOffset?: readonly [number, number] | Variable;
  } | Variable | null;
  "strokeGradient.gradientType"?: "axial" | "radial" | "conic" | Variable;
  "strokeGradient.colors"?: readonly Color[] | Variable;
  "strokeGradient.locations"?: readonly number[] | Variable;
  "strokeGradient.startPoint"?: readonly [number, number] | Variable;
  "strokeGradient.startPoint.x"?: number | Variable;
  "strokeGradient.startPoint.y"?: number | Variable;
  "strokeGradient.endPoint"?: readonly [number, number] | Variable;
  "strokeGradient.endPoint.x"?: number | Variable;
  "strokeGradient.endPoint.y"?: number | Variable;
  "strokeGradient.focalOffset"?: readonly [number, number] | Variable;
  "strokeGradient.focalOffset.x"?: number | Variable;
  "strokeGradient.focalOffset.y"?: number | Variable;
  /** The gradient's geometry. Only for: gradient. Default: "axial". */
  gradientType?: "axial" | "radial" | "conic" | Variable;
  /** The colours of the stops. Only for: gradient. Default: []. */
  colors?: readonly Color[] | Variable;
  /** Where the stops lie, from 0 to 1; evenly spaced by default. Only for: gradient. Default: []. */
  locations?: readonly number[] | Variable;
  /** The start or centre, in the unit square. Only for: gradient. Default: [0.5, 0]. */
  startPoint?: readonly [number, number] | Variable;
  "startPoint.x"?: number | Variable;
  "startPoint.y"?: number | Variable;
  /** The end of an axial gradient, the corner of a radial one, or where a conic one starts. Only for: gradient.
   * Default: [0.5, 1]. */
  endPoint?: readonly [number, number] | Variable;
  "endPoint.x"?: number | Variable;
  "endPoint.y"?: number | Variable;
  /** From the centre of a radial gradient to where its first stop lies, in radii. Only for: gradient. Default: [0, 0].
   * */
  focalOffset?: readonly [number, number] | Variable;
  "focalOffset.x"?: number | Variable;
  "focalOffset.y"?: number | Variable;
  /** The number of copies of the sublayers. Only for: replicator. Default: 1. */
  instanceCount?: number | Variable;
  /** How much later each copy's animations run. Only for: replicator. Default: 0. */
  instanceDelay?: number | string | Variable;
  /** Applied once more to each copy. Only for: replicator. Default: "none". */
  instanceTransform?: string | readonly [number, number, number, number, number, number, number, number, number, number,
    number, number, number, number, number, number] | Variable;
  "instanceTransform.translation"?: readonly [number, number] | Variable;
  "instanceTransform.rotation"?: number | string | Variable;
  "instanceTransform.scale"?: number | Variable;
  "instanceTransform.translation.x"?: number | Variable;
  "instanceTransform.translation.y"?: number | Variable;
  "instanceTransform.translation.z"?: number | Variable;
  "instanceTransform.rotation.x"?: number | string | Variable;
  "instanceTransform.rotation.y"?: number | string | Variable;
  "instanceTransform.rotation.z"?: number | string | Variable;
  "instanceTransform.scale.x"?: number | Variable;
  "instanceTransform.scale.y"?: number | Variable;
  "instanceTransform.scale.z"?: number | Variable;
  /** Multiplies the colours of the copies. Only for: replicator. Default: "white". */
  instanceColor?: Color | Variable;
  /** Added to the red of each copy's colour. Only for: replicator. Default: 0. */
  instanceRedOffset?: number | Variable;
  /** Added to the green of each copy's colour. Only for: replicator. Default: 0. */
  instanceGreenOffset?: number | Variable;
  /** Added to the blue of each copy's colour. Only for: replicator. Default: 0. */
  instanceBlueOffset?: number | Variable;
  /** Added to the alpha of each copy's colour. Only for: replicator. Default: 0. */
  instanceAlphaOffset?: number | Variable;
  /** Keeps depth, as a transform layer does. Only for: replicator, emitter. Default: false. */
  preservesDepth?: boolean | Variable;
  /** The size of the scrollable content. Only for: scroll. Default: [0, 0]. */
  contentSize?: readonly [number, number] | Variable;
  "contentSize.width"?: number | Variable;
  "contentSize.height"?: number | Variable;
  /** How far the content is scrolled: the origin of the bounds. Only for: scroll. Default: [0, 0]. */
  contentOffset?: readonly [number, number] | Variable;
  "contentOffset.x"?: number | Variable;
  "contentOffset.y"?: number | Variable;
  /** The directions that scroll. Only for: scroll. Default: "both". */
  scrollMode?: "both" | "vertically" | "horizontally" | "none" | Variable;
  /** The share of a fling's velocity left after 1 ms, or normal or fast. Only for: scroll. Default: 0.998. */
  decelerationRate?: number | string | Variable;
  /** Lets the content be pulled past its edges. Only for: scroll. Default: true. */
  bounces?: boolean | Variable;
  /** Stops only at multiples of the layer's size. Only for: scroll. Default: false. */
  pagingEnabled?: boolean | Variable;
  /** How much further the content scrolls on each side. Only for: scroll. Default: 0. */
  contentInset?: number | readonly [number | null, number | null, number | null, number | null] | {
    top?: number | null;
    left?: number | null;
    bottom?: number | null;
    right?: number | null;
  } | Variable;
  /** The colour of the bars that show while it moves. Only for: scroll. Default: "transparent". */
  indicatorColor?: Color | Variable;
  /** Above 0, the content rests on a multiple of this. Only for: scroll. Default: 0. */
  snapInterval?: number | Variable;
  /** Keeps a drag to the axis on which it began. Only for: scroll. Default: false. */
  directionalLock?: boolean | Variable;
  /** How far a pinch can zoom out. Only for: scroll. Default: 1. */
  minimumZoomScale?: number | Variable;
  /** How far a pinch can zoom in. Only for: scroll. Default: 1. */
  maximumZoomScale?: number | Variable;
  /** Scales the content. Only for: scroll. Default: 1. */
  zoomScale?: number | Variable;
  /** In a scroll layer, stays at the leading edge until the next one comes. Default: false. */
  sticky?: boolean | Variable;
  /** The asset or file to play. A video also takes a URL, or a list. Only for: lottie, video. */
  source?: string | readonly string[] | Variable | null;
  /** Starts again at the end. Only for: lottie, video. Default: true. */
  loops?: boolean | Variable;
  /** The part to play: a marker's name, or two frame numbers. Only for: lottie. */
  segment?: string | readonly [number, number] | Variable | null;
  /** How far the segment has played. Once set or bound, it replaces time. Only for: lottie. */
  progress?: number | Variable | null;
  /** The speed of playback; 0 pauses. Only for: video. Default: 1. */
  rate?: number | Variable;
  /** Seconds into the clip or the list. Setting it seeks. Only for: video. Default: 0. */
  currentTime?: number | string | Variable;
  /** The loudness of the sound. Only for: video. Default: 0. */
  volume?: number | Variable;
  /** Overrides the range that the clip declares. Only for: video. Default: "auto". */
  colorRange?: "auto" | "limited" | "full" | Variable;
  /** Shows the newest window whose app id matches; * is a wildcard. Only for: surface. */
  appId?: string | Variable | null;
  /** The kinds of particle to emit. Only for: emitter. Default: []. */
  emitterCells?: readonly Cell[] | Variable;
  /** The centre of the emitting shape. Only for: emitter. Default: [0, 0]. */
  emitterPosition?: readonly [number, number] | Variable;
  "emitterPosition.x"?: number | Variable;
  "emitterPosition.y"?: number | Variable;
  /** The depth of that centre. Only for: emitter. Default: 0. */
  emitterZPosition?: number | Variable;
  /** The size of the shape; its width is a circle's radius. Only for: emitter. Default: [0, 0]. */
  emitterSize?: readonly [number, number] | Variable;
  "emitterSize.width"?: number | Variable;
  "emitterSize.height"?: number | Variable;
  /** The depth of a cuboid. Only for: emitter. Default: 0. */
  emitterDepth?: number | Variable;
  /** The shape that emits. Only for: emitter. Default: "point". */
  emitterShape?: "point" | "line" | "rectangle" | "cuboid" | "circle" | "sphere" | Variable;
  /** The part of the shape that emits. Only for: emitter. Default: "volume". */
  emitterMode?: "volume" | "points" | "outline" | "surface" | Variable;
  /** How particles are stacked. Only for: emitter. Default: "unordered". */
  renderMode?: "unordered" | "oldestFirst" | "oldestLast" | "backToFront" | "additive" | Variable;
  /** Seeds the random numbers. Only for: emitter. Default: 0. */
  seed?: number | Variable;
  /** Particles per second. On an emitter, a factor for its cells. Only for: emitter. Default: 1. */
  birthRate?: number | Variable;
  /** How long a particle lives, an hour at most. On an emitter, a factor for its cells. Only for: emitter. Default: 1.
   * */
  lifetime?: number | string | Variable;
  /** A particle's initial speed, in points per second. On an emitter, a factor for its cells. Only for: emitter.
   * Default: 1. */
  velocity?: number | Variable;
  /** A particle's initial scale. On an emitter, a factor for its cells. Only for: emitter. Default: 1. */
  scale?: number | Variable;
  /** A particle's rotation per second. On an emitter, a factor for its cells. Only for: emitter. Default: 1. */
  spin?: number | string | Variable;
  [path: OpenKeyPath]: unknown;
}

export interface RootProperties {
  /** The output that shows the scene; by default the first. Only for: root. */
  output?: string | Variable | null;
  /** The root's bounds, scaled to fit and centred. Only for: root. Default: [0, 0]. */
  designSize?: readonly [number, number] | Variable;
  "designSize.width"?: number | Variable;
  "designSize.height"?: number | Variable;
  /** Ends the scene when this connection closes. Only for: root. Default: false. */
  transient?: boolean | Variable;
}

export type Cell = {
  /** An asset's name, or a path inside an assets folder. */
  contents?: string | null;
  /** The part of the image to show, in its unit square. Default: [0, 0, 1, 1]. */
  contentsRect?: readonly [number, number, number, number];
  "contentsRect.origin"?: readonly [number, number];
  "contentsRect.size"?: readonly [number, number];
  "contentsRect.origin.x"?: number;
  "contentsRect.origin.y"?: number;
  "contentsRect.size.width"?: number;
  "contentsRect.size.height"?: number;
  /** Image pixels per point. Default: 1. */
  contentsScale?: number;
  /** The parent's time at which the layer's time starts. On a cell, the age at which it starts. Default: 0. */
  beginTime?: number | string;
  /** The kinds of particle to emit. Default: []. */
  emitterCells?: readonly Cell[];
  /** Particles per second. On an emitter, a factor for its cells. Default: 0. */
  birthRate?: number;
  /** How long a particle lives, an hour at most. On an emitter, a factor for its cells. Default: 0. */
  lifetime?: number | string;
  /** A particle's initial speed, in points per second. On an emitter, a factor for its cells. Default: 0. */
  velocity?: number;
  /** A particle's initial scale. On an emitter, a factor for its cells. Default: 1. */
  scale?: number;
  /** A particle's rotation per second. On an emitter, a factor for its cells. Default: 0. */
  spin?: number | string;
  /** Names the cell in key paths. */
  name?: string | null;
  /** Whether the cell emits. Default: true. */
  enabled?: boolean;
  /** How long the cell emits after its beginTime; 0 means for ever. Default: 0. */
  duration?: number | string;
  /** The spread of lifetime. A range is centred on its value. Default: 0. */
  lifetimeRange?: number | string;
  /** The spread of velocity. Default: 0. */
  velocityRange?: number;
  /** The direction in the plane, clockwise from the x axis. Default: 0. */
  emissionLongitude?: number | string;
  /** The direction's tilt toward the viewer. Default: 0. */
  emissionLatitude?: number | string;
  /** The width of the cone around that direction. Default: 0. */
  emissionRange?: number | string;
  /** The acceleration to the right, in points per second squared. Default: 0. */
  xAcceleration?: number;
  /** The acceleration downward. Default: 0. */
  yAcceleration?: number;
  /** The acceleration toward the viewer. Default: 0. */
  zAcceleration?: number;
  /** The spread of scale. Default: 0. */
  scaleRange?: number;
  /** The change of scale per second. Default: 0. */
  scaleSpeed?: number;
  /** The spread of spin. Default: 0. */
  spinRange?: number | string;
  /** Multiplies the particle's image. Default: "white". */
  color?: Color;
  /** The spread of red. Default: 0. */
  redRange?: number;
  /** The spread of green. Default: 0. */
  greenRange?: number;
  /** The spread of blue. Default: 0. */
  blueRange?: number;
  /** The spread of alpha. Default: 0. */
  alphaRange?: number;
  /** The change of red per second. Default: 0. */
  redSpeed?: number;
  /** The change of green per second. Default: 0. */
  greenSpeed?: number;
  /** The change of blue per second. Default: 0. */
  blueSpeed?: number;
  /** The change of alpha per second. Default: 0. */
  alphaSpeed?: number;
};

export type Animation = {
  type?: "basic";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  keyPath?: KeyPath;
  additive?: boolean;
  cumulative?: boolean;
  updatesModel?: boolean;
  from?: unknown;
  to?: unknown;
  by?: unknown;
} | {
  type: "keyframe";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  keyPath?: KeyPath;
  additive?: boolean;
  cumulative?: boolean;
  updatesModel?: boolean;
  values?: readonly unknown[];
  path?: string;
  keyTimes?: readonly number[];
  timingFunctions?: readonly TimingFunction[];
  calculationMode?: "linear" | "discrete" | "paced" | "cubic" | "cubicPaced";
  rotationMode?: "none" | "auto" | "autoReverse";
  tensionValues?: readonly number[];
  continuityValues?: readonly number[];
  biasValues?: readonly number[];
} | {
  type: "spring";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  keyPath?: KeyPath;
  additive?: boolean;
  cumulative?: boolean;
  updatesModel?: boolean;
  from?: unknown;
  to?: unknown;
  by?: unknown;
  mass?: number;
  stiffness?: number;
  damping?: number;
  initialVelocity?: number;
  allowsOverdamping?: boolean;
  bounce?: number;
} | {
  type: "group";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  animations?: readonly Animation[];
} | {
  type: "transition";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  style?: "fade" | "push" | "moveIn" | "reveal" | "flip" | "wipe" | "iris" | "curl" | "dissolve";
  from?: "left" | "right" | "top" | "bottom";
  image?: string;
};

export type Action = boolean | {
  type?: "basic";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  additive?: boolean;
} | {
  type: "spring";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  mass?: number;
  stiffness?: number;
  damping?: number;
  initialVelocity?: number;
  allowsOverdamping?: boolean;
  bounce?: number;
  additive?: boolean;
} | {
  type: "transition";
  duration?: number | string;
  delay?: number | string;
  beginTime?: number | string;
  speed?: number;
  timeOffset?: number | string;
  repeatCount?: number | "infinite";
  repeatDuration?: number | string;
  autoreverses?: boolean;
  fillMode?: "removed" | "forwards" | "backwards" | "both";
  removedOnCompletion?: boolean;
  timingFunction?: TimingFunction;
  beginDate?: string | number;
  style?: "fade" | "push" | "moveIn" | "reveal" | "flip" | "wipe" | "iris" | "curl" | "dissolve";
  from?: "left" | "right" | "top" | "bottom";
  image?: string;
};

export type Behavior = {
  type: "gravity";
  items: readonly string[];
  direction?: readonly [number, number];
} | {
  type: "collision";
  items: readonly string[];
  mode?: "everything" | "items" | "boundaries";
  referenceBounds?: boolean | number | readonly [number, number, number, number] | {
    top?: number;
    left?: number;
    bottom?: number;
    right?: number;
  };
  boundaries?: {
    [name: string]: string | undefined;
  };
} | {
  type: "snap";
  item: string;
  point: readonly [number, number];
  damping?: number;
} | {
  type: "push";
  items: readonly string[];
  mode?: "continuous" | "instantaneous";
  direction?: readonly [number, number];
  offset?: readonly [number, number];
  active?: boolean;
} | {
  type: "attachment";
  kind?: "rod" | "spring" | "limit" | "fixed" | "pin" | "sliding";
  item: string;
  to?: string;
  anchor?: readonly [number, number];
  offset?: readonly [number, number];
  toOffset?: readonly [number, number];
  length?: number;
  frequency?: number;
  damping?: number;
  frictionTorque?: number;
  axis?: readonly [number, number];
  range?: readonly [number | string, number | string];
} | {
  type: "item";
  items: readonly string[];
  density?: number;
  elasticity?: number;
  friction?: number;
  resistance?: number;
  angularResistance?: number;
  charge?: number;
  allowsRotation?: boolean;
  anchored?: boolean;
  shape?: string;
  addVelocity?: readonly [number, number];
  addAngularVelocity?: number | string;
} | {
  type: "field";
  kind: "linearGravity" | "radialGravity" | "velocity" | "spring" | "electric" | "magnetic" | "vortex" | "drag" |
    "noise" | "turbulence";
  items: readonly string[];
  position?: readonly [number, number];
  region?: number | readonly [number, number] | readonly [number, number, number, number] | string | {
    radius?: number;
    size?: readonly [number, number];
    rect?: readonly [number, number, number, number];
    path?: string;
    inverse?: boolean;
  };
  strength?: number;
  falloff?: number;
  minimumRadius?: number;
  direction?: readonly [number, number];
  smoothness?: number;
  animationSpeed?: number;
};

export type Color = string | readonly [number, number, number] | readonly [number, number, number, number];

export type TimingFunction = "linear" | "easeIn" | "easeOut" | "easeInEaseOut" | "default" | "ease" | "ease-in" |
  "ease-out" | "ease-in-out" | "step-start" | "step-end" | `${string}(${string}` | readonly [number, number, number,
  number];

export type Variable = {
  var: string;
  default?: unknown;
};

export {};
