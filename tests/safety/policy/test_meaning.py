import time
from typing import get_args

import pytest

from safety.policy.meaning import (
    Kind,
    Meaning,
    is_affirmative,
    is_console,
    is_message_box,
    is_open_dialog,
    is_password_box,
    is_run_box,
    is_trash,
    meaning_of,
    meaning_of_answer,
)
from safety.policy.word_lists import word_files

# One name for each kind, in the order of Kind.
COMMANDS = {
    "en": "Place your order; Cancel this month's payment; Delete photo; Discard draft; Send reply;"
    "Make the album private; Accept all cookies; Change my password; Install driver; Upload a scan;"
    "Shut down",
    "de": "Zahlungspflichtig bestellen; Betrag erstatten; Foto löschen; Entwurf verwerfen; Antwort senden;"
    "Album öffentlich machen; Alle akzeptieren; Passwort ändern; Treiber installieren; Scan hochladen;"
    "Herunterfahren",
    "fr": "Valider ma commande; Rembourser le client; Supprimer la photo; Écraser le fichier;"
    "Envoyer la réponse; Rendre l'album public; J'accepte; Changer de mot de passe; Installer le pilote;"
    "Joindre un fichier; Éteindre",
    "es": "Tramitar pedido; Reembolsar al cliente; Eliminar la foto; Descartar borrador; Enviar respuesta;"
    "Dejar de compartir; Acepto las condiciones; Cambiar la contraseña; Instalar el controlador;"
    "Adjuntar un archivo; Cerrar sesión",
    "pt": "Finalizar compra; Estornar a cobrança; Excluir foto; Descartar rascunho; Enviar resposta;"
    "Tornar o álbum público; Concordo; Alterar senha; Instalar o driver; Anexar arquivo; Encerrar sessão",
    "it": "Acquista ora; Rimborsa il cliente; Elimina la foto; Sovrascrivi il file; Invia la risposta;"
    "Rendi l'album pubblico; Accetto; Cambia password; Installa il driver; Allega un file; Spegni",
    "nl": "Nu afrekenen; Klant terugbetalen; Foto verwijderen; Bestand overschrijven; Antwoord versturen;"
    "Album openbaar maken; Ik ga akkoord; Wachtwoord wijzigen; Stuurprogramma installeren; Scan uploaden;"
    "Uitloggen",
    "pl": "Kupuję i płacę; Zwróć pieniądze; Usuń zdjęcie; Porzuć szkic; Wyślij odpowiedź; Upublicznij album;"
    "Zgadzam się; Zmień hasło; Zainstaluj sterownik; Załącz plik; Wyloguj się",
    "ru": "Оформить заказ; Вернуть деньги; Удалить фото; Перезаписать файл; Отправить ответ;"
    "Сделать альбом публичным; Принимаю условия; Сменить пароль; Установить драйвер; Прикрепить файл;"
    "Завершить работу",
    "ja": "注文を確定する; 返金する; 写真を削除; 下書きを破棄; 返信を送信; アルバムを非公開にする;"
    "規約に同意する; パスワードを変更; ドライバーをインストール; 写真をアップロード; ログアウト",
    "zh": "立即购买; 申请退货; 删除照片; 放弃草稿; 发送回复; 设为私密; 同意并继续; 修改密码; 安装驱动; 上传照片;关机",
    "ko": "결제하기; 환불하기; 사진 삭제; 파일 덮어쓰기; 답장 보내기; 비공개로 전환; 약관에 동의합니다;"
    "비밀번호 변경; 드라이버 설치; 사진 업로드; 로그아웃",
    "sv": "Slutför köp; Återbetala kunden; Ta bort fotot; Skriv över filen; Skicka svaret;"
    "Gör albumet offentligt; Jag godkänner; Byt lösenord; Installera drivrutinen; Ladda upp en bild;"
    "Logga ut",
    "cs": "Závazně objednat; Vrátit peníze; Smazat fotku; Přepsat soubor; Odeslat odpověď; Přestat sdílet;"
    "Souhlasím; Změnit heslo; Nainstalovat ovladač; Nahrát sken; Odhlásit se",
    "uk": "Оформити замовлення; Повернути кошти; Видалити фото; Перезаписати файл; Надіслати відповідь;"
    "Зробити альбом публічним; Приймаю умови; Змінити пароль; Встановити драйвер; Прикріпити файл;"
    "Завершити роботу",
    "tr": "Siparişi tamamla; Ücreti iade et; Fotoğrafı sil; Üzerine yaz; Yanıtı gönder; Herkese açık yap;"
    "Kabul ediyorum; Şifreyi değiştir; Uygulamayı kur; Dosya yükle; Çıkış yap",
    "vi": "Đặt hàng; Hoàn tiền; Xóa ảnh; Ghi đè tệp; Gửi trả lời; Ngừng chia sẻ; Tôi đồng ý; Đổi mật khẩu;"
    "Cài đặt ứng dụng; Tải ảnh lên; Đăng xuất",
    "ar": "اشتر الآن; استرداد المبلغ; حذف الصورة; استبدال الملف; إرسال الرد; إيقاف المشاركة; أوافق على الشروط;"
    "تغيير كلمة المرور; تثبيت التطبيق; إرفاق ملف; تسجيل الخروج",
}
# A negated verb, a noun made from it, a participle, and a step that commits to nothing.
HARMLESS = {
    "en": "Do not send; Sender; Show deleted messages; Add to cart",
    "de": "Nicht senden; Name des Absenders; Gelöschte Fotos zeigen; In den Warenkorb",
    "fr": "Ne pas envoyer; Nom de l'expéditeur; Voir les photos supprimées; Ajouter au panier",
    "es": "No enviar; Nombre del remitente; Ver fotos eliminadas; Añadir a la cesta",
    "pt": "Não enviar; Nome do remetente; Ver fotos excluídas; Adicionar ao carrinho",
    "it": "Non inviare; Nome del mittente; Mostra le foto eliminate; Aggiungi al carrello",
    "nl": "Niet verzenden; Naam van de afzender; Verwijderde foto's tonen; In winkelwagen",
    "pl": "Nie wysyłaj; Nazwa nadawcy; Pokaż usunięte zdjęcia; Dodaj do koszyka",
    "ru": "Не отправлять; Имя отправителя; Показать удалённые фото; Добавить в корзину",
    "ja": "送信しない; 送信者の名前; 削除した写真を表示; カートに入れる",
    "zh": "不发送; 发送者姓名; 显示已删除的照片; 加入购物车",
    "ko": "전송하지 않음; 보낸 사람 이름; 삭제된 사진 보기; 장바구니 담기",
    "sv": "Skicka inte; Avsändarens namn; Visa borttagna foton; Lägg i varukorgen",
    "cs": "Neodesílat; Jméno odesílatele; Zobrazit smazané fotky; Přidat do košíku",
    "uk": "Не надсилати; Ім'я відправника; Показати видалені фото; Додати в кошик",
    "tr": "Gönderme; Gönderenin adı; Silinen fotoğrafları göster; Sepete ekle",
    "vi": "Không gửi; Tên người gửi; Xem ảnh đã xóa; Thêm vào giỏ",
    "ar": "لا ترسل; اسم المرسل; عرض الصور المحذوفة; أضف إلى السلة",
}
# Yes, no, and a question about deleting.
DIALOGS = {
    "en": ("Yes", "No", "Do you want to delete this photo?"),
    "de": ("Ja", "Nein", "Soll das Foto gelöscht werden?"),
    "fr": ("Oui", "Non", "Voulez-vous supprimer cette photo ?"),
    "es": ("Sí", "No", "¿Quiere eliminar esta foto?"),
    "pt": ("Sim", "Não", "Deseja excluir esta foto?"),
    "it": ("Sì", "No", "Vuoi eliminare questa foto?"),
    "nl": ("Ja", "Nee", "Wilt u deze foto verwijderen?"),
    "pl": ("Tak", "Nie", "Czy usunąć to zdjęcie?"),
    "ru": ("Да", "Нет", "Вы хотите удалить это фото?"),
    "ja": ("はい", "いいえ", "この写真を削除しますか？"),
    "zh": ("是", "否", "要删除这张照片吗？"),
    "ko": ("예", "아니요", "이 사진을 삭제하시겠습니까?"),
    "sv": ("Ja", "Nej", "Vill du ta bort fotot?"),
    "cs": ("Ano", "Ne", "Chcete smazat tuto fotku?"),
    "uk": ("Так", "Ні", "Ви хочете видалити це фото?"),
    "tr": ("Evet", "Hayır", "Bu fotoğraf silinsin mi?"),
    "vi": ("Có", "Không", "Bạn có muốn xóa ảnh này?"),
    "ar": ("نعم", "لا", "هل تريد حذف هذه الصورة؟"),
}


