import Testing
import Wire

@testable import Control

private func plan(_ words: String, designSize: JSON? = nil) throws -> RenderPlan {
  try RenderPlan(Invocation(["render"] + words.split(separator: " ").map(String.init)), designSize: designSize)
}

@Suite struct RenderPlanTests {
  @Test func theNameChoosesTheFormat() throws {
    #expect(try plan("-o a.PNG").format == .png)
    #expect(try plan("-o 100%.png").format == .png)
    #expect(try plan("-o a.webp --quality 100").format == .webp(quality: 100))
    #expect(try plan("-o f-%04d.png -d 1").path(ofFrame: 12) == "f-0012.png")
    #expect(try plan("-o %d.png -d 1").path(ofFrame: 12) == "12.png")
  }

  @Test func sizeAndLengthHaveDefaults() throws {
    #expect(try plan("-o a.png").size == (1280, 720))
    #expect(try plan("-o a.png", designSize: [800, 480]).size == (800, 480))
    #expect(try plan("-o a.png --size 10x20", designSize: [800, 480]).size == (10, 20))
    #expect(try plan("-o a.webp -d 2.5 --fps 10").frameCount == 25)
  }

  @Test(arguments: ["-t 1", "-o a.gif", "-o a.png -d 1", "-o a.png --size 10", "-o a.png -t -1", "-o a.webp --fps 0"])
  func whatCannotBeDoneIsRefused(words: String) {
    #expect(throws: Failure.self) { try plan(words) }
  }

  @Test func imagesAreFoundWhereverADescriptionCanNameThem() {
    let scene: JSON = [
      "contents": "a", "mask": ["contents": "b"], "string": "not an image",
      "sublayers": [
        ["emitterCells": [["contents": "c"]], "animations": ["k": ["keyPath": "contents", "values": ["d"]]]]
      ],
    ]
    #expect(LocalAssets.images(in: scene) == ["a", "b", "c", "d"])
  }
}
