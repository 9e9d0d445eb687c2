// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [.treatAllWarnings(as: .error)]

func module(_ name: String, uses dependencies: [Target.Dependency] = []) -> Target {
  .target(name: name, dependencies: dependencies, swiftSettings: strict)
}

/// For the code that runs per layer and frame. Debug builds, and so the unit tests, still check exclusive access.
func hotModule(_ name: String, in folder: String? = nil, uses dependencies: [Target.Dependency]) -> Target {
  let unchecked: SwiftSetting = .unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))
  let path = folder.map { "Sources/\($0)/\(name)" }
  return .target(name: name, dependencies: dependencies, path: path, swiftSettings: strict + [unchecked])
}

func program(_ name: String, uses dependencies: [Target.Dependency]) -> Target {
  .executableTarget(name: name, dependencies: dependencies, swiftSettings: strict)
}

func example(_ name: String) -> Target {
  .executableTarget(name: name, dependencies: ["LaminaClient"], path: "docs/examples/\(name)", swiftSettings: strict)
}

func library(_ name: String, pkgConfig: String, debian: [String]) -> Target {
  .systemLibrary(name: name, path: "Sources/System/\(name)", pkgConfig: pkgConfig, providers: [.apt(debian)])
}

func tests(of name: String, uses others: [Target.Dependency] = []) -> Target {
  .testTarget(name: "\(name)Tests", dependencies: [.target(name: name)] + others, swiftSettings: strict)
}

let package: Package = Package(
  name: "Lamina",
  products: [.library(name: "LaminaClient", targets: ["LaminaClient"])],
  targets: [
    module("Geometry"),
    tests(of: "Geometry"),

    module("Wire"),
    tests(of: "Wire"),

    .systemLibrary(name: "CLinux", path: "Sources/System/CLinux"),
    module("Platform", uses: ["CLinux"]),
    tests(of: "Platform"),

    module("Memory", uses: ["Platform", "Wire"]),
    tests(of: "Memory"),

    library("CGLES", pkgConfig: "glesv2", debian: ["libgles-dev"]),
    library("CEGL", pkgConfig: "egl", debian: ["libegl-dev"]),

    module("Motion", uses: ["Geometry"]),
    tests(of: "Motion"),

    hotModule("Scene", uses: ["Geometry", "Memory", "Motion", "Platform", "Typography", "Wire"]),
    tests(of: "Scene"),

    .target(name: "CBox2D", path: "Sources/System/CBox2D", linkerSettings: [.linkedLibrary("box2d")]),
    hotModule("Dynamics", uses: ["Geometry", "Scene", "CBox2D"]),
    tests(of: "Dynamics", uses: ["Wire"]),

    module("Typography", uses: ["Geometry", "Wire"]),
    tests(of: "Typography"),

    library("CPNG", pkgConfig: "libpng16", debian: ["libpng-dev"]),
    library("CTurboJPEG", pkgConfig: "libturbojpeg", debian: ["libturbojpeg0-dev"]),
    library("CJPEG", pkgConfig: "libjpeg", debian: ["libjpeg62-turbo-dev"]),
    library("CWebP", pkgConfig: "libwebpdemux", debian: ["libwebp-dev"]),
    library("CPango", pkgConfig: "pangocairo", debian: ["libpango1.0-dev"]),
    module(
      "Content",
      uses: [
        "Geometry", "Memory", "Wire", "Platform", "Typography", "CLinux", "CPNG", "CJPEG", "CTurboJPEG", "CWebP",
        "CPango",
      ]),
    tests(of: "Content", uses: ["CTurboJPEG"]),

    hotModule("Rasters", in: "Rendering", uses: ["Content", "Geometry", "Memory", "Platform", "Scene", "Typography"]),
    tests(of: "Rasters"),

    hotModule("Compositor", in: "Rendering", uses: ["Content", "Geometry", "Platform", "Rasters", "Scene"]),
    tests(of: "Compositor"),

    hotModule("RenderGL", in: "Rendering", uses: ["Compositor", "Content", "Geometry", "Platform", "CEGL", "CGLES"]),
    tests(of: "RenderGL"),

    library("CDRM", pkgConfig: "libdrm", debian: ["libdrm-dev"]),
    library("CGBM", pkgConfig: "gbm", debian: ["libgbm-dev"]),
    library("CUdev", pkgConfig: "libudev", debian: ["libudev-dev"]),
    module("Display", uses: ["Geometry", "Platform", "CDRM", "CEGL", "CGBM", "CGLES", "CUdev"]),
    tests(of: "Display", uses: ["CDRM", "CGLES"]),

    library("CInput", pkgConfig: "libinput", debian: ["libinput-dev", "libevdev-dev"]),
    module(
      "Input", uses: ["Geometry", "Motion", "Scene", "Dynamics", "Display", "Platform", "Wire", "CInput", "CUdev"]),
    tests(of: "Input", uses: ["Typography"]),

    library("CSystemd", pkgConfig: "libsystemd", debian: ["libsystemd-dev"]),
    module(
      "Server",
      uses: [
        "Compositor", "Rasters", "RenderGL",
        "CLinux", "CSystemd", "Content", "Display", "Geometry", "Input", "Memory", "Platform", "Scene",
        "Typography", "Wire",
      ]),
    program("laminad", uses: ["Server"]),
    tests(of: "Server"),

    module("LaminaClient", uses: ["Wire", "Platform"]),
    tests(of: "LaminaClient", uses: ["laminad"]),

    .systemLibrary(name: "CChildProcess", path: "Sources/System/CChildProcess"),
    library("CMicroHTTPD", pkgConfig: "libmicrohttpd", debian: ["libmicrohttpd-dev"]),
    library("CWebPMux", pkgConfig: "libwebpmux", debian: ["libwebp-dev"]),
    .target(
      name: "Control",
      dependencies: ["LaminaClient", "Wire", "Platform", "CChildProcess", "CMicroHTTPD", "CPNG", "CWebPMux"],
      resources: ["index.html", "viewer.css", "viewer.js"].map { .embedInCode("Viewer/Page/\($0)") },
      swiftSettings: strict),
    tests(of: "Control"),
    program("laminactl", uses: ["Control"]),
    example("counter"),
    example("kiosk"),
  ]
)