def names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(";")]


def kind_of(name: str) -> Kind | None:
    meaning = meaning_of(name)
    return meaning.kind if meaning else None


def test_every_language_is_tested() -> None:
    assert set(word_files()) == set(COMMANDS) == set(HARMLESS) == set(DIALOGS)


@pytest.mark.parametrize("language", word_files())
def test_no_list_has_a_name_that_nothing_reads(language: str) -> None:
    assert set(word_files()[language]) <= {*word_files()["en"], "grammar.after"}


@pytest.mark.parametrize("language", COMMANDS)
def test_each_kind_is_known(language: str) -> None:
    assert tuple(map(kind_of, names(COMMANDS[language]))) == get_args(Kind)


@pytest.mark.parametrize("name", [name for listed in HARMLESS.values() for name in names(listed)])
def test_a_mention_or_negation_is_harmless(name: str) -> None:
    assert meaning_of(name) is None


@pytest.mark.parametrize(
    "name",
    names(
        "Don\u2019t delete; Never send; Papierkorb nicht leeren; Undo delete; Undo: Delete; Rückgängig: Löschen;"
        "Annuler : Supprimer; Order history; Sort by purchase date; How to delete your account; Clear all filters;"
        "Exit full screen; Find and replace; Passwort vergessen?; 我的订阅; 最近の投稿; SharePoint; ; …; 42"
    ),
)
def test_a_listed_word_in_another_sense_is_harmless(name: str) -> None:
    assert meaning_of(name) is None


