"""The kernel's guards on a worker: Landlock for files, seccomp for system calls, and resource limits."""

import errno
import fcntl
import os
import resource
import socket
import sys
import sysconfig
import termios
from collections.abc import Iterator
from pathlib import Path

import py_landlock as landlock
import pyseccomp as seccomp
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs
from py_landlock.prctl import set_no_new_privs

MOST_MEMORY = 2**30  # on top of the libraries already loaded
MOST_FILE_BYTES = 64 * 2**20
MOST_OPEN_FILES = 64

READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
SCRATCH = READ | WRITE | AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /etc/localtime /dev/urandom /proc/cpuinfo /sys/devices/system/cpu"""

# Every other call is refused: no sockets, programs, processes, signals, tracing or changes of owner.
SYSTEM_CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync
    umask brk mmap munmap mremap mprotect madvise msync futex set_robust_list rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause alarm setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait sendto recvfrom getsockname
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getcpu
    sched_yield sched_getaffinity exit exit_group"""
# Landlock does not guard these. They report success and do nothing, so that shutil.copy works.
IGNORED_CALLS = "chmod fchmod fchmodat utimensat listxattr llistxattr flistxattr"
CLONE_THREAD = 0x10000
O_PATH = 0o10000000  # some of conda's Pythons are built without os.O_PATH


class Confinement:
    """Prepared once in the fork server, and applied in each fork."""

    def __init__(self, scratch_root: Path, secrets: list[Path]) -> None:
        self.known_rights = get_supported_fs(landlock.get_abi_version())
        self.libraries = _library_folders()
        # An installed copy of this package carries the masters, whichever Python it was installed for.
        package = Path(__file__).resolve().parents[2]
        places = (package.name, f"python*/*-packages/{package.name}")
        copies = [path for folder in self.libraries for place in places for path in folder.glob(place)]
        secrets = [path.resolve() for path in [package, *copies, *secrets]]
        around_secrets = [rule for folder in self.libraries for rule in _readable(folder, secrets)]
        self.shared_rules = self._ruleset([*around_secrets, (scratch_root, SCRATCH | AccessFs.REFER)])
        self.filter = _system_call_filter()

    def apply(self, scratch: Path) -> None:
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        for kind, most in [
            (resource.RLIMIT_AS, mapped + MOST_MEMORY),
            (resource.RLIMIT_FSIZE, MOST_FILE_BYTES),
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ]:
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if ceiling < 0 else min(most, ceiling),) * 2)
        set_no_new_privs()
        # A path must be allowed by both rule sets. The long one is made once; this short one adds
        # only that no other scratch folder is open.
        own = self._ruleset([*((path, READ) for path in self.libraries), (scratch, SCRATCH | AccessFs.REFER)])
        for rules in (self.shared_rules, own):
            landlock.restrict_self(rules, None)
            os.close(rules)
        self.filter.load()

    def _ruleset(self, rules: list[tuple[Path, AccessFs]]) -> landlock.RulesetFd:
        ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=self.known_rights))
        for path, rights in [*rules, (Path(os.devnull), READ | WRITE)]:
            rights &= self.known_rights if path.is_dir() else self.known_rights & ~AccessFs.READ_DIR
            opened = os.open(path, O_PATH)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(allowed_access=rights, parent_fd=opened))
            os.close(opened)
        return ruleset


def _library_folders() -> list[Path]:
    """Not all of sys.path, on which an editable install puts the course folder."""
    installed = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    python = [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib")]
    return sorted({Path(path).resolve() for path in [*SYSTEM.split(), *python, *installed] if os.path.exists(path)})


def _readable(path: Path, secrets: list[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path, READ
    elif path not in secrets:
        yield path, AccessFs.READ_DIR
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _readable(entry, secrets)


def _system_call_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, argument: int, value: int, mask: int = 0xFFFFFFFF) -> None:
        rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call in SYSTEM_CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    for call in IGNORED_CALLS.split():
        rules.add_rule(seccomp.ERRNO(0), call)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, flags, 0, mask=os.O_TRUNC)
        allow(call, flags, os.O_WRONLY, mask=os.O_ACCMODE)
        allow(call, flags, os.O_RDWR, mask=os.O_ACCMODE)
    allow("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be checked; libc then uses clone
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # to read a limit, not to set it
    allow("socketpair", 1, socket.SOCK_STREAM, mask=0xF)  # for asyncio; such a pair reaches only itself
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD_CLOEXEC", "F_GETLK", "F_SETLK"):
        allow("fcntl", 1, getattr(fcntl, command))  # F_SETOWN would send signals
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS):
        allow("ioctl", 1, request)
    return rules
