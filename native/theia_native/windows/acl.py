"""Access control lists that admit only the account this process runs as."""

import ctypes
import msvcrt
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, addressof, byref, sizeof
from ctypes.wintypes import HANDLE, LPVOID
from pathlib import Path
from typing import Any

from theia_native.windows.api import last_error, win32
from theia_native.windows.processes import sid_text, user_sid
from theia_native.windows.structs import ACCESS_ALLOWED_ACE, ACL, SECURITY_ATTRIBUTES

assert sys.platform == "win32"

# SYSTEM and Administrators can take any file, as root can; the third means "the file's owner".
_HARMLESS_SIDS = frozenset({"S-1-5-18", "S-1-5-32-544", "S-1-3-4"})
_SDDL_REVISION_1 = 1
_SE_FILE_OBJECT = 1
_OWNER_INFORMATION, _DACL_INFORMATION, _PROTECTED_DACL_INFORMATION = 0x1, 0x4, 0x80000000
_ACCESS_DENIED_ACE_TYPE = 1
_GENERIC_WRITE, _FILE_READ_ATTRIBUTES = 0x40000000, 0x80
_SHARE_READ_WRITE_DELETE = 0x7
_CREATE_NEW, _OPEN_ALWAYS = 1, 4
_FILE_ATTRIBUTE_NORMAL = 0x80
_INVALID_HANDLE_VALUE = HANDLE(-1).value


def open_owner_only(path: str, flags: int) -> int:
    """An opener for modes "xb" and "ab". A file that it creates has its ACL from the start."""
    with _owner_only_descriptor(inheritable=False) as descriptor:
        handle = win32.CreateFileW(
            os.fspath(path),
            _GENERIC_WRITE | _FILE_READ_ATTRIBUTES,
            _SHARE_READ_WRITE_DELETE,
            byref(SECURITY_ATTRIBUTES(sizeof(SECURITY_ATTRIBUTES), descriptor, False)),
            _CREATE_NEW if flags & os.O_EXCL else _OPEN_ALWAYS,
            _FILE_ATTRIBUTE_NORMAL,
            None,
        )
        if handle == _INVALID_HANDLE_VALUE:
            raise _error_for(path, last_error())
    return msvcrt.open_osfhandle(handle, flags & os.O_APPEND | os.O_NOINHERIT)


def restrict_to_owner(path: Path) -> None:
    """Replace its ACL. Files created in a folder afterwards inherit the folder's."""
    with _owner_only_descriptor(inheritable=path.is_dir()) as descriptor:
        parts = _DACL_INFORMATION | _PROTECTED_DACL_INFORMATION
        win32.SetFileSecurityW(str(path), parts, descriptor)


def is_owner_only(path: Path) -> bool:
    owner, acl, descriptor = LPVOID(), POINTER(ACL)(), LPVOID()
    code = win32.GetNamedSecurityInfoW(
        str(path),
        _SE_FILE_OBJECT,
        _OWNER_INFORMATION | _DACL_INFORMATION,
        byref(owner),
        None,
        byref(acl),
        None,
        byref(descriptor),
    )
    if code:
        raise _error_for(str(path), code)
    try:
        if not acl:  # No list at all admits everyone.
            return False
        admitted = {sid_text(owner.value), *_admitted_sids(acl)}
    finally:
        win32.LocalFree(descriptor)
    return admitted <= {user_sid(os.getpid()), *_HARMLESS_SIDS}


def _admitted_sids(acl: Any) -> Iterator[str]:
    for index in range(acl.contents.AceCount):
        address = LPVOID()
        win32.GetAce(acl, index, byref(address))
        entry = ctypes.cast(address, POINTER(ACCESS_ALLOWED_ACE)).contents
        if entry.AceType != _ACCESS_DENIED_ACE_TYPE:
            yield sid_text(addressof(entry) + ACCESS_ALLOWED_ACE.SidStart.offset)


@contextmanager
def _owner_only_descriptor(*, inheritable: bool) -> Iterator[LPVOID]:
    user = user_sid(os.getpid())
    # P: inherit nothing from the parent. A…FA: allow full access.
    sddl = f"O:{user}D:P(A;{'OICI' if inheritable else ''};FA;;;{user})"
    descriptor = LPVOID()
    win32.ConvertStringSecurityDescriptorToSecurityDescriptorW(
        sddl, _SDDL_REVISION_1, byref(descriptor), None
    )
    try:
        yield descriptor
    finally:
        win32.LocalFree(descriptor)


def _error_for(path: str, code: int) -> OSError:
    return OSError(None, ctypes.FormatError(code), path, code)
