"""What a process is and whom it runs as."""

from contextlib import AbstractContextManager
from ctypes import byref, create_string_buffer, create_unicode_buffer
from ctypes.wintypes import DWORD, HANDLE, LPVOID, LPWSTR
from pathlib import Path

from theia_native.windows.api import closing, win32

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY = 0x8
_TOKEN_USER, _TOKEN_INTEGRITY_LEVEL = 1, 25
_LONGEST_PATH = 32768


def program_name(pid: int) -> str:
    """The executable's name without its extension; empty for a protected or ended process."""
    path = create_unicode_buffer(_LONGEST_PATH)
    try:
        with _inspect(pid) as process:
            win32.QueryFullProcessImageNameW(process, 0, path, byref(DWORD(len(path))))
    except OSError:
        return ""
    return Path(path.value).stem


def user_sid(pid: int) -> str:
    return _token_sid(pid, _TOKEN_USER)


def integrity_level(pid: int) -> int:
    """0x2000 for an ordinary program, 0x3000 for an elevated one."""
    return int(_token_sid(pid, _TOKEN_INTEGRITY_LEVEL).rpartition("-")[2])


def sid_text(sid: int | None) -> str:
    text = LPWSTR()
    win32.ConvertSidToStringSidW(sid, byref(text))
    try:
        return str(text.value)
    finally:
        win32.LocalFree(text)


def _inspect(pid: int) -> AbstractContextManager[int | None]:
    return closing(win32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid))


def _token_sid(pid: int, information_class: int) -> str:
    token = HANDLE()
    with _inspect(pid) as process:
        win32.OpenProcessToken(process, _TOKEN_QUERY, byref(token))
    # Both classes answer with a pointer to a SID, and the SID (68 bytes at most) further on.
    answer = create_string_buffer(256)
    with closing(token.value):
        win32.GetTokenInformation(token, information_class, answer, len(answer), byref(DWORD()))
    return sid_text(LPVOID.from_buffer(answer).value)
