// swift-tools-version: 6.2
import PackageDescription

/// The folders under Sources, in the order of the pipeline. scripts/check_imports.py says what may import what.
enum Folder: String {
  case system = "0-System"
  case base = "1-Base"
  case scene = "2-Scene"
  case stage = "3-Stage"
  case rendering = "4-Rendering"
  case display = "5-Display"
  case daemon = "6-Daemon"
  case tools = "7-Tools"

  func path(of module: String) -> String { "Sources/\(rawValue)/\(module)" }
}

let strict: [SwiftSetting] = [.treatAllWarnings(as: .error)]

func module(_ name: String, in folder: Folder, uses dependencies: [Target.Dependency] = []) -> Target {
  .target(name: name, dependencies: dependencies, path: folder.path(of: name), swiftSettings: strict)
}

/// For the code that runs per layer and frame. Debug builds, and so the unit tests, still check exclusive access.
func hotModule(_ name: String, in folder: Folder, uses dependencies: [Target.Dependency]) -> Target {
  let unchecked: SwiftSetting = .unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))
  return .target(
    name: name, dependencies: dependencies, path: folder.path(of: name), swiftSettings: strict + [unchecked])
}

/// Unoptimised vector code is thousands of times slower, so debug builds optimise it too.
func kernels(_ name: String, feature: String? = nil) -> Target {
  let optimised: [SwiftSetting] = [
    .unsafeFlags(["-Ounchecked"]),
    .unsafeFlags(
      ["-whole-module-optimization", "-disable-batch-mode", "-num-threads", "1"], .when(configuration: .debug)),
  ]
  // Unlike -mavx2, a compiler for another architecture ignores this form.
  let flags: [String] = feature.map { ["-Xclang", "-target-feature", "-Xclang", "+\($0)"] } ?? []
  return .target(
    name: name, dependencies: ["KernelRecords", "CSIMD"], path: Folder.rendering.path(of: name),
    swiftSettings: strict + optimised + [.unsafeFlags(flags.flatMap { ["-Xcc", $0] })])
}

func program(_ name: String, in folder: Folder, uses dependencies: [Target.Dependency]) -> Target {
  .executableTarget(name: name, dependencies: dependencies, path: folder.path(of: name), swiftSettings: strict)
}

func example(_ name: String) -> Target {
  .executableTarget(name: name, dependencies: ["LaminaClient"], path: "docs/examples/\(name)", swiftSettings: strict)
}

func library(_ name: String, pkgConfig: String? = nil, debian: [String] = []) -> Target {
  .systemLibrary(name: name, path: Folder.system.path(of: name), pkgConfig: pkgConfig, providers: [.apt(debian)])
}

func tests(of name: String, uses others: [Target.Dependency] = []) -> Target {
  .testTarget(name: "\(name)Tests", dependencies: [.target(name: name)] + others, swiftSettings: strict)
}

let systemLibraries: [Target] = [
  library("CLinux"),
  library("CChildProcess"),
  library("CSIMD"),
  library("CGLES", pkgConfig: "glesv2", debian: ["libgles-dev"]),
  library("CEGL", pkgConfig: "egl", debian: ["libegl-dev"]),
  library("CPNG", pkgConfig: "libpng16", debian: ["libpng-dev"]),
  library("CTurboJPEG", pkgConfig: "libturbojpeg", debian: ["libturbojpeg0-dev"]),
  library("CJPEG", pkgConfig: "libjpeg", debian: ["libjpeg-dev"]),
  library("CWebP", pkgConfig: "libwebpdemux", debian: ["libwebp-dev"]),
  library("CWebPMux", pkgConfig: "libwebpmux", debian: ["libwebp-dev"]),
  library("CFreeType", pkgConfig: "freetype2", debian: ["libfreetype-dev"]),
  library("CZlib", pkgConfig: "zlib", debian: ["zlib1g-dev"]),
  library("CGIF", debian: ["libgif-dev"]),
  library("CHEIF", debian: ["libheif-dev"]),
  library("CLCMS", pkgConfig: "lcms2", debian: ["liblcms2-dev"]),
  library("CRSVG"),
  library("CArchive", debian: ["libarchive-dev"]),
  library("CGStreamer", pkgConfig: "gstreamer-video-1.0", debian: ["libgstreamer-plugins-base1.0-dev"]),
  library("CGLib", pkgConfig: "glib-2.0", debian: ["libglib2.0-dev"]),
  library("CPango", pkgConfig: "pangocairo", debian: ["libpango1.0-dev"]),
  library("CDRM", pkgConfig: "libdrm", debian: ["libdrm-dev"]),
  library("CGBM", pkgConfig: "gbm", debian: ["libgbm-dev"]),
  library("CUdev", pkgConfig: "libudev", debian: ["libudev-dev"]),
  library("CInput", pkgConfig: "libinput", debian: ["libinput-dev"]),
  library("CEvdev", pkgConfig: "libevdev", debian: ["libevdev-dev"]),
  library("CXKB", pkgConfig: "xkbcommon", debian: ["libxkbcommon-dev"]),
  library("CSystemd", pkgConfig: "libsystemd", debian: ["libsystemd-dev"]),
  library("CMicroHTTPD", pkgConfig: "libmicrohttpd", debian: ["libmicrohttpd-dev"]),
  library("CMosquitto", debian: ["libmosquitto-dev"]),
  .target(name: "CBox2D", path: Folder.system.path(of: "CBox2D"), linkerSettings: [.linkedLibrary("box2d")]),
  .target(
    name: "CWayland", path: Folder.system.path(of: "CWayland"), linkerSettings: [.linkedLibrary("wayland-server")]),
]