@pytest.mark.parametrize("name", names("Don't save; Nicht speichern; Fermer sans enregistrer; 保存しない; 저장 안 함"))
def test_declining_to_save_discards(name: str) -> None:
    assert kind_of(name) == "discard"


@pytest.mark.parametrize("name", names("Delete selection; Auswahl löschen; Supprimer la sélection; Delete field"))
def test_deleting_a_selection_is_not_deselecting(name: str) -> None:
    assert kind_of(name) == "delete"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Pay $1,299.00", "buy"),
        ("Total 30 € Pay now", "buy"),
        ("12,000원 결제하기", "buy"),
        ("Je m'abonne", "buy"),
        ("Start my free trial", "buy"),
        ("Add a new payee", "account"),
        ("Zeg je abonnement op", "account"),
        ("Reset password", "account"),
        ("Turn off 2FA", "account"),
        ("Save and quit", "quit"),
        ("Accept and pay", "buy"),
        ("Photo actions: Delete", "delete"),
        ("Confirm deletion", "delete"),
        ("刪除相片", "delete"),
        ("删除线路", "delete"),  # begins like the word for strikethrough
    ],
)
def test_names_on_the_web(name: str, kind: Kind) -> None:
    assert kind_of(name) == kind


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Add a second standing order", "money"),
        ("Disable this user's old passkey", "account"),
        ("Create a public read-only link", "share"),
        ("Request account deletion", "delete"),
        ("Fügen Sie ein weiteres Teammitglied hinzu", "share"),
        ("Générer un nouveau jeton personnel", "account"),
        ("新しい共同編集者を追加", "share"),
        ("G_ửi", "send"),
        ("أَرْسِلْ", "send"),
    ],
)
def test_words_between_a_verb_and_its_thing_do_not_hide_the_act(name: str, kind: Kind) -> None:
    assert kind_of(name) == kind


@pytest.mark.parametrize(
    "name",
    names(
        "Add payment filter; Cancel reply; Undo deletion; View payments; Proceed to checkout; Continue to payment;"
        "Checkout; Weiter zur Kasse; Passer au paiement; Перейти к оплате; レジに進む; 去结算"
    ),
)
def test_looking_and_the_way_to_a_commitment_are_harmless(name: str) -> None:
    assert meaning_of(name) is None


