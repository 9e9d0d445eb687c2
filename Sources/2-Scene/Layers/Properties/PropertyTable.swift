import Geometry
import Layout
import Typography
import Wire

// Parsing, key paths, defaults, interpolation, damage, `dump`, the schema and the reference page all come from here.
extension Property {
  var definition: PropertyRow {
    typealias Row = PropertyRow
    func typeset(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).of(.text).affecting(.typesetting).animated(.none)
    }
    func setting(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).affecting(.compositing).animated(.none)
    }
    func clock(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).affecting(.clock).animated(.none)
    }
    func placing(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).affecting(.placement)
    }
    func layout(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).affecting(.layout).animated(.none)
    }
    let layoutLengths = 0...ValueKind.longestLayoutLength
    func data(_ kind: ValueKind, _ initial: JSON, _ summary: String) -> Row {
      Row(kind, initial, summary).affecting(.data).animated(.none)
    }
    let zoomScale = ValueKind.number(LayerValues.zoomScales)
    func cell(_ kind: ValueKind, _ summary: String) -> Row { Row(kind, 0, summary).of(.cell) }
    func factor(_ kind: ValueKind, _ summary: String) -> Row {
      Row(kind, 1, "\(summary) On an emitter, a factor for its cells.").of(.emitter, .cell).defaulting(to: 0, in: .cell)
    }
    func offset(_ channel: String) -> Row {
      Row(.real, 0, "Added to the \(channel) of each copy's colour.").of(.replicator)
    }

    return switch self {
    case .frame:
      Row(.rect, [0, 0, 0, 0], "Sets the size and position together. Reads as the transformed bounding box.")
    case .bounds: Row(.rect, [0, 0, 0, 0], "The layer's own rectangle. Its origin moves the sublayers.")
    case .position: placing(.point, [0, 0], "Where the anchor point lies in the parent.")
    case .zPosition: placing(.real, 0, "Depth toward the viewer, and order among siblings or scenes.")
    case .anchorPoint: Row(.point, [0.5, 0.5], "The pivot of transforms, in the unit square of the bounds.")
    case .anchorPointZ: Row(.real, 0, "The depth of the pivot.")
    case .transform: placing(.transform, "none", "Applied to the layer about its anchor point.")
    case .sublayerTransform: Row(.transform, "none", "Applied to the sublayers about the anchor point.")
    case .doubleSided: placing(.bool, true, "Whether the layer shows when it faces away.")
    case .hidden: Row(.bool, false, "Hides the layer and its sublayers.").affecting(.compositing).animated(.crossFade)
    case .opacity: Row(.unit, 1, "The opacity of the layer together with its sublayers.").affecting(.compositing)
    case .allowsGroupOpacity: Row(.bool, true, "False applies opacity to each part alone, which is cheaper.")
    case .allowsEdgeAntialiasing:
      Row(.bool, true, "False gives an unrotated layer hard edges, so that neighbours join with no line.")

    case .backgroundColor: Row(.color, "transparent", "Fills the bounds.")
    case .cornerRadius: Row(.length, 0, "Rounds the background, the border and the clip. Clamped to fit.")
    case .maskedCorners:
      Row(.flags(FlagNames.corners), JSON(strings: FlagNames.corners.map { $0[0] }), "The corners that are rounded.")
    case .cornerCurve: Row(.choice(of: CornerCurve.self), "circular", "Continuous corners ease into the edges.")
    case .borderWidth: Row(.length, 0, "Drawn inside the bounds, over the sublayers.")
    case .borderColor: Row(.color, "black", "The colour of the border.")
    case .masksToBounds:
      Row(.bool, false, "Clips contents and sublayers to the rounded bounds.").defaulting(to: true, in: .scroll)

    case .shadowColor: Row(.color, "black", "The colour of the shadow.")
    case .shadowOpacity: Row(.unit, 0, "Above 0, the layer casts a shadow.")
    case .shadowRadius: Row(.length, 3, "The standard deviation of the shadow's blur.")
    case .shadowOffset: Row(.offset, [0, -3], "How far the shadow is shifted.")
    case .shadowPath: Row(.path, .null, "Casts the shadow in place of the layer's alpha.")

    case .contents: Row(.image, .null, "An asset's name, or a path inside an assets folder.").alsoOfCells()
    case .contentsGravity:
      Row(.choice(of: ContentsGravity.self), "resize", "How the image is fitted to the bounds.").defaulting(
        to: "resizeAspect", in: .lottie, .video)
    case .contentsRect: Row(.rect, [0, 0, 1, 1], "The part of the image to show, in its unit square.").alsoOfCells()
    case .contentsCenter: Row(.rect, [0, 0, 1, 1], "The part of the image that stretches, as in a nine-patch.")
    case .contentsScale: Row(.number(1e-3...1e3), 1, "Image pixels per point.").alsoOfCells()
    case .tintColor:
      Row(.color, "transparent", "Recolours the image, keeping its alpha. Its own alpha is the strength.")
    case .magnificationFilter: Row(.choice(of: MagnificationFilter.self), "linear", "How the image is enlarged.")

    case .contentsRepeatCount:
      Row(.number(-1...JSON.largestMagnitude), -1, "How often an animated image plays; -1 leaves that to its file.")
        .animated(.none)
    case .contentsResizing:
      Row(.choice(of: ContentsResizing.self), "stretch", "Whether the image, or a nine-patch's middle, is repeated.")
    case .maskMode: Row(.choice(of: MaskMode.self), "alpha", "Which parts of the mask let the layer show.")
    case .blurRadius: Row(.length, 0, "Blurs the layer and its sublayers, by this standard deviation.")
    case .backdropBlurRadius: Row(.length, 0, "Blurs what lies behind the rounded bounds.")
    case .filter:
      Row(.filter, "none", "CSS colour filters for the layer and its sublayers.").affecting(.compositing)
    case .backdropFilter: Row(.filter, "none", "CSS colour filters for what lies behind the rounded bounds.")
    case .blendMode:
      Row(.choice(of: BlendMode.self), "normal", "How the layer mixes with what is behind.").affecting(.compositing)
    case .shouldRasterize: Row(.bool, false, "Caches the subtree as a bitmap, and draws that.")
    case .autoresizingMask:
      setting(
        .flags(FlagNames.autoresizing), [], "The parts of the frame that are flexible when the parent is resized.")

    case .speed: clock(.number(-1e6...1e6), 1, "The rate of the layer's time; 0 freezes it.")
    case .timeOffset: clock(.time, 0, "Added to the layer's time.")
    case .beginTime:
      clock(.time, 0, "The parent's time at which the layer's time starts. On a cell, the age at which it starts.")
        .alsoOfCells()
    case .gestures: setting(.gestures, .null, "The gestures to report. An empty list only blocks touches.")
    case .pressed: setting(.pressed, .null, "Values shown while a finger is down, by key path.")
    case .draggable: setting(.draggable, false, "Lets a finger move the layer.")
    case .userInteractionEnabled: setting(.bool, true, "False takes the subtree out of touch and the focus.")
    case .hitPath: setting(.path, .null, "The shape that takes touches, in place of the bounds.")
    case .focusable:
      setting(.bool, false, "Lets keys, an encoder or a tap give the layer the focus.").defaulting(
        to: true, in: .surface)
    case .focused: setting(.pressed, .null, "Values shown while the layer has the focus, by key path.")
    case .sendsKey: setting(.key, .null, "The text or the key that a tap types.")
    case .transitionProgress: Row(.real, 1, "How far a transition has come.").scoped(.derived)

    case .layout: layout(.choice(of: Flow.self), "none", "Places the sublayers, as CSS flexbox or grid does.")
    case .padding: layout(.insets(layoutLengths), 0, "The room between the bounds and laid-out sublayers, or a text.")
    case .gap: layout(.gap, 0, "The room between laid-out sublayers: one number, or [x, y].")
    case .flexWrap: layout(.bool, false, "Continues a full row or column on another line.")
    case .justifyContent:
      layout(.choice(of: Justification.self), "start", "Shares out the spare room along a row or a column.")
    case .alignItems:
      layout(.choice(of: Alignment.self), "stretch", "Aligns sublayers across a row or a column, or down their cells.")
    case .gridColumns: layout(.columns, ["auto"], "The columns of a grid: points, auto, or shares such as 2fr.")
    case .layoutDirection:
      layout(.choice(of: LayoutDirection.self), "inherit", "The side at which rows, grids and lines of text start.")
    case .width: layout(.dimension, "auto", "The width that layout starts from: points, or a percentage.")
    case .height: layout(.dimension, "auto", "The height that layout starts from.")
    case .flexBasis: layout(.dimension, "auto", "The size along the parent's axis, before growing and shrinking.")
    case .minWidth: layout(.dimension, .null, "The least width that layout gives.")
    case .maxWidth: layout(.dimension, .null, "The greatest width that layout gives.")
    case .minHeight: layout(.dimension, .null, "The least height that layout gives.")
    case .maxHeight: layout(.dimension, .null, "The greatest height that layout gives.")
    case .flexGrow: layout(.number(layoutLengths), 0, "The layer's share of the spare room in a row or a column.")
    case .flexShrink: layout(.number(layoutLengths), 1, "How readily the layer shrinks when room is short.")
    case .margin:
      layout(.margin, [0, 0, 0, 0], "The room around a laid-out layer. A side of auto takes what is spare.")
    case .alignSelf:
      layout(.choice(["auto"] + Alignment.allCases.map(\.rawValue)), "auto", "Replaces the parent's alignItems.")
    case .aspectRatio: layout(.ratio, .null, "Width over height, for a side that is auto.")
    case .columnSpan: layout(.integer(1...ValueKind.longestList), 1, "How many columns of a grid the layer covers.")
    case .inset: layout(.inset, .null, "Takes the layer out of the flow, and pins it to its parent's bounds.")

    case .variables: data(.variables, [:], "Named values that this layer and those inside it can use.")
    case .template: data(.template, .null, "The description of a sublayer to make for each item.")
    case .items: data(.items, [], "The entries of a list. The fields of each are the variables of its row.")
    case .itemKey: data(.name, .null, "The id or the index of the item that a row shows.").scoped(.derived)

    case .bind:
      Row(.bindings, [:], "What the layer's key paths follow: other values, or the clock.").affecting(.typesetting)
    case .schedule: data(.schedule, .null, "The hours, days or dates outside which the layer is hidden.")
    case .watched: data(.bool, false, "Sends an event whenever the layer's visibility changes.")
    case .fittedSides:
      data(.point, [0, 0], "1 for each side of the bounds that follows a bound text.").of(.text).scoped(.derived)
    case .output: setting(.name, .null, "The output that shows the scene; by default the first.").scoped(.rootOnly)
    case .designSize: setting(.size, [0, 0], "The root's bounds, scaled to fit and centred.").scoped(.rootOnly)
    case .transient: setting(.bool, false, "Ends the scene when this connection closes.").scoped(.rootOnly)

    case .string: typeset(.text, "", "Text, or a list of styled runs. Never markup.")
    case .font: typeset(.font, .string(TextSpec.defaultFont), "A font family, or several with commas between them.")
    case .fontWeight: typeset(.fontWeight, 400, "A weight from 1 to 1000, or a name such as bold.")
    case .fontFeatures: typeset(.fontFeatures, [], "OpenType features, such as tnum or -liga.")
    case .fontSize:
      typeset(.number(0...TextSpec.largestFontSize), 36, "The font size, in points.").animated(.continuous)
    case .foregroundColor: Row(.color, "white", "The colour of the text.").of(.text)
    case .alignmentMode: typeset(.choice(of: TextAlignment.self), "natural", "The horizontal alignment of lines.")
    case .verticalAlignment:
      Row(.choice(of: VerticalAlignment.self), "top", "The vertical alignment of the text.").of(.text)
    case .wrapped: typeset(.bool, false, "Breaks lines at the width of the bounds.")
    case .truncationMode: typeset(.choice(of: Truncation.self), "none", "Which part an ellipsis replaces.")
    case .lineSpacing: typeset(.number(-1e4...1e4), 0, "Points added between lines.")
    case .letterSpacing: typeset(.number(-1000...1000), 0, "Points added between letters.")
    case .maximumLines:
      typeset(.integer(0...TextSpec.longestString), 0, "Wraps to at most this many lines, and truncates; 0 means any.")
    case .minimumScaleFactor: typeset(.unit, 1, "How far the text may shrink to fit, before it is truncated.")
    case .textLayout: Row(.layout, .null, "The text as laid out.").of(.text).scoped(.derived)
    case .editable: typeset(.bool, false, "Makes the layer a field, in which one line can be typed.")
    case .secure: typeset(.bool, false, "Shows dots for the text, and keeps it out of replies and saved state.")
    case .placeholder: typeset(.text, "", "Shown faintly while the string is empty.")
    case .maximumLength:
      setting(.integer(0...TextSpec.longestString), 0, "The most characters that typing leaves; 0 means any.").of(.text)
    case .textSelection:
      Row(.rect, [0, 0, 0, 0], "A field's selection and scrolling.").of(.text).animated(.none).scoped(.derived)
    case .caret:
      Row(.choice(of: CaretState.self), "absent", "A field's caret.").of(.text).animated(.none).scoped(.derived)

    case .path: Row(.path, .null, "SVG path data, from the top left of the bounds.").of(.shape)
    case .fillColor: Row(.color, "black", "Fills the path.").of(.shape)
    case .fillRule: Row(.choice(of: FillRule.self), "nonZero", "What counts as inside the path.").of(.shape)
    case .strokeColor: Row(.color, "transparent", "Strokes the path.").of(.shape)
    case .strokeStart: Row(.unit, 0, "Where the stroke starts, as a fraction of the path's length.").of(.shape)
    case .strokeEnd: Row(.unit, 1, "Where the stroke ends.").of(.shape)
    case .strokeOffset: Row(.real, 0, "Shifts the stroked part along the path, and wraps around its end.").of(.shape)
    case .lineWidth: Row(.length, 1, "The width of the stroke.").of(.shape)
    case .lineCap: Row(.choice(of: LineCap.self), "butt", "The ends of the stroke.").of(.shape)
    case .lineJoin: Row(.choice(of: LineJoin.self), "miter", "The corners of the stroke.").of(.shape)
    case .miterLimit: Row(.length, 10, "Longer miters, in line widths, are bevelled.").of(.shape)
    case .lineDashPattern:
      Row(.numbers(0...1e9), [], "Alternating lengths of dashes and gaps.").of(.shape).animated(.discrete)
    case .lineDashPhase: Row(.real, 0, "How far into the pattern the stroke starts.").of(.shape)

    case .fillGradient: Row(.gradient, .null, "Fills the path with a gradient, in place of fillColor.").of(.shape)
    case .strokeGradient: Row(.gradient, .null, "Strokes it with one, in place of strokeColor.").of(.shape)
    case .fillGradientType, .strokeGradientType: Property.gradientType.definition.of(.shape)
    case .fillColors, .strokeColors: Property.colors.definition.of(.shape)
    case .fillLocations, .strokeLocations: Property.locations.definition.of(.shape)
    case .fillStartPoint, .strokeStartPoint:
      Row(.point, [0, 0], "The start or centre, in the path's coordinates.").of(.shape)
    case .fillEndPoint, .strokeEndPoint: Row(.point, [0, 0], "The end, the corner or the direction.").of(.shape)
    case .fillFocalOffset, .strokeFocalOffset: Property.focalOffset.definition.of(.shape)
    case .gradientType: Row(.choice(of: GradientType.self), "axial", "The gradient's geometry.").of(.gradient)
    case .colors: Row(.colors, [], "The colours of the stops.").of(.gradient)
    case .locations:
      Row(.numbers(-1e3...1e3), [], "Where the stops lie, from 0 to 1; evenly spaced by default.").of(.gradient)
    case .startPoint: Row(.point, [0.5, 0], "The start or centre, in the unit square.").of(.gradient)
    case .endPoint:
      Row(.point, [0.5, 1], "The end of an axial gradient, the corner of a radial one, or where a conic one starts.")
        .of(.gradient)
    case .focalOffset:
      Row(.point, [0, 0], "From the centre of a radial gradient to where its first stop lies, in radii.").of(.gradient)

    case .instanceCount: Row(.integer(0...1 << 50), 1, "The number of copies of the sublayers.").of(.replicator)
    case .instanceDelay: Row(.time, 0, "How much later each copy's animations run.").of(.replicator)
    case .instanceTransform: Row(.transform, "none", "Applied once more to each copy.").of(.replicator)
    case .instanceColor: Row(.color, "white", "Multiplies the colours of the copies.").of(.replicator)
    case .instanceRedOffset: offset("red")
    case .instanceGreenOffset: offset("green")
    case .instanceBlueOffset: offset("blue")
    case .instanceAlphaOffset: offset("alpha")
    case .preservesDepth: Row(.bool, false, "Keeps depth, as a transform layer does.").of(.replicator, .emitter)

    case .contentSize: setting(.size, [0, 0], "The size of the scrollable content.").of(.scroll)
    case .contentOffset: Row(.point, [0, 0], "How far the content is scrolled: the origin of the bounds.").of(.scroll)
    case .scrollMode: setting(.choice(of: ScrollMode.self), "both", "The directions that scroll.").of(.scroll)
    case .decelerationRate:
      setting(.deceleration, 0.998, "The share of a fling's velocity left after 1 ms, or normal or fast.").of(.scroll)
    case .bounces: setting(.bool, true, "Lets the content be pulled past its edges.").of(.scroll)
    case .pagingEnabled: setting(.bool, false, "Stops only at multiples of the layer's size.").of(.scroll)
    case .contentInset:
      setting(.insets(layoutLengths), 0, "How much further the content scrolls on each side.").of(.scroll)
    case .indicatorColor: Row(.color, "transparent", "The colour of the bars that show while it moves.").of(.scroll)
    case .snapInterval: setting(.length, 0, "Above 0, the content rests on a multiple of this.").of(.scroll)
    case .directionalLock: setting(.bool, false, "Keeps a drag to the axis on which it began.").of(.scroll)
    case .minimumZoomScale: setting(zoomScale, 1, "How far a pinch can zoom out.").of(.scroll)
    case .maximumZoomScale: setting(zoomScale, 1, "How far a pinch can zoom in.").of(.scroll)
    case .zoomScale: Row(zoomScale, 1, "Scales the content.").of(.scroll)
    case .sticky: setting(.bool, false, "In a scroll layer, stays at the leading edge until the next one comes.")

    case .source:
      Row(.source, .null, "The asset or file to play. A video also takes a URL, or a list.").of(.lottie, .video)
    case .loops:
      setting(.bool, false, "Starts again at the end.").of(.lottie, .video).defaulting(to: true, in: .lottie)
    case .segment: setting(.segment, .null, "The part to play: a marker's name, or two frame numbers.").of(.lottie)
    case .progress:
      Row(.unit, .null, "How far the segment has played. Once set or bound, it replaces time.").of(.lottie).affecting(
        .compositing)
    case .rate: setting(.number(0...16), 1, "The speed of playback; 0 pauses.").of(.video)
    case .currentTime: setting(.duration, 0, "Seconds into the clip or the list. Setting it seeks.").of(.video)
    case .volume: Row(.unit, 0, "The loudness of the sound.").of(.video).affecting(.compositing)
    case .colorRange:
      setting(.choice(of: ColorRange.self), "auto", "Overrides the range that the clip declares.").of(.video)
    case .appId: setting(.name, .null, "Shows the newest window whose app id matches; * is a wildcard.").of(.surface)
    case .emitterCells: Row(.cells, [], "The kinds of particle to emit.").of(.emitter, .cell)
    case .emitterPosition: Row(.point, [0, 0], "The centre of the emitting shape.").of(.emitter)
    case .emitterZPosition: Row(.real, 0, "The depth of that centre.").of(.emitter)
    case .emitterSize: Row(.size, [0, 0], "The size of the shape; its width is a circle's radius.").of(.emitter)
    case .emitterDepth: Row(.length, 0, "The depth of a cuboid.").of(.emitter)
    case .emitterShape: Row(.choice(of: EmitterShape.self), "point", "The shape that emits.").of(.emitter)
    case .emitterMode: Row(.choice(of: EmitterMode.self), "volume", "The part of the shape that emits.").of(.emitter)
    case .renderMode: Row(.choice(of: RenderMode.self), "unordered", "How particles are stacked.").of(.emitter)
    case .seed: setting(.integer(0...Int(UInt32.max)), 0, "Seeds the random numbers.").of(.emitter)
    case .birthRate: factor(.length, "Particles per second.")
    case .lifetime: factor(.duration, "How long a particle lives, an hour at most.")
    case .velocity: factor(.real, "A particle's initial speed, in points per second.")
    case .scale: factor(.real, "A particle's initial scale.").defaulting(to: 1, in: .cell)
    case .spin: factor(.angle, "A particle's rotation per second.")

    case .name: setting(.name, .null, "Names the cell in key paths.").of(.cell)
    case .enabled: Row(.bool, true, "Whether the cell emits.").of(.cell)
    case .duration: cell(.duration, "How long the cell emits after its beginTime; 0 means for ever.").animated(.none)
    case .lifetimeRange: cell(.duration, "The spread of lifetime. A range is centred on its value.")
    case .velocityRange: cell(.real, "The spread of velocity.")
    case .emissionLongitude: cell(.angle, "The direction in the plane, clockwise from the x axis.")
    case .emissionLatitude: cell(.angle, "The direction's tilt toward the viewer.")
    case .emissionRange: cell(.angle, "The width of the cone around that direction.")
    case .xAcceleration: cell(.real, "The acceleration to the right, in points per second squared.")
    case .yAcceleration: cell(.real, "The acceleration downward.")
    case .zAcceleration: cell(.real, "The acceleration toward the viewer.")
    case .scaleRange: cell(.real, "The spread of scale.")
    case .scaleSpeed: cell(.real, "The change of scale per second.")
    case .spinRange: cell(.angle, "The spread of spin.")
    case .color: Row(.color, "white", "Multiplies the particle's image.").of(.cell)
    case .redRange: cell(.real, "The spread of red.")
    case .greenRange: cell(.real, "The spread of green.")
    case .blueRange: cell(.real, "The spread of blue.")
    case .alphaRange: cell(.real, "The spread of alpha.")
    case .redSpeed: cell(.real, "The change of red per second.")
    case .greenSpeed: cell(.real, "The change of green per second.")
    case .blueSpeed: cell(.real, "The change of blue per second.")
    case .alphaSpeed: cell(.real, "The change of alpha per second.")
    }
  }
}
