"""Which code prepares which action."""

from dataclasses import dataclass
from typing import assert_never

from theia_daemon.acting.background import BackgroundActions
from theia_daemon.acting.job import Job, Prepared
from theia_daemon.acting.keyboard import KeyboardActions
from theia_daemon.acting.pointer import PointerActions
from theia_daemon.acting.utilities import UtilityActions
from theia_daemon.acting.windows import WindowActions
from theia_daemon.models import actions as a


@dataclass(frozen=True)
class Dispatcher:
    pointer: PointerActions
    keyboard: KeyboardActions
    background: BackgroundActions
    windows: WindowActions
    utilities: UtilityActions

    def prepare(self, job: Job, action: a.AnyAction) -> Prepared:
        match action:
            case a.Click(ref=str()):
                return self.background.click(job, action)
            case a.Type(ref=str()) | a.SetValue() | a.InsertText():
                return self.background.enter_text(job, action)
            case a.Operate():
                return self.background.operate(job, action)
            case a.Select():
                return self.background.select(job, action)
            case a.Menu():
                return self.background.menu(job, action)
            case a.Move() | a.MoveRelative():
                return self.pointer.move(job, action)
            case a.Click():
                return self.pointer.click(job, action)
            case a.MouseButton():
                return self.pointer.button(job, action)
            case a.Drag() | a.DragRelative() | a.DragPath():
                return self.pointer.drag(job, action)
            case a.Scroll():
                return self.pointer.scroll(job, action)
            case a.Type():
                return self.keyboard.type(job, action)
            case a.Press():
                return self.keyboard.press(job, action)
            case a.Hotkey():
                return self.keyboard.hotkey(job, action)
            case a.KeyState():
                return self.keyboard.key_state(job, action)
            case a.ReleaseAll():
                return self.keyboard.release_all(job, action)
            case a.FocusWindow():
                return self.windows.focus(job, action)
            case a.MoveWindow() | a.ResizeWindow():
                return self.windows.set_bounds(job, action)
            case a.SetWindowState():
                return self.windows.set_state(job, action)
            case a.CloseWindow():
                return self.windows.close(job, action)
            case a.OpenApp():
                return self.windows.open_app(job, action)
            case a.WriteClipboard() | a.ClearClipboard():
                return self.utilities.clipboard(job, action)
            case a.Wait():
                return self.utilities.wait(job, action)
            case a.Pixel() | a.PixelMatches() | a.GetActiveWindow():
                return self.utilities.look(job, action)
            case _:
                assert_never(action)
