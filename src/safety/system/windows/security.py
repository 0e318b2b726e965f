"""Who owns a process, a folder or a pipe, and who may use it."""

import contextlib
import ctypes
import functools
import msvcrt
import os
import sys
from collections.abc import Iterator
from ctypes import byref, wintypes
from pathlib import Path
from typing import BinaryIO

assert sys.platform == "win32"

from safety.system.windows.api import advapi32, kernel32, succeed

_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY = 8
_TOKEN_USER = 1
_TOKEN_INTEGRITY_LEVEL = 25
_OWNER = 1
_DACL = 4
_PROTECTED_DACL = 0x80000000
_KERNEL_OBJECT = 6
_WRITE = 0x40000000
_SHARE_ALL = 7
_OPEN_ALWAYS = 4
_NO_HANDLE = -1
_FAIL_IMMEDIATELY = 1
_EXCLUSIVE = 2
_LOCK_VIOLATION = 33
_NO_SUCH_PROCESS = 87


class _Attributes(ctypes.Structure):
    _fields_ = (("size", wintypes.DWORD), ("descriptor", ctypes.c_void_p), ("inherit", wintypes.BOOL))


@contextlib.contextmanager
def opened_process(pid: int) -> Iterator[int]:
    succeed(process := kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid))
    try:
        yield process
    finally:
        kernel32.CloseHandle(process)


def outranks_us(pid: int) -> bool:
    """Whether Windows shields the process from this one's input. One that may not even be asked does."""
    try:
        with opened_process(pid) as process:
            return _integrity(process) > _integrity(kernel32.GetCurrentProcess())
    except OSError as error:
        return error.winerror != _NO_SUCH_PROCESS


def close_to_others(folder: Path) -> None:
    """What is made in it afterwards inherits this."""
    with _descriptor(f"D:P(A;OICI;FA;;;{_user()})(A;OICI;FA;;;SY)") as descriptor:
        succeed(advapi32.SetFileSecurityW(str(folder), _DACL | _PROTECTED_DACL, descriptor))


@contextlib.contextmanager
def for_this_user() -> Iterator[int]:
    """The address of security attributes. The owner is named, since an elevated process's default is a group."""
    with _descriptor(f"O:{_user()}D:P(A;;GA;;;{_user()})") as descriptor:
        attributes = _Attributes(ctypes.sizeof(_Attributes), descriptor, False)
        yield ctypes.addressof(attributes)


def is_this_users(handle: int) -> bool:
    owner = ctypes.c_void_p()
    descriptor = ctypes.c_void_p()
    if advapi32.GetSecurityInfo(handle, _KERNEL_OBJECT, _OWNER, byref(owner), None, None, None, byref(descriptor)):
        return False
    try:
        return _spelled(owner) == _user()
    finally:
        kernel32.LocalFree(descriptor)


def try_lock(path: Path, *, shared: bool) -> BinaryIO | None:
    # Python's own open() would keep everybody from deleting the file, also while it is only being tried.
    # In Python 3.11, _winapi.CreateFile garbles a path that is not ASCII, as a user's folder may be.
    handle = kernel32.CreateFileW(str(path), _WRITE, _SHARE_ALL, None, _OPEN_ALWAYS, 0, None)
    succeed(handle != _NO_HANDLE)
    file = os.fdopen(msvcrt.open_osfhandle(handle, os.O_NOINHERIT), "wb")
    from_the_start = ctypes.create_string_buffer(32)  # an OVERLAPPED
    if kernel32.LockFileEx(handle, _FAIL_IMMEDIATELY | (0 if shared else _EXCLUSIVE), 0, 1, 0, from_the_start):
        return file
    error = ctypes.get_last_error()
    file.close()
    if error != _LOCK_VIOLATION:
        raise ctypes.WinError(error)
    return None


@contextlib.contextmanager
def _descriptor(text: str) -> Iterator[ctypes.c_void_p]:
    descriptor = ctypes.c_void_p()
    succeed(advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW(text, 1, byref(descriptor), None))
    try:
        yield descriptor
    finally:
        kernel32.LocalFree(descriptor)


@functools.cache
def _user() -> str:
    return _sid_in_token(kernel32.GetCurrentProcess(), _TOKEN_USER)


def _integrity(process: int) -> int:
    return int(_sid_in_token(process, _TOKEN_INTEGRITY_LEVEL).rpartition("-")[2])


def _sid_in_token(process: int, kind: int) -> str:
    token = wintypes.HANDLE()
    answer = ctypes.create_string_buffer(256)
    succeed(advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)))
    try:
        succeed(advapi32.GetTokenInformation(token, kind, answer, len(answer), byref(wintypes.DWORD())))
    finally:
        kernel32.CloseHandle(token)
    return _spelled(ctypes.c_void_p.from_buffer(answer))


def _spelled(sid: ctypes.c_void_p) -> str:
    text = ctypes.c_wchar_p()
    succeed(advapi32.ConvertSidToStringSidW(sid, byref(text)))
    try:
        return text.value or ""
    finally:
        kernel32.LocalFree(text)
