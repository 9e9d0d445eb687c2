extension Array {
  /// Sorts the elements from `first` on. Unlike `sort` it needs no buffer, so a frame allocates nothing.
  mutating func heapSort(from first: Int, by isBefore: (Element, Element) -> Bool) {
    func sink(_ start: Int, below end: Int) {
      var parent = start
      while case var child = 2 * parent + 1, child < end {
        if child + 1 < end, isBefore(self[first + child], self[first + child + 1]) { child += 1 }
        guard isBefore(self[first + parent], self[first + child]) else { return }
        swapAt(first + parent, first + child)
        parent = child
      }
    }
    let length = count - first
    for parent in (0..<length / 2).reversed() { sink(parent, below: length) }
    for end in (0..<length).reversed() {
      swapAt(first, first + end)
      sink(0, below: end)
    }
  }
}
