"""Puts together what the guest boots from: an initramfs, and a folder with its /etc, its /var and the package."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

GUEST_FILES = Path(__file__).parent / "guest"

BASE_MODULES = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay", "virtio_input", "evdev", "uinput"]
FROM_SYSTEM = ["etc/alternatives", "etc/fonts", "etc/ld.so.cache", "etc/os-release", "var/cache/fontconfig"]
# Whatever else the host's /usr would start at boot only costs time.
MASKED_UNITS = """dbus.service dbus.socket getty-static.service ldconfig.service serial-getty@.service
    systemd-binfmt.service systemd-firstboot.service systemd-hwdb-update.service systemd-journal-catalog-update.service
    systemd-logind.service systemd-random-seed.service systemd-update-utmp.service timers.target
    dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount modprobe@.service
    systemd-journal-flush.service systemd-journald-audit.socket systemd-remount-fs.service systemd-sysctl.service
    systemd-sysusers.service systemd-tmpfiles-setup.service systemd-tmpfiles-setup-dev.service""".split()

# Emulation on a busy machine can take minutes over what a board does in a second.
PATIENT_TIMEOUTS = "[Service]\nWatchdogSec=300\nTimeoutSec=600\n"
PATIENT_DROP_IN = "etc/systemd/system/lamina.service.d/patient.conf"


@dataclass(frozen=True)
class System:
    """The folders in which a guest's programs and its kernel are unpacked."""

    root: Path
    kernel: Path

    @property
    def kernel_image(self) -> Path:
        return next(self.kernel.glob("boot/vmlinuz-*"))


HOST = System(Path("/"), ROOT / ".build/kernel")


def package(name: str = "lamina") -> Path:
    return next(ROOT.glob(f".build/{name}_*_{architecture()}.deb"))


def architecture() -> str:
    return subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()


def write_initramfs(path: Path, system: System, gpu_module: str) -> None:
    tree = path.with_suffix(".tree")
    for folder in ("bin", "modules", "root"):
        (tree / folder).mkdir(parents=True)
    shutil.copy("/bin/busybox", tree / "bin")
    shutil.copyfile(GUEST_FILES / "early-init.sh", tree / "init")
    (tree / "init").chmod(0o755)

    # vgem comes before the GPU and so takes card0, which then has no outputs, as on many ARM boards.
    version = system.kernel_image.name.removeprefix("vmlinuz-")
    modprobe = ["/sbin/modprobe", "--dirname", str(system.kernel), "--set-version", version, "--show-depends", "--all"]
    plan = subprocess.check_output([*modprobe, *BASE_MODULES, "vgem", gpu_module], text=True)
    files = dict.fromkeys(line.split()[1] for line in plan.splitlines() if line.startswith("insmod"))
    for order, file in enumerate(files):
        shutil.copy(file, tree / "modules" / f"{order:02}-{Path(file).name}")

    names = "\n".join(str(entry.relative_to(tree)) for entry in sorted(tree.rglob("*")))
    path.write_bytes(subprocess.check_output(["cpio", "--quiet", "-o", "-H", "newc"], input=names.encode(), cwd=tree))


def write_payload(folder: Path, system: System, config: str) -> None:
    shutil.copytree(GUEST_FILES, folder)
    shutil.copy(package(), folder / "lamina.deb")
    shutil.copy(package("lamina-player"), folder / "lamina-player.deb")
    (folder / "lamina.conf").write_text(config)
    for made in (
        os.path.dirname(PATIENT_DROP_IN),
        "var/cache",
        "var/log",
        "var/tmp",
        "var/lib/dpkg/info",
        "var/lib/dpkg/updates",
    ):
        (folder / made).mkdir(parents=True)
    # With the system's list of packages, dpkg checks the package's dependencies against the /usr that it runs on.
    sources = [each for each in FROM_SYSTEM if (system.root / each).exists()]
    sources += ["var/lib/dpkg/status", "var/lib/dpkg/info/format"]
    subprocess.run(["cp", "-R", "--parents", "--preserve=timestamps", *sources, folder], cwd=system.root, check=True)

    units = folder / "etc/systemd/system"
    shutil.copy(GUEST_FILES / "command-port.service", units)
    for unit in MASKED_UNITS:
        (units / unit).symlink_to("/dev/null")
    generators = folder / "etc/systemd/system-generators"
    generators.mkdir()
    for generator in (system.root / "usr/lib/systemd/system-generators").iterdir():
        (generators / generator.name).symlink_to("/dev/null")
    (folder / PATIENT_DROP_IN).write_text(PATIENT_TIMEOUTS)
    (folder / "etc/machine-id").write_text("1a" * 16 + "\n")
