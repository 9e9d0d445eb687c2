import Testing

@testable import Memory

struct MachineMemoryTests {
  @Test func aGroupIsLimitedByEachOfItsAncestors() {
    #expect(
      MachineMemory.limitFiles(forGroups: "0::/system.slice/lamina.service\n") == [
        "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/system.slice/memory.max",
        "/sys/fs/cgroup/system.slice/lamina.service/memory.max",
      ])
  }

  @Test func ofTheOlderHierarchiesOnlyThatOfMemoryCounts() {
    #expect(
      MachineMemory.limitFiles(forGroups: "5:cpu,cpuacct:/a\n4:memory:/\n") == [
        "/sys/fs/cgroup/memory/memory.limit_in_bytes"
      ])
  }
}
