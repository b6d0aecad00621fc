"""Which system calls student code may make, enforced by seccomp.

Landlock leaves open chmod, UDP, Unix sockets and, on older kernels, truncation and signals.
Listing what is allowed closes those, and whatever a later kernel adds.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, TRACE, Arg

from gradelab.runner.confined import libc
from gradelab.runner.confined.means import Oversight

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask creat
    rename renameat renameat2 symlink symlinkat link linkat
    brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    alarm setitimer getitimer pause restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    execve wait4 waitid exit exit_group
"""
# Copying a file sets its mode and times, so these report success and do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat futimesat flock listxattr flistxattr"
_REFUSED = "socket connect bind ptrace setsid setpgid truncate chown fchown lchown fchownat"
_HELD = "fork vfork kill tkill tgkill"
_FILE_CONTROLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
    *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_DEVICE_CONTROLS = (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
_OUT_OF_SIGHT = 0x7E828000  # New namespaces, another parent, or no tracer.

_AS_A_TREE = 2  # Quicker to load than a list.
_NEW_LISTENER = 8
_UNKNOWN = -1


def number_of(name: str) -> int:
    return int(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name))


def name_of(number: int) -> str:
    return str(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, number).decode())


class Program:
    """A filter that is compiled once in the warm server, and loaded by each of its children."""

    def __init__(self, rules: pyseccomp.SyscallFilter, *, listens: bool) -> None:
        self._flags = _NEW_LISTENER if listens else 0
        with tempfile.TemporaryFile() as compiled:
            rules.export_bpf(compiled)
            compiled.seek(0)
            code = compiled.read()
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._seccomp = number_of("seccomp")

    def load(self) -> list[int]:
        """Give up root's powers and apply the filter. Returns its listener, if it has one."""
        libc.gain_no_privileges()
        libc.give_up_capabilities()
        listener = libc.load_filter(self._seccomp, self._flags, self._program)
        return [listener] if self._flags else []


def for_students(oversight: Oversight) -> Program:
    listens = oversight is Oversight.LISTENER
    hold = NOTIFY if listens else TRACE(0)
    rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    with contextlib.suppress(OSError):  # libseccomp 2.4 has only lists.
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)
    groups = [(ALLOW, _ALLOWED), (ERRNO(0), _IGNORED), (ERRNO(errno.EPERM), _REFUSED)]
    for action, names in [*groups, (hold, _HELD)]:
        for name in names.split():
            if number_of(name) != _UNKNOWN:
                rules.add_rule(action, name)
    rules.add_rule(hold, "clone", Arg(0, MASKED_EQ, _OUT_OF_SIGHT, 0))
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for name, commands in (("fcntl", _FILE_CONTROLS), ("ioctl", _DEVICE_CONTROLS)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # A stream pair, which asyncio needs, can reach nothing but its other end.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    return Program(rules, listens=listens)
