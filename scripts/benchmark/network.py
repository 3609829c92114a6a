"""Hosts in network namespaces, each with a link to ours that can be cut. It needs no root."""

from __future__ import annotations

import os
import subprocess
import sys
from dataclasses import dataclass

# In a namespace of our own, so nothing else has these addresses.
OUR_ADDRESS = "10.77.0.1"
MARKER = "JUDGE_FAULTS_IN_NAMESPACE"


def ip(words: str, prefix: tuple[str, ...] = ()) -> None:
    subprocess.run([*prefix, "ip", *words.split()], check=True)


def enter_own_namespace() -> None:
    """Starts this script again in a new one, so that the machine's own network is left alone."""
    if MARKER not in os.environ:
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        command = ["unshare", *as_root, "--net", sys.executable, "-B", *sys.argv]
        os.execvpe("unshare", command, {**os.environ, MARKER: "1"})
    ip("link set lo up")
    ip(f"address add {OUR_ADDRESS}/32 dev lo")


@dataclass
class Host:
    number: int
    # It holds the namespace until its input is closed, at the latest when we end.
    holder: subprocess.Popen[bytes]

    @classmethod
    def make(cls, number: int) -> Host:
        holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; read -r _"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert holder.stdout is not None
        holder.stdout.readline()
        host = cls(number, holder)
        ip(f"link add near{number} type veth peer name far netns {holder.pid}")
        ip(f"address add 10.77.{number}.1/24 dev near{number}")
        host.restore_link()
        for words in (f"address add 10.77.{number}.2/24 dev far", "link set far up"):
            ip(words, host.prefix())
        ip(f"route add default via 10.77.{number}.1", host.prefix())
        return host

    def prefix(self) -> tuple[str, ...]:
        return ("nsenter", f"--target={self.holder.pid}", "--net")

    def cut_link(self) -> None:
        ip(f"link set near{self.number} down")

    def restore_link(self) -> None:
        ip(f"link set near{self.number} up")