let base: [Target] = [
  module("Geometry", in: .base),
  tests(of: "Geometry"),

  module("Wire", in: .base),
  tests(of: "Wire"),

  module("Platform", in: .base, uses: ["CLinux"]),
  tests(of: "Platform"),

  module("Memory", in: .base, uses: ["Platform", "Wire"]),
  tests(of: "Memory"),

  module("Dates", in: .base, uses: ["Platform", "Wire", "CGLib"]),
  tests(of: "Dates"),

  module("Motion", in: .base, uses: ["Geometry"]),
  tests(of: "Motion"),

  module("Typography", in: .base, uses: ["Geometry", "Wire"]),
  tests(of: "Typography"),

  module("Live", in: .base, uses: ["Geometry", "Memory", "Platform", "CLinux"]),

  module("Windows", in: .base, uses: ["Geometry", "Live", "Platform"]),

  module("PlayerProtocol", in: .base, uses: ["Platform", "Wire", "CLinux"]),
]

let scene: [Target] = [
  hotModule("Layout", in: .scene, uses: ["Geometry"]),
  hotModule(
    "Layers", in: .scene,
    uses: ["Dates", "Geometry", "Layout", "Live", "Memory", "Motion", "Platform", "Typography", "Wire"]),
  module(
    "LayerSyntax", in: .scene,
    uses: ["Dates", "Geometry", "Layers", "Layout", "Memory", "Motion", "Typography", "Wire", "CEvdev"]),
  hotModule(
    "Model", in: .scene, uses: ["Dates", "Geometry", "Layers", "Layout", "Memory", "Platform", "Typography", "Wire"]),
  hotModule("Lottie", in: .scene, uses: ["Geometry", "Layers", "Memory", "Motion", "Typography", "Wire"]),
  .testTarget(name: "SceneTests", dependencies: ["Layers", "LayerSyntax", "Model", "Stage"], swiftSettings: strict),
]

let stage: [Target] = [
  hotModule(
    "Stage", in: .stage,
    uses: ["Dates", "Geometry", "Layers", "Live", "Memory", "Motion", "Platform", "Typography", "Wire"]),

  hotModule("Dynamics", in: .stage, uses: ["Geometry", "Layers", "Stage", "CBox2D"]),
  tests(of: "Dynamics", uses: ["LayerSyntax", "Wire"]),

  module(
    "Input", in: .stage,
    uses: ["Geometry", "Layers", "Motion", "Platform", "Stage", "Windows", "Wire", "CEvdev", "CInput", "CUdev", "CXKB"]),
  tests(of: "Input", uses: ["Dynamics", "LayerSyntax", "Model", "Typography"]),
]

