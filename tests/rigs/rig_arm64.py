"""The wheel on Debian for arm64, under qemu, installed as on a Pi: beside the system's numpy."""

import os
import shutil
import struct
from typing import NamedTuple

import pytest

from tests.rigs.commands import Commands, Computer
from tests.rigs.workshop import KEPT, apt, fetch_wheels, kept, run


class System(NamedTuple):
    suite: str
    python: str
    glibc: int
    cpu: str


SYSTEMS = [System("bookworm", "3.11", 36, "cortex-a72"), System("trixie", "3.13", 41, "cortex-a76")]
PACKAGES = "python3,python3-numpy,python3-pil,python3-pip,python3-venv,libstdc++6"  # picamera2 brings in PIL
QEMU = "qemu-aarch64-static"
ENV = {"LANG": "C.UTF-8", "HOME": "/root", "PATH": "/usr/sbin:/usr/bin", "OPENBLAS_NUM_THREADS": "1"}


def qemu():
    """Unpacked, since installing it would register it with the kernel for the whole machine."""
    with kept("qemu") as folder:
        if folder:
            folder.mkdir()
            run("apt-get", "download", "qemu-user-static", cwd=folder)
            run("dpkg", "--extract", *folder.glob("*.deb"), folder)
    return KEPT / "qemu/usr/bin" / QEMU


def debian(suite):
    apt("mmdebstrap")
    with kept(suite) as root:
        if root:
            run("mmdebstrap", "--variant=extract", "--arch=arm64", f"--include={PACKAGES}", suite, root)
            shutil.copy(qemu(), root)
            # What the packages' scripts would have done.
            for library in ("blas", "lapack"):
                link = root / f"usr/lib/aarch64-linux-gnu/lib{library}.so.3"
                link.symlink_to(f"{library}/{link.name}")
            # pip won't start without them.
            shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "etc/ssl/certs")
            if not (root / "lib").exists():
                (root / "lib").symlink_to("usr/lib")
    return KEPT / suite


@pytest.fixture(scope="module", params=SYSTEMS, ids=lambda system: system.suite)
def computer(request, wheel):
    assert os.geteuid() == 0, "This rig uses chroot, so it has to run as root."
    system, root = request.param, debian(request.param.suite)
    inside = ["unshare", f"--root={root}", "--wd=/work", f"/{QEMU}", "-cpu", system.cpu]
    shutil.rmtree(root / "work", ignore_errors=True)
    (root / "work").mkdir()
    python = [*inside, "/opt/env/bin/python"]
    computer = Computer(python, [*python, "/opt/env/bin/dicetray"], ENV, root / "work")

    if not (root / "opt/env/pyvenv.cfg").exists():
        run(*inside, "/usr/bin/python3", "-m", "venv", "--without-pip", "--system-site-packages", "/opt/env")
    (numpy,) = root.glob("usr/lib/python3/dist-packages/numpy-*-info")
    held = f"numpy=={numpy.stem.removeprefix('numpy-')}"
    platforms = ["manylinux2014_aarch64", *(f"manylinux_2_{n}_aarch64" for n in range(17, system.glibc + 1))]
    fetch_wheels(root / "opt/wheels", system.python, platforms, f"{wheel}[mqtt]", held)

    # The version doesn't change with the code, so pip would take the last run's for this one.
    shutil.copy(wheel, computer.folder)
    install = ["-m", "pip", "install", "--no-compile", "--no-index", "--find-links", "/opt/wheels"]
    computer.run_python(*install, "--force-reinstall", "--no-deps", wheel.name)
    computer.run_python(*install, f"{wheel.name}[mqtt]", held)
    return computer


def alignments(library):
    """Those of the segments that a 64-bit ELF file loads."""
    elf = library.read_bytes()
    start, size, count = struct.unpack_from("<32xQ14xHH", elf)
    segments = (struct.unpack_from("<I44xQ", elf, start + size * number) for number in range(count))
    return [alignment for kind, alignment in segments if kind == 1]


class TestOnArm(Commands):
    def test_every_library_suits_the_16_kb_pages_of_a_pi_5(self, computer):
        """qemu has this machine's pages, so it would load one that doesn't."""
        libraries = list((computer.folder.parent / "opt/env/lib").rglob("*.so*"))
        assert libraries
        assert [library.name for library in libraries if min(alignments(library)) < 16384] == []

    def test_it_is_arm_with_the_systems_numpy(self, computer):
        script = "import cv2, numpy, paho.mqtt.client, platform; print(platform.machine(), numpy.__file__)"
        expected = ["aarch64", "/usr/lib/python3/dist-packages/numpy/__init__.py"]
        assert computer.run_python("-c", script).split() == expected
