"""Seccomp: which system calls a child may make. Whatever is not listed is refused."""

import errno
import fcntl
import functools
import os
import tempfile

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

# None of these reaches past the process's own memory, descriptors and Landlock's files.
HARMLESS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 ftruncate
    fsync fdatasync stat lstat fstat newfstatat statx access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir unlink unlinkat rename renameat umask
    mkdir mkdirat rmdir fchdir
    brk mmap munmap mremap mprotect membarrier futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid gettid getuid geteuid getgid getegid sched_yield sched_getaffinity exit exit_group
"""
# The server needs these to start and end children. Each child gives them up at birth.
SERVER_ONLY = "kill wait4 socketpair sendmsg recvmsg sendto recvfrom getsockname prctl seccomp"

CLONE_THREAD = 0x10000
MADV_HWPOISON = 100


@functools.cache
def for_server() -> bytes:
    """The long filter, which the server loads once and every child inherits."""
    rules = seccomp.SyscallFilter(ERRNO(errno.EPERM))
    for name in f"{HARMLESS} {SERVER_ONLY} clone prlimit64".split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # unknown to old libseccomp
            rules.add_rule(ALLOW, name)
    for name, flags in [("open", 1), ("openat", 2)]:
        # Landlock's ABI 1 does not see O_TRUNC, so it comes only with a write that Landlock checks.
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    rules.add_rule(ALLOW, "madvise", Arg(2, seccomp.LT, MADV_HWPOISON))  # the later ones need root
    rules.add_rule(ERRNO(errno.ENOTTY), "ioctl")
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # libc then uses clone, whose flags we can read
    return _compiled(rules)


@functools.cache
def for_child() -> bytes:
    """The short filter that each child adds."""
    rules, refuse = seccomp.SyscallFilter(ALLOW), ERRNO(errno.EPERM)
    for name in SERVER_ONLY.split():
        rules.add_rule(refuse, name)
    rules.add_rule(refuse, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    rules.add_rule(refuse, "prlimit64", Arg(2, seccomp.NE, 0))  # limits can only be read
    return _compiled(rules)


def _compiled(rules: seccomp.SyscallFilter) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
