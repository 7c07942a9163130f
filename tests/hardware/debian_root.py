"""A throwaway Debian that passes for Raspberry Pi OS, and can boot its own systemd."""

import contextlib
import hashlib
import os
import shutil
import ssl
import subprocess
import sys
import time
from pathlib import Path
from subprocess import DEVNULL

from tests.needs import need_program

PROJECT = Path(__file__).parents[2]
BOOT_CONFIG = "dtparam=audio=on\ncamera_auto_detect=1\ndtoverlay=vc4-kms-v3d\n[pi5]\ndtparam=x\n"
# As on a Pi, cloud-init reads the boot drive. It looks nowhere else, and leaves the network alone.
CLOUD_CONFIG = """\
datasource_list: [NoCloud, None]
datasource: {NoCloud: {seedfrom: "file:///boot/firmware/"}}
network: {config: disabled}
ssh_genkeytypes: [ed25519]
"""
# Only Raspberry Pi's own archive has these. The stand-ins are empty, with the real ones' needs.
STAND_INS = {"python3-picamera2": "python3-numpy, python3-pil", "python3-lgpio": "python3"}


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def debian_mirror():
    """The Debian mirror that this machine's apt uses."""
    targets = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    return next(iter(targets.split()), "http://deb.debian.org/debian")


def pip_environment():
    """This machine's pip index and proxies, for use inside the root."""
    names = [name for name in os.environ if name.lower().endswith("_proxy")]
    environment = {name: os.environ[name] for name in names}
    configured = output(sys.executable, "-m", "pip", "config", "get", "global.index-url")
    if index := os.environ.get("PIP_INDEX_URL", configured):
        environment["PIP_INDEX_URL"] = index
    return environment


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)
    return found


def offer_stand_ins(folder):
    """Makes `folder` an apt source. Each package holds whatever is in its own subfolder."""
    index = []
    for name, needs in STAND_INS.items():
        control = f"Package: {name}\nVersion: 1\nArchitecture: all\nDepends: {needs}\n"
        control += "Maintainer: none\nDescription: stand-in\n"
        (folder / name / "DEBIAN").mkdir(parents=True)
        (folder / name / "DEBIAN/control").write_text(control)
        build = ["dpkg-deb", "--root-owner-group", "--build", folder / name]
        subprocess.run(build, check=True, stdout=DEVNULL)
        package = (folder / f"{name}.deb").read_bytes()
        control += f"Filename: ./{name}.deb\nSize: {len(package)}\n"
        index.append(f"{control}SHA256: {hashlib.sha256(package).hexdigest()}\n")
    (folder / "Packages").write_text("\n".join(index))


def copy_project(to):
    leave_out = shutil.ignore_patterns(".*", "build", "__pycache__", "tests")
    shutil.copytree(PROJECT, to, ignore=leave_out)


class DebianRoot:
    def __init__(self, folder, suite):
        self.folder = folder
        self.init_pid = None
        trust = dict.fromkeys(("PIP_CERT", "SSL_CERT_FILE"), "/etc/host-certificates.crt")
        self.environment = pip_environment() | trust
        self.nspawn = [need_program("systemd-nspawn"), "--quiet", "--register=no", "--keep-unit"]
        self.nspawn += ["--link-journal=no", f"--directory={folder}"]
        base = ["--variant=minbase", "--include=systemd,systemd-sysv,dbus,ca-certificates"]
        command = [need_program("debootstrap"), *base, suite, folder, debian_mirror()]
        subprocess.run(command, check=True, stdout=DEVNULL)
        certificates = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile
        shutil.copy(certificates, self / "etc/host-certificates.crt")
        self.write("boot/firmware/config.txt", BOOT_CONFIG)
        offer_stand_ins(self / "srv")
        self.write("etc/apt/sources.list.d/stand-ins.list", "deb [trusted=yes] file:/srv ./\n")
        copy_project(self / "root/piranha")

    def __truediv__(self, path):
        return self.folder / path

    def write(self, path, text):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(text)

    def run(self, script, status=0):
        """Runs a shell script inside, as root, and returns all that it printed."""
        if self.init_pid:
            enter = ["nsenter", "--all", f"--target={self.init_pid}"]
        else:
            enter = [*self.nspawn, "--pipe", "--as-pid2", "--resolv-conf=copy-host"]
        variables = [f"{name}={value}" for name, value in self.environment.items()]
        path = "PATH=/usr/local/bin:/usr/sbin:/usr/bin"
        command = [*enter, "/usr/bin/env", "-i", path, "HOME=/root", "LANG=C.UTF-8", *variables]
        result = subprocess.run(
            [*command, "bash", "-ec", f"exec 2>&1; {script}"],
            stdin=DEVNULL,
            capture_output=True,
            text=True,
            timeout=1200,
        )
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result.stdout.strip()

    def service(self, name):
        """One of systemd's properties of the service."""
        return self.run(f"systemctl show --value --property={name} piranha.service")

    @contextlib.contextmanager
    def booted(self):
        """Boots it with no network. Yields the process, which ends when the system powers off."""
        command = [*self.nspawn, "--boot", "--private-network", "--console=passive"]
        with subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL) as machine:
            try:
                find_init = ("pgrep", "--parent", str(machine.pid), "--exact", "systemd")
                wait_for(lambda: output(*find_init), "systemd to start", 30)
                self.init_pid = output(*find_init)
                ready = "systemctl is-active basic.target"
                wait_for(lambda: self.run(ready, status=None) == "active", "the boot")
                yield machine
            finally:
                self.init_pid = None
                machine.terminate()  # an orderly shutdown
