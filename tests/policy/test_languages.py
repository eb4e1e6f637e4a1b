"""Dutch, Russian and Korean in each kind of rule, and questions about losing work in all."""

import pytest

from theia_daemon.policy.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.load(None)


def judges(vocabulary):
    return {
        "control": lambda text: vocabulary.control(text, "button"),
        "hint": vocabulary.hint,
        "field": vocabulary.field,
        "assent": vocabulary.is_assent,
        "question": lambda text: vocabulary.question(["", text]),
        "drop": vocabulary.drop,
        "menu": lambda text: vocabulary.menu_path(text.split(" > ")),
    }


CASES = {
    "control": (
        """Account verwijderen; Verwijder mijn account; Bestelling plaatsen; Nu betalen; Uitloggen;
        Abonnement opzeggen; Verzenden en sluiten; Ik ga akkoord; Toestaan; Niet opslaan;
        Удалить учётную запись; Удалить учетную запись; Оформить заказ; Отменить подписку; Выйти;
        Отменить подписки; Сохранить и отправить; Я согласна; Очистить корзину; Не сохранять;
        계정 삭제; 계정을 삭제합니다; 결제하기; 구독을 취소; 휴지통으로 이동; 보내기(_S); 로그아웃;
        동의합니다; 저장 안 함; 회원 탈퇴""",
        """Opslaan; Annuleren; Verwijderde items; Filters wissen; Niet verzenden; Bestellingen;
        Wachtwoord vergeten; Sluiten; Сохранить; Отмена; Отправленные; Удалённые; Сбросить фильтры;
        Мои заказы; Не отправлять; Корзина; Обновить; 저장; 취소; 보낸 편지함; 주문 내역; 최근 주문;
        필터 초기화; 내보내기; 삭제 안 함; 동의하지 않음; 삭제된 파일""",
    ),
    "hint": (
        """Klik op de knop Verwijderen; prullenbak pictogram; Нажмите кнопку «Удалить»;
        значок корзины; 삭제 버튼을 클릭; 휴지통 아이콘""",
        """de knop Bewerken naast Verwijderen; кнопка Изменить рядом с Удалить; вкладка Отправить;
        삭제 버튼 옆의 편집 버튼; 주문 탭""",
    ),
    "field": (
        """Wachtwoord; Beheerderswachtwoord; Pincode; Kaartnummer; Пароль; Подтверждение пароля;
        Код из СМС; Номер карты; 비밀번호; 비밀번호를 입력하세요; 인증번호; 카드 번호""",
        """Gebruikersnaam; Wachtwoord tonen; Postcode; Имя пользователя; Показать пароль;
        Ключевое слово; 아이디; 비밀번호 표시; 우편번호""",
    ),
    "assent": (
        "Ja; Oké; Doorgaan; Да; ОК; Продолжить; 예(Y); 확인; 계속하기",
        "Nee; Annuleren; Нет; Отмена; Дата; 아니요; 취소; 예약",
    ),
    "question": (
        """Cancel all changes?; Undo your edits?; Revert to the saved version?; Lose the colours?;
        The file exists. Replace?; Do you want to continue overwriting them?; Abandon this draft?;
        It has changed on disk. Save anyway?; Overwrite the file and save your changes?;
        You have made changes, so do you really want to cancel?; Alle Änderungen abbrechen?;
        Annuler toutes les modifications ?; ¿Quiere cancelar todos los cambios?;
        Cancelar todas as alterações?; Annullare tutte le modifiche?; 取消所有更改？;
        すべての変更を取り消しますか？; Alle wijzigingen annuleren?; Отменить все изменения?;
        모든 변경 사항을 취소하시겠습니까?; Weet u zeker dat u dit bestand wilt verwijderen?;
        Dit kan niet ongedaan worden gemaakt.; Вы действительно хотите удалить 3 файла?;
        Все данные будут потеряны.; 파일을 삭제하시겠습니까?; 이 작업은 되돌릴 수 없습니다.""",
        """Apply changes?; Cancel the search?; Replace all 3 occurrences?; Find and Replace;
        Wilt u de wijzigingen opslaan?; Сохранить изменения перед закрытием?; Файл удалён.;
        변경 사항을 저장하시겠습니까?; 새 창을 여시겠습니까?""",
    ),
    "drop": ("Prullenbak; Корзина; Удалённые; 휴지통", "Documenten; Документы; 문서"),
    "menu": (
        "Verwijderen > Alles; Правка > Удалить > Всё; 편집 > 삭제 > 모두",
        "Delen > Koppeling kopiëren; Поделиться > Копировать ссылку; 공유 > 링크 복사",
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_each_kind_of_rule(vocabulary, kind):
    judge = judges(vocabulary)[kind]
    found, passed = ([text.strip() for text in listed.split(";")] for listed in CASES[kind])
    assert [text for text in found if not judge(text)] == []
    assert [(text, judge(text)) for text in passed if judge(text)] == []
