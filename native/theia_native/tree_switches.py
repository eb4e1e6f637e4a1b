"""What switches on each toolkit's accessibility tree on Linux.

Windows and macOS need nothing at a program's start: there a toolkit answers whoever asks.
"""

import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_JAVA_WRAPPER = Path("/usr/share/java/java-atk-wrapper.jar")
_JAVA_PROPERTY = "-Djavax.accessibility.assistive_technologies"
_JAVA_OPTIONS = (
    f"-Xbootclasspath/a:{_JAVA_WRAPPER}",
    f"{_JAVA_PROPERTY}=org.GNOME.Accessibility.AtkWrapper",
)
_JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class _Toolkit:
    name: str
    files: str
    """A pattern for a file that its processes have mapped."""
    variables: Mapping[str, str] = field(default_factory=dict)
    also: str = ""
    """The rest of how it must be started. With neither, it has no tree."""


# A toolkit comes before those that it may load.
_TOOLKITS = (
    _Toolkit(
        "LibreOffice",
        r"/libsofficeapp\.so|/soffice\.bin",
        {"SAL_USE_VCLPLUGIN": "gtk3"},
        "with the package libreoffice-gtk3 installed",
    ),
    _Toolkit("Firefox or Thunderbird", r"/libxul\.so", {"GNOME_ACCESSIBILITY": "1"}),
    _Toolkit(
        "Chromium or Electron",
        r"/(resources|chrome_100_percent)\.pak",
        {"GNOME_ACCESSIBILITY": "1"},
        "without ACCESSIBILITY_ENABLED=0",
    ),
    _Toolkit(
        "Java",
        r"/libawt_xawt\.so",
        also=f"as `java {' '.join(_JAVA_OPTIONS)} ...`, with libatk-wrapper-java-jni installed",
    ),
    _Toolkit("Tk", r"/libtk\d|/libtcl\d+tk|/_tkinter"),
    _Toolkit("Qt", r"/libQt\dGui", {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}),
    _Toolkit("GTK 4", r"/libgtk-4\.so", also="without GTK_A11Y=none"),
    _Toolkit("GTK 3", r"/libgtk-3\.so", also="without NO_AT_BRIDGE=1"),
    _Toolkit(
        "GTK 2",
        r"/libgtk-x11-2",
        also="with GTK_MODULES=gail:atk-bridge, and libgail-common and libatk-adaptor installed",
    ),
    _Toolkit("Xt, as xterm does", r"/libXaw|/libXm\.so"),
)


def with_trees(env: Mapping[str, str]) -> dict[str, str]:
    """That environment, and the switches that it does not set either way."""
    toolkits = _TOOLKITS if sys.platform == "linux" else ()
    return {name: value for t in toolkits for name, value in t.variables.items()} | dict(env)


def with_java_tree(command: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """Java's switch goes on the command line, and only that of a JVM that has the wrapper.

    As a variable it would reach other JVMs too, and keep each from opening any window.
    """
    words, variables = list(command), dict(env)
    program = int(Path(words[0]).name == "env")
    while program and program < len(words) and (pair := _ASSIGNMENT.fullmatch(words[program])):
        variables[pair[1]] = pair[2]
        program += 1
    if program == len(words) or Path(words[program]).name != "java":
        return words
    given = [*words, *(variables.get(name, "") for name in _JAVA_VARIABLES)]
    is_decided = any(_JAVA_PROPERTY in word for word in given) or "NO_AT_BRIDGE" in variables
    if not is_decided and _has_wrapper(shutil.which(words[program], path=variables.get("PATH"))):
        words[program + 1 : program + 1] = _JAVA_OPTIONS
    return words


def _has_wrapper(java: str | None) -> bool:
    if java is None or not _JAVA_WRAPPER.exists():
        return False
    return (Path(java).resolve().parent.parent / "lib/libatk-wrapper.so").exists()


def how_to_switch_on(pid: int | None) -> str:
    """For a process that publishes no tree. Holds none of the process's own words."""
    try:
        files = Path(f"/proc/{pid}/maps").read_text(errors="replace")
    except OSError:
        files = ""
    toolkit = next((t for t in _TOOLKITS if re.search(t.files, files)), None)
    if toolkit is None:
        return "Its toolkit is not known, and may have no tree. Quit it and try open_app."
    ways = [f"with {name}={value}" for name, value in toolkit.variables.items()]
    if how := " and ".join(filter(None, [*ways, toolkit.also])):
        return f"It uses {toolkit.name}. For a tree, quit it and start it {how}."
    return f"It uses {toolkit.name}, which has no tree to switch on."
