import Display
import Testing

@Suite struct ModeChoiceTests {
  @Test func modesAreReadAsPeopleWriteThem() {
    #expect(ModeChoice("Preferred") == .preferred)
    #expect(ModeChoice("800 X 480") == .size(width: 800, height: 480, refresh: nil))
    #expect(ModeChoice("1920x1080@59.94") == .size(width: 1920, height: 1080, refresh: 59.94))
  }

  @Test(arguments: ["", "800", "800x", "0x480", "800x480@", "800x480@nan", "800x480x3", "99999999999999999999x1"])
  func nonsenseIsRefused(text: String) { #expect(ModeChoice(text) == nil) }
}
