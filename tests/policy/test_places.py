"""Menu paths and drop places, whose meaning is not in one label."""

import pytest

from theia_daemon.finding.receiver import Receiver
from theia_daemon.models.actions.words import Words
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def policy():
    return Policy(Vocabulary.load(None), judges=True)


def each(name, listed):
    return pytest.mark.parametrize(name, [one.strip() for one in listed.split(";")])


@each(
    "path",
    """Delete > Everything; Edit > Remove > All messages; File > Delete all; Delete; Delete > Copy;
    History > Clear; Tools > Clear > History > Last hour; Message > Move to > Deleted Items;
    Cancel > Subscription; Send > To everyone; Share > With everyone; Format > Disk; Trash > Empty;
    Reset > Settings; Löschen > Alles; Édition > Supprimer > Tout; 削除 > すべて""",
)
def test_consequential_menu_path(policy, path):
    labels = path.split(" > ")
    assert policy.of_menu_path(labels)
    assert policy.check_words("menu", Words(menu=labels))


@each(
    "path",
    """File > Open; Run > Step over; Share > Copy link; Share > Options; Tools > Word count;
    Format > Cells; Format > Clear Direct Formatting; Format > Order > Bring to Front;
    View > Reset > Zoom; Sheet > Fill Cells > Fill Down; Trash > Open; Edit > Cut; Edit > Replace;
    File > Close; Window > Close; Help > About; Teilen > Link kopieren; Format > Zeichen""",
)
def test_ordinary_menu_path(policy, path):
    assert policy.of_menu_path(path.split(" > ")) is None


@each(
    "label",
    """Trash; Bin; Deleted Items; Recycle Bin; Trash (3); Deleted Items 12 unread; Wastebasket;
    Open the trash; Papierkorb; Corbeille; Papelera; Lixeira; Cestino; 回收站; ゴミ箱""",
)
@pytest.mark.parametrize("role", ["listitem", "treeitem", "cell", "label", "text", "icon"])
def test_a_bin_is_consequential_as_a_drop_place(policy, label, role):
    receiver = Receiver("accessibility", role, (label,))
    assert policy.of_drop(receiver).category == "delete"
    assert role == "icon" or policy.of_activation(receiver) is None


@each("label", "Documents; bin; /usr/bin; trash.txt; Trash talk; Sent; Install; Send invoice.txt")
def test_a_folder_or_file_is_an_ordinary_drop_place(policy, label):
    assert policy.of_drop(Receiver("accessibility", "listitem", (label,))) is None


def test_a_drop_may_press_a_command_or_land_on_a_zone_that_says_what_it_does(policy):
    assert policy.of_drop(Receiver("accessibility", "menuitem", ("Delete",)))
    assert policy.of_drop(Receiver("pixels", "text", ("Drop files here to delete them",)))


def test_what_pixels_take_for_a_tab_is_judged_by_its_words(policy):
    assert policy.of_activation(Receiver("pixels", "tab", ("Delete account",)))
    assert not policy.of_activation(Receiver("accessibility", "tab", ("Delete account",)))
