/// Every property of a layer or an emitter cell, under its name in the protocol. `PropertyTable.swift` describes each.
public enum Property: UInt8, CaseIterable, Sendable {
  case frame, bounds, position, zPosition, anchorPoint, anchorPointZ, transform, sublayerTransform
  case doubleSided, hidden, opacity, allowsGroupOpacity, allowsEdgeAntialiasing
  case backgroundColor, cornerRadius, maskedCorners, cornerCurve, borderWidth, borderColor, masksToBounds
  case shadowColor, shadowOpacity, shadowRadius, shadowOffset, shadowPath
  case contents, contentsGravity, contentsRect, contentsCenter, contentsScale, tintColor, magnificationFilter
  case contentsRepeatCount, contentsResizing, maskMode, filter, backdropFilter
  case blurRadius, backdropBlurRadius, blendMode, shouldRasterize, autoresizingMask
  case speed, timeOffset, beginTime, gestures, pressed, draggable, transitionProgress
  case userInteractionEnabled, hitPath, focusable, focused, sendsKey
  case layout, padding, gap, flexWrap, justifyContent, alignItems, gridColumns, layoutDirection
  case width, height, flexBasis, minWidth, maxWidth, minHeight, maxHeight, flexGrow, flexShrink
  case margin, alignSelf, aspectRatio, columnSpan, inset
  case variables, template, items, itemKey
  case bind, schedule, watched, fittedSides
  case output, designSize, transient
  case string, font, fontWeight, fontFeatures, fontSize, foregroundColor, alignmentMode, verticalAlignment, wrapped
  case truncationMode, lineSpacing, letterSpacing, maximumLines, minimumScaleFactor, textLayout
  case editable, secure, placeholder, maximumLength, textSelection, caret
  case path, fillColor, fillRule, strokeColor, strokeStart, strokeEnd, lineWidth, lineCap, lineJoin, miterLimit
  case lineDashPattern, lineDashPhase, strokeOffset
  case fillGradient, fillGradientType, fillColors, fillLocations, fillStartPoint, fillEndPoint, fillFocalOffset
  case strokeGradient, strokeGradientType, strokeColors, strokeLocations, strokeStartPoint, strokeEndPoint
  case strokeFocalOffset
  case gradientType, colors, locations, startPoint, endPoint, focalOffset
  case instanceCount, instanceDelay, instanceTransform, instanceColor, instanceRedOffset, instanceGreenOffset
  case instanceBlueOffset, instanceAlphaOffset, preservesDepth
  case contentSize, contentOffset, scrollMode, decelerationRate, bounces, pagingEnabled
  case contentInset, indicatorColor, snapInterval, directionalLock, minimumZoomScale, maximumZoomScale, zoomScale,
    sticky
  case source, loops, segment, progress, rate, currentTime, volume, colorRange, appId
  case emitterCells, emitterPosition, emitterZPosition, emitterSize, emitterDepth, emitterShape, emitterMode, renderMode
  case seed, birthRate, lifetime, velocity, scale, spin
  case name, enabled, duration, lifetimeRange, velocityRange, emissionLongitude, emissionLatitude, emissionRange
  case xAcceleration, yAcceleration, zAcceleration, scaleRange, scaleSpeed, spinRange
  case color, redRange, greenRange, blueRange, alphaRange, redSpeed, greenSpeed, blueSpeed, alphaSpeed

  private static let rows: [PropertyRow] = allCases.map(\.definition)
  private static let names: [String] = allCases.map { GradientProperties.key(ofPart: $0) ?? "\($0)" }

  public var row: PropertyRow { Self.rows[Int(rawValue)] }
  public var key: String { Self.names[Int(rawValue)] }

  /// Written out, because the optimiser takes the derived one to have side effects. It then folds no slot to a constant,
  /// and retains a layer's arrays around every read of a value.
  @inlinable @inline(__always) public static func == (a: Property, b: Property) -> Bool { a.rawValue == b.rawValue }
}

public enum LayerType: String, CaseIterable, Sendable {
  case layer, text, shape, gradient, transform, replicator, emitter, scroll, lottie, video, surface
  /// The properties of an emitter cell are kept like those of a layer.
  case cell

  public static let layers: [LayerType] = allCases.filter { $0 != .cell }
}
