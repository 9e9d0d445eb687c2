/// For each image, the most texture memory that it has needed on the screen since all scenes were last measured.
struct TextureNeeds {
  private var bytesByImage: [String: Int] = [:]
  private(set) var total: Double = 0

  mutating func forget(_ image: String) { total -= Double(bytesByImage.removeValue(forKey: image) ?? 0) }

  mutating func raise(_ image: String, to bytes: Int) {
    let old = bytesByImage[image] ?? 0
    guard bytes > old else { return }
    bytesByImage[image] = bytes
    total += Double(bytes - old)
  }
}