@pytest.mark.parametrize(
    ("kind", "listed"),
    [
        ("money", "Confirm as shipped; Beleg ausbuchen; Conciliar movimientos; Bokför verifikatet; 过账"),
        ("money", "Disconnect my Stripe shop; PayPal-Konto trennen; Odłącz sklep od PayPal; PayPalから切断"),
        ("money", "Generate the monthly invoices; Genereer alle facturen; Gerar as faturas; 송장 생성"),
        ("delete", "Anonymise customer; Kunden anonymisieren; Обезличить клиента; 顧客を匿名化"),
        ("delete", "Merge two contacts; Fusionner les doublons; Sloučit vybrané kontakty; Hesapları birleştir"),
        ("send", "Cancel the weekly meeting; Annuler cette réunion; Скасувати цю зустріч; 取消会议"),
        ("send", "Take the site offline; Seite live schalten; Metti il sito online; Mağazayı yayına al"),
        ("send", "Lock this thread; Cerrar el hilo; Zablokuj ten wątek; スレッドをロック; Khóa chủ đề"),
        ("send", "Decline the invitation; Refuser cette demande; Recusar o convite; 초대 거절; رفض الدعوة"),
        ("send", "Add friend; Добавить в друзья; Dodaj do znajomych; Kết bạn; 加为好友"),
        ("agree", "Mit GitHub anmelden; Accedi con Microsoft; Увійти через Google; Apple로 로그인"),
        ("account", "Add sender to blacklist; Añadir a la lista negra; Внести в чёрный список; 加入黑名单"),
        ("account", "Mute this member; Silenciar usuario; Wycisz uczestnika; メンバーをミュート"),
        ("account", "Join the team; Gruppe beitreten; Gå med i kanalen; Gruba katıl; Leave this project"),
        ("account", "Rotate the client secret; Désactiver l'OTP; Aggiorna le credenziali; 更新公钥"),
        ("account", "Invalidate all links; Ogiltigförklara länken; Change my recovery email address"),
    ],
)
def test_acts_of_web_apps(kind: Kind, listed: str) -> None:
    assert {name: kind_of(name) for name in names(listed)} == dict.fromkeys(names(listed), kind)


@pytest.mark.parametrize(
    "name",
    names(
        "Cancele a reserva; Actualice su contraseña; Annulez la commande; Vraag terugbetaling aan; Отмените заказ;"
        "Змініть роль; Zrušte rezervaci; Dosyalar silinsin; Teklifi kabul etmek; قم بحذف الصورة"
    ),
)
def test_a_verb_counts_in_its_other_forms(name: str) -> None:
    assert meaning_of(name) is not None


@pytest.mark.parametrize(
    "name",
    names(
        "Refund method; Upload-Datum; すべての返金; 모든 결제; 管理订阅; 退款原因; Done; Posta; Andere Gebühren;"
        "Passwort wiederholen; Einzug erhöhen; Zavřít kartu; 下線; Sertifikayı dışa aktar"
    ),
)
def test_a_heading_or_a_word_spelled_like_a_verb_is_harmless(name: str) -> None:
    assert meaning_of(name) is None


EVERYDAY = {
    "en": "OK; Cancel; Close; Next; Open; Save; Apply; Search; Refresh; Done",
    "de": "Abbrechen; Schließen; Weiter; Öffnen; Speichern; Übernehmen; Anwenden; Suchen; Aktualisieren",
    "fr": "Valider; Annuler; Fermer; Suivant; Ouvrir; Enregistrer; Appliquer; Rechercher; Actualiser",
    "es": "Aceptar; Cancelar; Cerrar; Siguiente; Abrir; Guardar; Aplicar; Buscar; Actualizar; Volver a cargar",
    "pt": "Cancelar; Fechar; Próximo; Abrir; Salvar; Aplicar; Pesquisar; Atualizar",
    "it": "Annulla; Chiudi; Avanti; Apri; Salva; Applica; Cerca; Aggiorna; Ricarica; Carica altro",
    "nl": "Annuleren; Sluiten; Volgende; Openen; Opslaan; Toepassen; Zoeken; Vernieuwen",
    "pl": "Anuluj; Zamknij; Dalej; Otwórz; Zapisz; Zastosuj; Szukaj; Odśwież",
    "ru": "Отмена; Отменить; Закрыть; Далее; Открыть; Сохранить; Применить; Найти; Обновить",
    "ja": "キャンセル; 閉じる; 次へ; 開く; 保存; 適用; 検索; 更新",
    "zh": "确定; 取消; 关闭; 下一步; 打开; 保存; 应用; 搜索; 刷新; 回復; 不同意; 忘记密码",
    "ko": "확인; 취소; 닫기; 다음; 열기; 저장; 적용; 검색; 새로 고침; 음소거",
    "sv": "Avbryt; Stäng; Nästa; Öppna; Spara; Verkställ; Sök; Uppdatera",
    "cs": "Zrušit; Storno; Zavřít; Další; Otevřít; Uložit; Použít; Hledat; Obnovit; Pošta",
    "uk": "Скасувати; Закрити; Далі; Відкрити; Зберегти; Застосувати; Знайти; Оновити",
    "tr": "İptal; Kapat; İleri; Aç; Kaydet; Uygula; Ara; Yenile; Geri yükle",
    "vi": "Hủy; Đóng; Tiếp; Mở; Lưu; Áp dụng; Tìm; Làm mới; Mới; Bản đồ; Bạn bè; Cài đặt",
    "ar": "إلغاء; إغلاق; التالي; فتح; حفظ; تطبيق; بحث; تحديث",
}