let rendering: [Target] = [
  hotModule(
    "Content", in: .rendering,
    uses: [
      "Geometry", "KernelRecords", "Memory", "Platform", "Typography", "Wire", "CArchive", "CFreeType", "CGIF", "CHEIF",
      "CJPEG", "CLCMS", "CLinux", "CPNG", "CPango", "CRSVG", "CWebP", "CZlib",
    ]),
  tests(of: "Content", uses: ["CJPEG", "CPNG", "CTurboJPEG", "CWebPMux"]),

  hotModule(
    "Rasters", in: .rendering, uses: ["Content", "Geometry", "Layers", "Memory", "Platform", "Typography"]),
  tests(of: "Rasters"),

  hotModule(
    "Compositor", in: .rendering,
    uses: ["Content", "Geometry", "Layers", "Live", "Memory", "Platform", "Rasters", "Stage"]),
  tests(of: "Compositor", uses: ["LayerSyntax", "Model", "Typography", "Wire"]),

  hotModule(
    "RenderGL", in: .rendering, uses: ["Compositor", "Content", "Geometry", "Live", "Platform", "CEGL", "CGLES"]),
  tests(of: "RenderGL"),

  module("KernelRecords", in: .rendering),
  kernels("Kernels"),
  kernels("KernelsAVX2", feature: "avx2"),
  hotModule(
    "RenderCPU", in: .rendering,
    uses: ["Compositor", "Content", "Geometry", "KernelRecords", "Kernels", "KernelsAVX2", "Live", "Platform", "CSIMD"]),
  tests(of: "RenderCPU"),
  tests(of: "Live", uses: ["DisplayGL", "RenderCPU", "RenderGL"]),
]

let display: [Target] = [
  module("Display", in: .display, uses: ["Geometry", "Live", "Platform", "Wire", "CDRM", "CUdev"]),
  tests(of: "Display", uses: ["Live", "CDRM", "CLinux"]),

  module(
    "DisplayGL", in: .display, uses: ["Display", "Geometry", "Platform", "Wire", "CDRM", "CEGL", "CGBM", "CGLES"]),
  tests(of: "DisplayGL", uses: ["CEGL", "CGLES"]),
]

let daemon: [Target] = [
  hotModule(
    "Engine", in: .daemon,
    uses: [
      "Compositor", "Content", "Dates", "Display", "Dynamics", "Geometry", "Input", "Layers", "Live", "Platform",
      "Rasters",
      "Stage", "Typography", "Windows", "Wire",
    ]),
  tests(of: "Engine", uses: ["LayerSyntax", "Model"]),

  module(
    "Video", in: .daemon,
    uses: ["Geometry", "Layers", "Live", "Memory", "Platform", "PlayerProtocol", "Wire", "CChildProcess", "CLinux"]),

  module(
    "Wayland", in: .daemon, uses: ["Geometry", "Live", "Memory", "Platform", "Windows", "CLinux", "CWayland", "CXKB"]),

  module(
    "Server", in: .daemon,
    uses: [
      "Compositor", "Content", "Dates", "Display", "DisplayGL", "Engine", "Geometry", "Input", "KernelRecords",
      "LayerSyntax", "Layers", "Live", "Lottie", "Memory", "Model", "Motion", "Platform", "Rasters", "RenderCPU",
      "RenderGL", "Stage",
      "Typography", "Video", "Wayland", "Windows", "Wire", "CLinux", "CSystemd",
    ]),
  tests(of: "Server"),

  program("laminad", in: .daemon, uses: ["Server"]),
]

let clients: [Target] = [
  .target(name: "LaminaClient", dependencies: ["Platform", "Wire"], swiftSettings: strict),
  tests(of: "LaminaClient", uses: ["laminad", "lamina-player"]),

  module("MQTT", in: .tools, uses: ["Platform", "CMosquitto"]),

  .target(
    name: "Control",
    dependencies: [
      "LaminaClient", "MQTT", "Platform", "Wire", "CChildProcess", "CLinux", "CMicroHTTPD", "CPNG", "CWebPMux",
    ],
    path: Folder.tools.path(of: "Control"),
    resources: ["index.html", "viewer.css", "viewer.js"].map { .embedInCode("Viewer/Page/\($0)") },
    swiftSettings: strict),
  tests(of: "Control"),

  program("laminactl", in: .tools, uses: ["Control"]),

  module("Player", in: .tools, uses: ["Platform", "PlayerProtocol", "Wire", "CGStreamer", "CLinux", "CSystemd"]),
  program("lamina-player", in: .tools, uses: ["Player"]),

  example("counter"),
  example("kiosk"),
]

let package: Package = Package(
  name: "Lamina",
  products: [.library(name: "LaminaClient", targets: ["LaminaClient"])],
  targets: [systemLibraries, base, scene, stage, rendering, display, daemon, clients].flatMap(\.self)
)