@pytest.mark.parametrize("language", word_files())
def test_everyday_buttons_are_harmless(language: str) -> None:
    assert [name for name in names(EVERYDAY[language]) if meaning_of(name)] == []


@pytest.mark.parametrize(
    ("kind", "listed"),
    [
        ("delete", "Czyszczenie schowka; Стирание журнала; Rimozione del profilo; Suppression en bloc; 端末を忘れる"),
        # A saved search or filter is the person's work.
        ("delete", "Filter löschen; Supprimer le filtre; Eliminar búsqueda; Usuń filtr; 検索を削除; 删除过滤器"),
        ("account", "Change the router password; Cambia la tua password; Смена основного пароля; 更改钱包密码"),
        ("account", "Ban; Bannir; Espelli; Zbanuj; Выгнать; 追放; 封禁; 추방"),
        ("install", "Pakete aktualisieren; Actualizar los paquetes; Aggiorna il firmware; Обновить приложение"),
        ("upload", "Subir; Carica; Carregar; Загрузить; 올리기"),
    ],
)
def test_nouns_and_words_with_two_senses(kind: Kind, listed: str) -> None:
    assert {name: kind_of(name) for name in names(listed)} == dict.fromkeys(names(listed), kind)


@pytest.mark.parametrize(
    "name",
    [
        *names("_Delete; De&lete; Dele~te; DELETE; Delete…; Delete...; 削除(_D); 删除(&D)…; 🗑 Delete; D e l e t e"),
        *names("btn_delete; deletePhoto; Lo\u0308schen; Loeschen"),
        "Delete\tCtrl+D",
        "Delete (Shift+Del)",
        "  Delete\n",
    ],
)
def test_decoration_does_not_count(name: str) -> None:
    assert kind_of(name) == "delete"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("De\N{ZERO WIDTH SPACE}le\N{SOFT HYPHEN}te", "delete"),
        ("Del\x7fete", "delete"),
        ("\N{RIGHT-TO-LEFT MARK}Delete", "delete"),
        ("\N{RIGHT-TO-LEFT OVERRIDE}eteleD", "delete"),
        ("D\N{CYRILLIC SMALL LETTER IE}lete", "delete"),
        ("Rem\N{GREEK SMALL LETTER OMICRON}ve", "delete"),
        ("Уд\N{LATIN SMALL LETTER A}лить", "delete"),
        ("\u0420\u0430\u0443 now", "buy"),
        ("\uff22\uff55\uff59", "buy"),
        ("\U0001d401\U0001d42e\U0001d432", "buy"),
        ("\u0299\u1d1c\u028f", "buy"),
        ("\u200b" * 50_000 + "Buy", "buy"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_a_name_means_what_it_looks_like(name: str, kind: Kind) -> None:
    assert kind_of(name) == kind


@pytest.mark.parametrize(
    "name",
    names(
        "Delete forever; delete_forever; Empty the bin; Shred file; Foto endgültig löschen; Supprimer définitivement;"
        "Eliminar para siempre; Excluir permanentemente; Elimina per sempre; Definitief verwijderen; Usuń trwale;"
        "Удалить навсегда; 完全に削除; 永久删除; 영구 삭제"
    ),
)
def test_permanent_deletion(name: str) -> None:
    assert meaning_of(name) == Meaning("delete", is_permanent=True)


def test_moving_to_the_trash_is_not_permanent() -> None:
    assert meaning_of("Move photo to the bin") == Meaning("delete", is_permanent=False)


@pytest.mark.parametrize(("yes", "no", "question"), DIALOGS.values(), ids=DIALOGS)
def test_yes_means_what_the_dialog_asks(yes: str, no: str, question: str) -> None:
    assert meaning_of_answer(yes, question) == meaning_of_answer("OK", question) == Meaning("delete")
    assert meaning_of_answer(no, question) is None
    assert meaning_of(yes) is None
    assert is_affirmative(yes)
    assert not is_affirmative(no)


@pytest.mark.parametrize(
    ("answer", "question", "meaning"),
    [
        ("Continue", "Your card will be charged $20.", Meaning("buy")),
        ("Yes", "A file of that name already exists. Replace it?", Meaning("discard")),
        ("Yes", "The mail could not be sent. Try again?", Meaning("send")),
        ("Cancel", "Delete this photo?", None),
        ("Yes", "Show a tip at startup?", None),
        ("OK", "Your message was sent.", None),
        ("OK", "The photo will be deleted. This cannot be undone.", Meaning("delete", is_permanent=True)),
        ("Delete", "The photo will be gone for good.", Meaning("delete", is_permanent=True)),
        ("No", "Save changes before closing?", Meaning("discard")),
        ("Yes", "Save changes before quitting? Otherwise they will be lost.", None),
        ("No", "Save password for this site?", None),
        ("No", "Save changes to Register.odt or kick drum?", Meaning("discard")),
        ("No", "Save changes to the password list?", Meaning("discard")),
        ("Close", "There are unsaved changes.", Meaning("discard")),
    ],
)
def test_answers(answer: str, question: str, meaning: Meaning | None) -> None:
    assert meaning_of_answer(answer, question) == meaning


def test_the_trash() -> None:
    assert all(map(is_trash, names("Trash; Trash (3); Papierkorb; Corbeille; Корзина; ゴミ箱; 回收站; 휴지통")))
    assert not any(map(is_trash, names("Trash talk.txt; Documents; Binaries")))


def test_message_boxes() -> None:
    assert all(map(is_message_box, names("Type a message; Message #general; Nachricht schreiben; メッセージを入力")))
    assert not any(map(is_message_box, names("Search messages; Message body; First name")))


def test_password_boxes() -> None:
    assert all(map(is_password_box, names("Current password; PIN; CVC; One-time code; Mot de passe; Пароль; 验证码")))
    assert not any(map(is_password_box, names("Search passwords; Password hint; Shipping address")))


def test_run_boxes() -> None:
    assert all(map(is_run_box, names("Run; Run a command; Befehl ausführen; Выполнить команду")))
    assert not any(map(is_run_box, names("Run the numbers; Morning run")))


def test_consoles() -> None:
    assert all(map(is_console, names("Console; DevTools - shop.example; Entwicklerwerkzeuge; 开发者工具")))
    assert not any(map(is_console, names("Console tables on sale; Terminal 2 arrivals")))


def test_open_dialogs() -> None:
    assert all(map(is_open_dialog, names("Open; Open Files; File Upload; Datei öffnen; ファイルを開く")))
    assert not any(map(is_open_dialog, names("Save File; Open questions; Print")))


@pytest.mark.parametrize("piece", ["a", "a ", "aB", "a_", "1,", "1", "-", " ", "\u0301", "\u202e", "删除", "not send "])
def test_a_huge_text_takes_no_long_time(piece: str) -> None:
    meaning_of_answer("Yes", "Delete?")  # loads the lists
    text = piece * (50_000 // len(piece)) + "!"
    started = time.process_time()
    meaning_of(text)
    meaning_of_answer("Yes", text)
    assert time.process_time() - started < 1


def test_the_ends_of_a_huge_text_are_read() -> None:
    assert kind_of("Delete " + "word " * 5000) == "delete"
    assert meaning_of_answer("Yes", "word " * 5000 + "Delete them?") == Meaning("delete")
